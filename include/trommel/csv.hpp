#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <trommel/table.hpp>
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

/// Whatever is left unset is detected from the first 1,000 records.
struct CsvOptions {
  std::optional<Delimiter> delimiter = std::nullopt;
  std::optional<bool> header = std::nullopt;      ///< whether the first record names the columns
  std::optional<Index> skip_rows = std::nullopt;  ///< lines to pass over at the top, in place of detected titles
  bool leading_comments = true;                   ///< whether lines at the top that start with # or % are comments
  bool text = false;                              ///< read every column as a string
  Index chunk_bytes = 0;                          ///< how much text is parsed at a time; 0 suits the back end
};

/// What the reader detected and skipped.
struct CsvReport {
  Delimiter delimiter;
  bool header = false;                ///< the first record named the columns
  bool first_column_unnamed = false;  ///< names were given, but not to the first column: it is probably a row index
  std::vector<std::string> comments;  ///< the leading comment lines
  Index empty_lines = 0;              ///< lines skipped for holding only blanks and delimiters
  Index bytes = 0;                    ///< the size of the file
  std::vector<std::string> notes;     ///< the guesses and surprises, in words for the person who ran the program
};

struct CsvTable : Table {
  CsvReport report;
};

/// Reads a file, or standard input for "-", into int64, uint64, double and string columns in the context's memory.
/// The file is read exactly, or refused with the line and the cause. Waits for the instance.
/// Scratch: 3.5 chunks (1.5 on the portable path), plus up to 8 bytes for each field and 13 for each record of one.
/// A record longer than a chunk gets a chunk of up to twice its size.
CsvTable read_csv(const ContextRef& context, const std::filesystem::path& file, const CsvOptions& options = {});

/// Writes a table of 32- and 64-bit integer columns, with a header. The file appears whole or not at all.
/// Waits for the instance. Scratch: about 64 MiB.
void write_csv(const ContextRef& context, const Table& table, const std::filesystem::path& file);

}  // namespace trommel
