#include "csv/sample.hpp"

#include <algorithm>
#include <utility>

#include "common/byte_planes.hpp"
#include "common/csv_cell.hpp"
#include "common/csv_marking.hpp"
#include "simd/csv.hpp"

namespace trommel::detail {
namespace {

/// Marks a text strip by strip on this thread, until it has enough records.
class SerialMarks {
 public:
  SerialMarks(const csv::Text& text, const csv::Dialect& dialect) {
    const std::size_t strips = csv::Marks::strips_for(text);
    const std::size_t words = strips * csv::strip_blocks + 1;
    words_ = std::make_unique_for_overwrite<std::uint64_t[]>(3 * words);
    oddities_ = std::make_unique_for_overwrite<csv::Oddities[]>(words);
    counts_.resize(strips + 1);
    entries_.resize(strips);
    marks_ = {
        text,    dialect,        0, &words_[0], &words_[words], &words_[2 * words], oddities_.get(), counts_.data(),
        nullptr, entries_.data()};
  }

  [[nodiscard]] const csv::Marks& marks() const { return marks_; }

  /// Tells whether the text has that many.
  bool reach_records(std::uint32_t count) {
    for (std::uint32_t& strip = marks_.strips; counts_[strip].records < count && strip < entries_.size(); ++strip) {
      const csv::Counts before = counts_[strip];
      if constexpr (simd::is_built) {
        state_ = simd::mark_strip(marks_, strip, state_);
      } else {
        state_ = csv::mark_strip<BytePlanes>(marks_, strip, state_);
      }
      counts_[strip + 1] = before + std::exchange(counts_[strip], before);
      marks_.field_end_words[(strip + 1) * std::size_t{csv::strip_blocks}] = 0;  // which a count up to there reads
    }
    return counts_[marks_.strips].records >= count;
  }

 private:
  std::unique_ptr<std::uint64_t[]> words_;
  std::unique_ptr<csv::Oddities[]> oddities_;
  std::vector<csv::Counts> counts_;
  std::vector<csv::State> entries_;
  csv::Marks marks_{};
  csv::State state_ = csv::State::field_start;
};

}  // namespace

Sample::Sample(const Source& source, Index offset, csv::Dialect dialect, Extent extent)
    : dialect_(dialect), origin_(offset) {
  for (Index bytes = Index{16} << 10;;) {
    const Index size = source.reach(offset + bytes) - offset;
    const Index kept = size_;
    source.read(resize(size) + kept, offset + kept, size - kept);
    const bool is_last = source.ends_at(offset + size);
    split(is_last, extent.records);
    const Index found = std::ssize(records_);
    const Index ample_bytes = extent.ample_bytes * (bytes >= extent.ample_bytes && found < few_records ? 8 : 1);
    if (is_last || records_.size() == extent.records || (found >= 2 && bytes >= ample_bytes) ||
        bytes >= extent.most_bytes) {
      return;
    }

    const Index likely = found < 2 ? 8 * bytes : (bytes + bytes / 8) * static_cast<Index>(extent.records) / found;
    bytes = std::min({likely, bytes < ample_bytes ? ample_bytes : likely, extent.most_bytes});
  }
}

Sample::Sample(std::string_view line, csv::Dialect dialect) : dialect_(dialect) {
  line.copy(resize(std::ssize(line)), line.size());
  split(true, 1);
}

char* Sample::resize(Index size) {
  auto larger = std::make_unique_for_overwrite<char[]>(size + 2 * padding);
  std::fill_n(&larger[0], padding, '\0');
  std::fill_n(&larger[padding + size], padding, '\0');
  if (padded_) std::ranges::copy(text(), &larger[padding]);
  padded_ = std::move(larger);
  size_ = size;
  return &padded_[padding];
}

void Sample::split(bool is_last, std::size_t count) {
  // Where the text has grown, so will the cells.
  cells_.reserve(records_.empty() ? 0 : std::min<std::size_t>(cells_.size() / records_.size() * count, size_));
  cells_.clear();
  records_.clear();
  SerialMarks serial({text().data(), 0, static_cast<std::uint32_t>(size_), is_last}, dialect_);
  Index empty_lines = 0;
  for (std::uint32_t record = 0, begin = 0; records_.size() < count && serial.reach_records(++record);) {
    const std::uint32_t end = serial.marks().record_ends().find(begin, 0) + 1;
    add_record(serial.marks(), std::exchange(begin, end), end, empty_lines);
  }
  // Only now, since the cells move while they grow.
  const SampledCell* first = cells_.data();
  for (Record& record : records_) {
    record.cells = {std::exchange(first, first + record.cells.size()), record.cells.size()};
  }
}

void Sample::add_record(const csv::Marks& marks, std::uint32_t begin, std::uint32_t end, Index& empty_lines) {
  std::uint32_t fault = 0;
  const csv::Verdict syntax = csv::judge_syntax(marks, begin, end, fault);
  if (syntax.code == csv::Verdict::empty_line) ++empty_lines;
  if (syntax.code != csv::Verdict::row && !syntax.is_bad()) return;

  // One cell past the limit is enough to refuse the record.
  const auto count = std::min<std::uint32_t>(marks.field_ends().count(begin, end), most_columns + 1);
  csv::RowCursor cursor{begin};
  for (std::uint32_t c = 0; c < count; ++c) {
    const csv::Cell cell = csv::open_cell({marks.text.data}, cursor.next(marks, 0), dialect_, c == 0);
    cells_.emplace_back(std::string_view(marks.text.data + cell.begin, cell.end - cell.begin), cell.quoted);
  }
  records_.push_back({origin_ + begin, origin_ + std::min<Index>(end, size_), empty_lines,
                      std::span(cells_).last(count), syntax, origin_ + fault});
}

}  // namespace trommel::detail
