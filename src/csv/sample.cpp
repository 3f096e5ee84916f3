#include "csv/sample.hpp"

#include <algorithm>
#include <map>

#include "common/csv_index.hpp"
#include "csv/powers_of_five.hpp"

namespace trommel::detail {

Sample::Sample(const Source& source, Index offset, csv::Dialect dialect, std::size_t count) : origin_(offset) {
  // Past this, two records are enough: one that may be a header, and one to compare it with.
  constexpr Index ample_bytes = Index{4} << 20;
  for (Index bytes = Index{64} << 10;; bytes = std::min(4 * bytes, csv::Text::longest)) {
    split(source.read(offset, bytes), source.lacks_line_end_at(std::min(offset + bytes, source.size())), dialect,
          count);
    const bool is_enough = records_.size() == count || (bytes >= ample_bytes && records_.size() >= 2);
    if (is_enough || offset + bytes >= source.size() || bytes == csv::Text::longest) return;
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

Kinds kinds_of(const csv::Cell& cell) {
  const csv::Cell core = cell.trimmed();
  return parse_number(core.begin, core.end, false, powers_of_five().data()).kinds;
}

std::vector<Kinds> column_kinds(Records rows, std::size_t width) {
  std::vector<Kinds> kinds(width);
  for (const Record& row : rows) {
    if (row.cells.size() != width) continue;
    for (std::size_t c = 0; c < width; ++c) kinds[c] |= kinds_of(row.cells[c]);
  }
  return kinds;
}

std::size_t usual_width(Records records) {
  std::map<std::size_t, Index> frequencies;
  for (const Record& record : records) ++frequencies[record.cells.size()];
  std::pair<Index, std::size_t> best;
  for (const auto& [width, frequency] : frequencies) best = std::max(best, {frequency, width});
  return best.second;
}

Content content_of(const csv::Cell& cell) {
  const Kinds kinds = kinds_of(cell);
  if (kinds != kind::text) return kinds == kind::null ? Content::nothing : Content::figures;
  const std::string_view text = spelling_of(cell);
  const bool has_only_figures = text.find_first_not_of("0123456789+-.,:/ ") == std::string_view::npos;
  if (!has_only_figures) return Content::words;
  return text.find_first_of("0123456789") != std::string_view::npos ? Content::figures : Content::words;
}

std::vector<bool> typed_columns(Records records, std::size_t width) {
  std::vector<Content> contents(width, Content::nothing);
  for (const Record& record : records) {
    if (record.cells.size() != width) continue;
    for (std::size_t c = 0; c < width; ++c) {
      if (contents[c] != Content::words) contents[c] = std::max(contents[c], content_of(record.cells[c]));
    }
  }
  std::vector<bool> typed(width);
  for (std::size_t c = 0; c < width; ++c) typed[c] = contents[c] == Content::figures;
  return typed;
}

}  // namespace trommel::detail
