// Every call that keeps some rows first marks them in a bitmap and ranks its words. Whatever it then moves needs no
// further scan, and its mask or predicate is not read again.
#pragma once

#include <trommel/select_if.hpp>

#include "rows/columns.hpp"

namespace trommel::detail {

/// What becomes of the number of rows kept.
class Tally {
 public:
  /// The part for kernels.
  struct Record {
    Index* count;
    Index room;
    Alarm too_short;
  };

  /// Up to `most` rows are kept, and `output` has room for some.
  Tally(Call& call, const std::optional<Output>& count, Index most, Argument output = {"to"}, Index room = unbounded);

  [[nodiscard]] const Record& record() const { return record_; }

  /// For a count that a kernel has stored by itself.
  void check_room() const;

  /// Concludes the call, and returns what that is to return.
  [[nodiscard]] Index conclude() const;

 private:
  Call& call_;
  bool is_fetched_;
  Record record_;
};

/// The rows whose mask is not zero, or else those whose mask is.
Marker marker_of_mask(const Call& call, const Input& mask, bool keeps_set = true);

/// In scratch memory. Without a tally, all rows fit.
Compaction select_rows(Call& call, const Marker& marker, Extent extent, const Tally* tally = nullptr);

/// Copies the rows, and lists them if there is a list. Columns that need one and find none leave it for the next time.
void move_kept(Call& call, Compaction& compaction, std::span<const ColumnPair> columns);

/// The same as select_rows, but it waits, so that `kept.most` is the count.
Compaction select_counted(Call& call, const Marker& marker, Index rows);

/// Writes the numbers of the rows kept, and copies those of the columns.
template <class Row>
void list_kept(Call& call, Compaction compaction, Row* numbers, std::span<const ColumnPair> columns = {}) {
  compaction.list = numbers;
  compaction.is_list_wide = sizeof(Row) == 8;
  move_kept(call, compaction, columns);
}

/// The numbers of the rows that `mask` keeps, ascending, as int64 in scratch memory. Waits for their count.
Input list_kept_rows(Call& call, const Input& mask);

}  // namespace trommel::detail
