// A few records split on the host, by the same rules as the parallel reader, for detection and for messages.
#pragma once

#include <span>
#include <vector>

#include "common/csv_records.hpp"
#include "csv/source.hpp"

namespace trommel::detail {

/// A field without its outer quotes. Its sample's text is padded, so that the quick readers may look around it.
struct SampledCell {
  std::string_view spelling;
  bool quoted;

  SampledCell(std::string_view spelling, bool quoted) : spelling(spelling), quoted(quoted) {}

  [[nodiscard]] std::string_view trimmed() const {
    const csv::Span core = csv::trim({spelling.data()}, {0, static_cast<std::uint32_t>(spelling.size())});
    return {spelling.data() + core.begin, core.size()};
  }
  [[nodiscard]] bool is_empty() const { return trimmed().empty(); }
};

struct Record {
  Index begin;  // positions in the file
  Index end;
  Index empty_lines_before;  // since the start of the sample
  std::span<const SampledCell> cells;
  csv::Verdict syntax;
  Index fault;  // the position, if that is bad
};

using Records = std::span<const Record>;

class Sample {
 public:
  static constexpr Index most_columns = 100'000;

  /// A title, a header and two rows.
  static constexpr Index few_records = 4;

  struct Extent {
    std::size_t records;
    Index ample_bytes = 0;  // past this, a few records are enough; past eight times this, two are
    Index most_bytes = csv::Text::longest;
  };

  /// The first records from `offset` on, without comments and empty lines.
  Sample(const Source& source, Index offset, csv::Dialect dialect, Extent extent);

  /// The record on one line.
  Sample(std::string_view line, csv::Dialect dialect);

  Sample(Sample&&) = default;
  Sample& operator=(Sample&&) = default;
  ~Sample() = default;

  [[nodiscard]] Records records() const { return records_; }
  [[nodiscard]] const csv::Dialect& dialect() const { return dialect_; }
  [[nodiscard]] std::string_view text() const { return {padded_.get() + padding, static_cast<std::size_t>(size_)}; }

  /// The position in the file of a byte of some cell, and back.
  [[nodiscard]] Index position_of(const char* byte) const { return origin_ + (byte - text().data()); }
  [[nodiscard]] const char* byte_at(Index position) const { return text().data() + (position - origin_); }

 private:
  static constexpr Index padding = 64;

  /// Returns where the text is to be put.
  char* resize(Index size);
  void split(bool is_last, std::size_t count);
  void add_record(const csv::Marks& marks, std::uint32_t begin, std::uint32_t end, Index& empty_lines);

  csv::Dialect dialect_;
  Index origin_ = 0;
  Index size_ = 0;
  std::unique_ptr<char[]> padded_;
  std::vector<SampledCell> cells_;
  std::vector<Record> records_;
};

}  // namespace trommel::detail
