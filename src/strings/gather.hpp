// Gathering whole columns, for the other calls and families.
#pragma once

#include "common/rows.hpp"
#include "core/call.hpp"

namespace trommel::detail {

struct Selection {
  RowIndices sources;  // given, unless `size` is 0
  Index size;
  bool may_miss;  // whether one may be -1
};

/// New columns, with the same names. Checks that the space can reach them, and that the result fits. Waits.
std::vector<Column> gather_columns(Call& call, const Selection& selection, std::span<const Column> columns);

/// What they take for each row, besides the bytes of strings.
double fixed_bytes_per_row(std::span<const Column> columns);

/// And those bytes, in all. Waits.
double gathered_chars(const Call& call, const Selection& selection, std::span<const Column> columns);

/// Copies `rows` strings, each from its start in `from` to its offset in `to`. The offsets rise from 0 to `total`.
/// Does not wait.
void copy_strings(Call& call, Bytes from, const Index* starts, const Index* offsets, Index rows, Index total, char* to);

}  // namespace trommel::detail
