#include "csv/faults.hpp"

#include <algorithm>

#include "csv/schema.hpp"

namespace trommel::detail {
namespace {

/// Some of the text on both sides of a fault.
std::string surroundings(std::string_view text, Index fault) {
  Index begin = std::clamp<Index>(fault - 30, 0, std::ssize(text));
  while (begin > 0 && begin < std::min(fault, std::ssize(text)) && is_continuation(text[begin])) ++begin;
  return in_quotes((begin == 0 ? "" : "...") + std::string(text.substr(begin, 256)));
}

[[noreturn]] void fail_on_encoding(const Source& source, Index offset, std::string_view column, std::string_view text,
                                   Index fault) {
  source.fail_at(offset + fault, column, ": ", surroundings(text, fault),
                 " is not UTF-8; set encoding (--encoding), to windows-1252 say, or end the name in .gz or .zst if the "
                 "file is compressed");
}

std::string expectation(const ColumnPlan& column, std::string_view found) {
  const CsvType& type = column.type;
  if (type.type == Type::fixed_string) {
    if (!type.counts_characters) return " is longer than " + counted(type.limit, "byte");
    return " is longer than " + counted(type.limit, "character") +
           (type.stride != 0 ? " or " + counted(type.stride, "byte") : "");
  }
  std::string text = concat(" does not fit ", name_of(type.type));
  if (column.typing == csv::Typing::settled) {
    text += ", which the first records suggested; declare another in types (--type)";
  }
  if (type.type == Type::date || type.type == Type::timestamp) {
    return text + "; date_format (--date-format) sets the form, and the order of day and month";
  }
  if (type.type != Type::boolean && found.find_first_not_of("0123456789+-.,' ") == std::string_view::npos &&
      found.find_first_of(".,'") != std::string_view::npos) {
    return text + "; if its marks are meant otherwise, or could be, set decimal (--decimal) or thousands (--thousands)";
  }
  return text + "; declare a wider type in types (--type), or if it marks a missing value, list it in nulls (--null)";
}

}  // namespace

void require_utf8(const Source& source, Index offset, std::string_view text) {
  for (Index at = 0, length = 0; at < std::ssize(text); at += length) {
    length = utf8_length(text.data() + at, text.data() + text.size());
    if (length == 0) fail_on_encoding(source, offset, "", text, at);
  }
}

void require_sound(const Source& source, const Sample& sample, const Record& record,
                   std::span<const std::string> names) {
  if (!record.syntax.is_bad()) return;
  const std::size_t c = std::min<std::size_t>(record.syntax.column(), record.cells.size() - 1);
  const std::string_view text = record.cells[c].spelling;
  const Index offset = sample.position_of(text.data());
  const std::string column = c < names.size() ? ", column " + in_quotes(names[c]) : concat(", field ", c + 1);
  if (record.syntax.reason() == csv::Reason::invalid_utf8) {
    fail_on_encoding(source, offset, column, text, record.fault - offset);
  }
  source.fail_at(offset, column, ": text follows the closing quote in ", surroundings(text, record.fault - offset),
                 "; a quote inside a quoted field must be doubled, unless escape (--escape) is set");
}

void fail_on_record(const Source& source, Index offset, csv::Dialect dialect, std::span<const std::string> names) {
  const Sample sample(source, offset, dialect, {1});
  if (sample.records().empty()) fail_on_change(source);
  const Record& record = sample.records().front();
  require_sound(source, sample, record, names);
  const Index found = std::ssize(record.cells);
  source.fail_at(offset, ": ", counted(std::ssize(names), "field"), " expected, ",
                 found > Sample::most_columns ? concat("over ", Sample::most_columns) : concat(found), " found in ",
                 excerpt(source, offset),
                 "; if the line is right, set delimiter (--delimiter), comment (--comment) or skip_rows (--skip-rows), "
                 "and if not, on_bad_record (--on-bad-record) can skip it");
}

void fail_on_value(const Source& source, Index offset, csv::Dialect dialect, const ColumnPlan& column,
                   std::string_view name) {
  const Sample sample(source, offset, dialect, {1});
  if (sample.records().empty() || sample.records().front().cells.size() <= column.field) fail_on_change(source);
  const std::string_view text = sample.records().front().cells[column.field].spelling;
  source.fail_at(sample.position_of(text.data()), ", column ", in_quotes(name), ": ", in_quotes(text),
                 expectation(column, text));
}

void fail_on_open_quote(const Source& source, Index offset) {
  source.fail_at(offset, ": the quote that opens ", excerpt(source, offset),
                 " is never closed; if quotes are ordinary characters here, unset quote (--no-quote)");
}

void fail_on_long_record(const Source& source, Index offset) {
  source.fail_at(offset, ": the record ", excerpt(source, offset),
                 " is longer than the limit of 2 GiB; is a quote never closed?");
}

void fail_on_change(const Source& source) { source.fail(": the file changed while it was being read"); }

std::string excerpt(const Source& source, Index offset) {
  const std::string text = source.read(offset, 256);
  return in_quotes(std::string_view(text).substr(0, text.find_first_of("\r\n")));
}

}  // namespace trommel::detail
