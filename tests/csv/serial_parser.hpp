// The oracle for the reader: one byte at a time, from the rules as the manual states them.
#pragma once

#include <trommel/csv_options.hpp>

namespace trommel::test {

struct ParsedField {
  Index begin;
  Index end = 0;
  std::string text{};
};

struct ParsedRecord {
  Index offset;
  Index line;
  Index last_line = 0;  // or that of the quote that is never closed
  std::vector<ParsedField> fields{};
  std::optional<BadRecord> fault{};  // the first in quoting or encoding
  bool is_empty = false;
  bool is_never_closed = false;
};

/// Everything but comments and a byte order mark, by the options' delimiter, quote, escape and comment.
std::vector<ParsedRecord> parse_records(std::string_view text, const CsvOptions& options);

struct ParsedTable {
  std::vector<std::vector<std::optional<std::string>>> columns;
  Index empty_lines = 0;
  std::vector<BadRecord> bad_records;
  std::optional<ParsedRecord> refused;  // the record that reading must throw for
};

/// What read_csv gives if all is text and nothing is detected. A column is selected as c0, c1 and so on.
ParsedTable parse_table(std::string_view text, const CsvOptions& options);

}  // namespace trommel::test
