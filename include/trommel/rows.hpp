// Moving the rows of a list of columns by index. Indices are integers of 32 or 64 bits. A signed -1 stands for no row,
// and any other index out of range is an error, for whose verdict these calls wait.
#pragma once

#include <trommel/context.hpp>
#include <trommel/options.hpp>
#include <vector>

namespace trommel {

/// to[c][i] = from[c][indices[i]], for each column c, or zeros for -1. Needs no scratch to speak of.
void gather(const ContextRef& context, Input indices, const std::vector<Input>& from, const std::vector<Output>& to,
            const RowOptions& options = {});

struct ScatterOptions {
  /// A promise that no target is repeated, which is not checked. A repeated one gets a mix of its sources' bytes.
  bool unique = false;
  std::optional<Input> size{};
  Check check = Check::now;
};

/// to[c][targets[i]] = from[c][i]; -1 drops the row. Of rows with one target, the last wins. Other rows of `to` stay.
/// Scratch: up to an index for each row of `to` and 16 bytes for each of `from`; with `unique`, on the host, none.
void scatter(const ContextRef& context, Input targets, const std::vector<Input>& from, const std::vector<Output>& to,
             const ScatterOptions& options = {});

/// Gathers in place: row i becomes what row order[i] was. A row named twice is an error too, and after an error the
/// columns are as they were. Scratch: the widest column, or 64 MiB if that is more.
void permute(const ContextRef& context, Input order, const std::vector<Output>& columns,
             const RowOptions& options = {});

}  // namespace trommel
