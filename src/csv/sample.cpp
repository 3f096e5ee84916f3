#include "csv/sample.hpp"

#include <algorithm>

#include "common/csv_index.hpp"

namespace trommel::detail {

Sample::Sample(const Source& source, Index offset, csv::Dialect dialect, std::size_t count, Index most_bytes)
    : origin_(offset) {
  for (Index bytes = Index{64} << 10;; bytes = std::min(4 * bytes, most_bytes)) {
    split(source.read(offset, bytes), source.lacks_line_end_at(std::min(offset + bytes, source.size())), dialect,
          count);
    const bool is_enough = records_.size() == count || (bytes >= ample_bytes && records_.size() >= 2);
    if (is_enough || offset + bytes >= source.size() || bytes == most_bytes) return;
  }
}

Sample::Sample(std::string_view line, csv::Dialect dialect) { split(std::string(line), true, dialect, 1); }

void Sample::split(std::string text, bool lacks_line_end, csv::Dialect dialect, std::size_t count) {
  text_ = std::make_shared<const std::string>(std::move(text));
  records_.clear();
  std::vector<std::uint32_t> field_starts;
  std::vector<std::uint32_t> record_starts;
  csv::FieldIndex index{{text_->data(), 0, static_cast<std::uint32_t>(text_->size()), lacks_line_end}, dialect, {}, {}};
  csv::Cursor cursor{};
  Index record = 0;
  Index empty_lines = 0;

  for (Index block = 0; block < index.text.blocks() && records_.size() < count; ++block) {
    field_starts.resize(cursor.fields() + csv::block_bytes + 1);
    record_starts.resize(cursor.records() + csv::block_bytes + 1);
    index.field_starts = field_starts.data();
    index.record_starts = record_starts.data();
    cursor = index.list_block(block, csv::classify<csv::WordBytes>(index.text, dialect, block), cursor);

    for (; record < cursor.records() && records_.size() < count; ++record) {
      if (index.is_empty_line(record)) {
        ++empty_lines;
        continue;
      }
      // One cell past the limit is enough to refuse the record.
      std::vector<csv::Cell> cells(std::min<Index>(index.field_count(record), most_columns + 1));
      for (std::uint32_t c = 0; c < cells.size(); ++c) cells[c] = index.cell(record, c);
      const Index end = std::min(index.start_of(record + 1), index.text.end);
      records_.push_back({origin_ + index.start_of(record), origin_ + end, empty_lines, std::move(cells)});
    }
  }
}

}  // namespace trommel::detail
