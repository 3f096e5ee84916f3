// A few records split on the host, by the same rules as the parallel reader, for detection and for messages.
#pragma once

#include <span>
#include <vector>

#include "common/csv_cell.hpp"
#include "csv/source.hpp"

namespace trommel::detail {

struct Record {
  Index begin;  // positions in the file
  Index end;
  Index empty_lines_before;  // since the start of the sample
  std::vector<csv::Cell> cells;
};

using Records = std::span<const Record>;

class Sample {
 public:
  static constexpr Index most_columns = 100'000;
  /// Past this, two records are enough: one that may be a header, and one to compare it with.
  static constexpr Index ample_bytes = Index{4} << 20;

  /// The first `count` records from `offset` on, without empty lines; fewer if they are long.
  Sample(const Source& source, Index offset, csv::Dialect dialect, std::size_t count,
         Index most_bytes = csv::Text::longest);

  /// The record on one line.
  Sample(std::string_view line, csv::Dialect dialect);

  [[nodiscard]] Records records() const { return records_; }

  /// The position in the file of a byte of some cell.
  [[nodiscard]] Index position_of(const char* byte) const { return origin_ + (byte - text_->data()); }

 private:
  void split(std::string text, bool lacks_line_end, csv::Dialect dialect, std::size_t count);

  Index origin_ = 0;
  std::shared_ptr<const std::string> text_;  // the cells point into it
  std::vector<Record> records_;
};

/// A cell as it stands between its quotes.
inline std::string_view spelling_of(const csv::Cell& cell) { return {cell.begin, cell.end}; }

}  // namespace trommel::detail
