// What can be asked of the CSV reader, and what it reports. This header does not need Kokkos.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <trommel/types.hpp>
#include <utility>
#include <vector>

namespace trommel {

/// What separates fields: one byte, or runs of spaces and tabs.
struct Delimiter {
  char byte = ',';
  bool runs_of_blanks = false;

  constexpr Delimiter(char byte = ',') : byte(byte) {}

  static constexpr Delimiter whitespace() {
    Delimiter delimiter(' ');
    delimiter.runs_of_blanks = true;
    return delimiter;
  }

  bool operator==(const Delimiter&) const = default;
};

/// A column's declared type. Fixed-width strings come from the two functions.
struct CsvType {
  Type type;
  Index limit = 0;  ///< the longest value allowed
  bool counts_characters = false;
  Index stride = 0;  ///< bytes from one row to the next; 0 is as many as the limit can need

  constexpr CsvType(Type type) : type(type) {}

  static constexpr CsvType fixed_bytes(Index limit, Index stride = 0) { return {limit, false, stride}; }
  static constexpr CsvType fixed_characters(Index limit, Index stride = 0) { return {limit, true, stride}; }

 private:
  constexpr CsvType(Index limit, bool counts_characters, Index stride)
      : type(Type::fixed_string), limit(limit), counts_characters(counts_characters), stride(stride) {}
};

/// The records whose first byte lies from `begin` to just before `end`.
struct ByteRange {
  Index begin;
  Index end;
};

enum class OnBadRecord : std::uint8_t {
  fail,  ///< throw for the first one
  skip   ///< return the good rows, and list the bad ones in the report
};

/// Whatever is left unset is detected from the first 1,000 records.
struct CsvOptions {
  std::optional<Delimiter> delimiter = std::nullopt;
  std::optional<char> quote = '"';             ///< none makes every quote an ordinary character
  std::optional<char> escape = std::nullopt;   ///< makes a quote, a delimiter, a line feed or itself ordinary
  std::optional<char> comment = std::nullopt;  ///< lines that start with it are skipped, anywhere in the file
  std::string encoding{};                      ///< as iconv names it; empty for UTF-8

  std::optional<bool> header = std::nullopt;      ///< whether the first record names the columns
  std::optional<Index> skip_rows = std::nullopt;  ///< lines to pass over at the top, in place of detected titles
  bool leading_comments = true;                   ///< without `comment`: whether # and % start comments at the top
  std::vector<std::string> names{};               ///< of all the file's columns, in place of its own
  std::vector<std::string> columns{};             ///< the ones to read, in this order; empty for all

  std::vector<std::pair<std::string, CsvType>> types{};          ///< by name
  std::optional<CsvType> default_type = std::nullopt;            ///< of the other columns, in place of inference
  std::optional<std::vector<std::string>> nulls = std::nullopt;  ///< null in every column, in place of NA and the like
  std::optional<char> decimal = std::nullopt;                    ///< a point or a comma
  std::optional<char> thousands = std::nullopt;
  std::string date_format{};  ///< such as "%d/%m/%Y %H:%M", in place of the forms that are recognised

  std::optional<Index> row_limit = std::nullopt;
  std::optional<ByteRange> byte_range = std::nullopt;
  bool keep_empty_rows = false;  ///< empty lines are rows of nulls
  OnBadRecord on_bad_record = OnBadRecord::fail;

  /// Called on the caller's thread as bytes are parsed. `total` is 0 while it is unknown. It may throw to stop reading.
  std::function<void(Index done, Index total)> progress{};
  Index chunk_bytes = 0;  ///< how much text is parsed at a time; 0 suits the back end
};

/// Throws Error if no file could be read with these options. Every reader starts with it.
void validate(const CsvOptions& options);

/// What is wrong with a record.
enum class BadReason : std::uint8_t { bad_quoting, invalid_utf8, field_count, bad_value, too_long };
std::string_view name_of(BadReason reason);

struct BadRecord {
  Index line;    ///< where it starts, from 1
  Index offset;  ///< of its first byte in the text
  Index column;  ///< of the file, from 0; for a wrong field count, the first that is missing or surplus
  BadReason reason;

  bool operator==(const BadRecord&) const = default;
};

/// What the reader detected and skipped.
struct CsvReport {
  Delimiter delimiter;
  char decimal = '.';
  bool header = false;                 ///< the first record named the columns
  bool first_column_unnamed = false;   ///< names were given, but not to the first column: it is probably a row index
  std::vector<std::string> names;      ///< of all the file's columns
  std::vector<std::string> comments;   ///< the leading comment lines
  Index empty_lines = 0;               ///< lines skipped for holding only blanks and delimiters
  std::vector<BadRecord> bad_records;  ///< those skipped, in file order
  Index bytes = 0;                     ///< of text that the rows came from
  std::vector<std::string> notes;      ///< the guesses and surprises, in words for the person who ran the program
};

}  // namespace trommel
