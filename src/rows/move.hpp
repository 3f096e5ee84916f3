// Row movement for the other families. None of these waits.
#pragma once

#include "rows/columns.hpp"

namespace trommel::detail {

void move_rows(Call& call, const RowMove& move, std::span<const ColumnPair> columns);

/// Row numbers that the library made.
template <class T>
RowIndices indices_into(Index rows, const T* values) {
  return {{values, sizeof(T) == 8, std::is_signed_v<T>}, rows};
}

inline void gather_rows(Call& call, const RowIndices& sources, Extent extent, std::span<const ColumnPair> columns) {
  move_rows(call, {sources, {{}, extent.most}, extent}, columns);
}

/// No target may be repeated.
inline void scatter_rows(Call& call, const RowIndices& targets, Extent extent, std::span<const ColumnPair> columns) {
  move_rows(call, {{{}, extent.most}, targets, extent}, columns);
}

/// Writes 0, 1, 2 and so on, as integers of `width` bytes: 4 or 8.
void number_rows(const Call& call, void* numbers, Index width, Index rows);

/// Calls `body` with a zero of int32_t if that can number the rows, and else of Index.
template <class Body>
void with_row_number(Index rows, Body body) {
  if (rows <= std::numeric_limits<std::int32_t>::max()) return body(std::int32_t{});
  body(Index{});
}

/// Lets `move` write some columns at a time to scratch memory, and copies `written` rows of each back. Small
/// columns go together, in fewer launches, up to `batch_bytes`.
void move_in_place(Call& call, std::span<const ColumnPair> columns, Extent written,
                   const std::function<void(std::span<const ColumnPair>)>& move, Index batch_bytes = Index{64} << 20);

}  // namespace trommel::detail
