// Gathering whole columns, for the other calls and families.
#pragma once

#include "common/rows.hpp"
#include "core/storage.hpp"

namespace trommel::detail {

struct Selection {
  RowIndices sources;  // given, unless `size` is 0
  Index size;
  bool may_miss;  // whether one may be -1
};

struct SelectedColumns {
  Selection selection;
  std::span<const Column> columns;
};

/// New columns, with the same names. Checks first that the space can reach them, and that all of the result fits.
/// The selections have one size. Waits for the sizes of strings and the counts of nulls.
std::vector<Column> gather_columns(Call& call, std::initializer_list<SelectedColumns> parts,
                                   Storage storage = Storage::own, std::optional<Index> max_bytes = {});

inline std::vector<Column> gather_columns(Call& call, const Selection& selection, std::span<const Column> columns,
                                          Storage storage = Storage::own) {
  return gather_columns(call, {{selection, columns}}, storage);
}

/// Copies `rows` strings, each from its start in `from` to its offset in `to`. The offsets rise from 0 to `total`.
/// Does not wait.
void copy_strings(Call& call, Bytes from, const Index* starts, const Index* offsets, Index rows, Index total, char* to);

}  // namespace trommel::detail
