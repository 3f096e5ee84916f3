#include "csv/faults.hpp"

namespace trommel::detail {
namespace {

/// Some of the text on both sides of a fault.
std::string surroundings(const csv::Cell& cell, const char* fault) {
  const char* begin = fault - std::min<Index>(fault - cell.begin, 30);
  while (begin < fault && (*begin & 0xc0) == 0x80) ++begin;
  return in_quotes((begin == cell.begin ? "" : "...") + std::string(begin, std::min<Index>(cell.end - begin, 256)));
}

void require_sound(const Source& source, Index offset, const csv::Cell& cell, std::string_view column) {
  const char* fault = csv::measure_text(cell).fault;
  if (fault == nullptr) return;
  if (*fault == csv::quote) {
    source.fail_at(offset, column, ": text follows the closing quote in ", surroundings(cell, fault),
                   "; a quote inside a quoted field must be doubled");
  }
  source.fail_at(offset + (fault - cell.begin), column, ": ", surroundings(cell, fault),
                 " is not UTF-8; decompress the file if it is compressed, or convert its encoding (with iconv, say)");
}

}  // namespace

void require_utf8(const Source& source, Index offset, std::string_view text) {
  require_sound(source, offset, {text.data(), text.data() + text.size(), false}, "");
}

void require_sound_cells(const Source& source, const Sample& sample, const Record& record,
                         std::span<const std::string> names) {
  for (std::size_t c = 0; c < record.cells.size(); ++c) {
    const csv::Cell& cell = record.cells[c];
    const std::string column = c < names.size() ? ", column " + in_quotes(names[c]) : concat(", field ", c + 1);
    require_sound(source, sample.position_of(cell.begin), cell, column);
  }
}

void fail_on_record(const Source& source, Index offset, csv::Dialect dialect, std::span<const std::string> names) {
  const Sample sample(source, offset, dialect, 1);
  if (sample.records().empty()) source.fail(": the file changed while it was being read");
  const Record& record = sample.records().front();
  require_sound_cells(source, sample, record, names);
  const Index found = std::ssize(record.cells);
  source.fail_at(
      offset, ": ", counted(std::ssize(names), "field"), " expected, ",
      found > Sample::most_columns ? concat("over ", Sample::most_columns) : concat(found), " found in ",
      excerpt(source, offset),
      "; if the line is right, set delimiter (--delimiter), or skip_rows (--skip-rows) to pass over a title");
}

void fail_on_open_quote(const Source& source, Index offset) {
  source.fail_at(offset, ": the quote that opens ", excerpt(source, offset), " is never closed");
}

void fail_on_long_record(const Source& source, Index offset) {
  source.fail_at(offset, ": the record ", excerpt(source, offset),
                 " is longer than the limit of 2 GiB; is a quote never closed?");
}

std::string excerpt(const Source& source, Index offset) {
  const std::string text = source.read(offset, 256);
  return in_quotes(std::string_view(text).substr(0, text.find_first_of("\r\n")));
}

}  // namespace trommel::detail
