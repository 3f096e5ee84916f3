// A few records split on the host, by the same rules as the parallel reader, for detection and for messages.
#pragma once

#include <span>
#include <vector>

#include "common/csv_cell.hpp"
#include "common/number.hpp"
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

  /// The first `count` records from `offset` on, without empty lines; fewer if they are long.
  Sample(const Source& source, Index offset, csv::Dialect dialect, std::size_t count);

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

Kinds kinds_of(const csv::Cell& cell);

/// The kinds in each of `width` columns, in the records of that width.
std::vector<Kinds> column_kinds(Records rows, std::size_t width);

/// The field count that most records have; of several, the greatest.
std::size_t usual_width(Records records);

/// What a cell suggests about the table's shape. Codes, dates and numbers with decimal commas count as figures.
enum class Content : std::uint8_t { nothing, figures, words };
Content content_of(const csv::Cell& cell);

/// For each of `width` columns, whether it has figures and no words, in the records of that width.
std::vector<bool> typed_columns(Records records, std::size_t width);

}  // namespace trommel::detail
