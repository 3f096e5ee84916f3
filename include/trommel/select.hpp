// Keeping, removing and grouping the rows of a list of columns. For predicates, include <trommel/select_if.hpp>.
//
// A mask holds bool or integers. Calls that return the number of rows kept wait for it, unless `count` is set. An
// output too short is an error that states the length needed, and its rows beyond the count stay as they are.
#pragma once

#include <trommel/options.hpp>
#include <trommel/table.hpp>

namespace trommel {

/// Copies the rows whose `mask` is not zero to the front of `to`, in order.
/// Scratch: 2 bits a row; on the portable path or with rows of over 256 bytes, also 8 bytes a row of `to`.
Index compact(const ContextRef& context, Input mask, const std::vector<Input>& from, const std::vector<Output>& to,
              const SelectOptions& options = {});

struct RemoveOptions {
  /// If false, the rows kept beyond the new end fill the gaps before it, first to first, and no other row moves.
  bool stable = true;
  std::optional<Input> size{};
  std::optional<Output> count{};
  Check check = Check::now;
};

/// Removes, in place, the rows whose `mask` is not zero, and returns how many are left. The mask may be one of the
/// columns, and the rows beyond the count keep what they held. Scratch: as compact's and the widest column, or 64 MiB
/// if that is more; unless `stable`, an index a row.
Index remove_if(const ContextRef& context, Input mask, const std::vector<Output>& columns,
                const RemoveOptions& options = {});

constexpr Index most_partitions = 65'536;

/// Groups the rows by their destinations, which are integers below `ways`, and keeps the order within each group. A
/// signed -1 drops the row. Group w is then the rows of `to` from offsets[w] up to offsets[w + 1], which are integers
/// of 32 or 64 bits. Waits for the verdict on the destinations. Scratch: up to 2 bytes a row for 1,024 ways, and 8 more
/// with rows of over 256 bytes; for more ways, up to 42 bytes a row.
void partition_by(const ContextRef& context, Input destinations, Index ways, const std::vector<Input>& from,
                  const std::vector<Output>& to, Output offsets, const RowOptions& options = {});

/// The same, with the offsets on the host.
std::vector<Index> partition_by(const ContextRef& context, Input destinations, Index ways,
                                const std::vector<Input>& from, const std::vector<Output>& to,
                                const RowOptions& options = {});

}  // namespace trommel
