// Calls on runs of equal adjacent keys. A key is a row of any column. Floats and doubles are compared with ==, and
// other types by their bytes. For operators other than the sum, include <trommel/custom_scan.hpp>.
//
// Those that return the number of runs wait for it, unless `count` is set. An output too short is an error that states
// the length needed. Scratch: as compact's, and for sums on a GPU's portable path up to 3 bytes a row.
#pragma once

#include <trommel/context.hpp>
#include <trommel/options.hpp>
#include <vector>

namespace trommel {

/// Copies the first row of each run.
Index unique(const ContextRef& context, Input keys, const std::vector<Input>& from, const std::vector<Output>& to,
             const SelectOptions& options = {});

inline Index unique(const ContextRef& context, Input keys, Output unique_keys) {
  return unique(context, keys, {keys}, {unique_keys});
}

/// Each run's key and length. `lengths` holds integers of 32 or 64 bits. Scratch: also 8 bytes for each.
Index run_lengths(const ContextRef& context, Input keys, Output unique_keys, Output lengths,
                  const SelectOptions& options = {});

/// Each run's key, and its sum in each column, or in each component of a column of rank 2. Types go together as in
/// exclusive_scan, and an integer sum that does not fit is an error.
Index reduce_by_key(const ContextRef& context, Input keys, Output unique_keys, const std::vector<Input>& from,
                    const std::vector<Output>& sums, const SelectOptions& options = {});

enum class Scan : std::uint8_t { exclusive, inclusive };

/// Running sums that start from zero in each run. `out` may be `in`. For integers, waits for the verdict on the sums.
void scan_by_key(const ContextRef& context, Input keys, Input in, Output out, Scan kind,
                 const RowOptions& options = {});

}  // namespace trommel
