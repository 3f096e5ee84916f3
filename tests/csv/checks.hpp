// Ways to hold the reader to an expected result. Those without a Context run on every back end.
#pragma once

#include "csv/placed_text.hpp"
#include "csv/random_text.hpp"
#include "csv/serial_parser.hpp"

template <>
struct Catch::StringMaker<trommel::BadRecord> {
  static std::string convert(const trommel::BadRecord& record);
};

namespace trommel::test {

using Lines = std::vector<std::string>;

/// Reports only the first difference, since the sequences may be long.
template <class T>
void require_equal(const std::vector<T>& found, const std::vector<T>& expected) {
  const auto [left, right] = std::ranges::mismatch(found, expected);
  const auto position = left - found.begin();
  CAPTURE(position);
  if (left != found.end() && right != expected.end()) REQUIRE(*left == *right);
  REQUIRE(found.size() == expected.size());
}

/// The table, as `describe` writes it.
void check_read(const std::string& text, const Lines& expected, const CsvOptions& options = {});

/// An error with all these `parts`.
void check_refused(const std::string& text, const Lines& parts, const CsvOptions& options = {});

/// The cells, empty lines and bad records of `parts`, end to end, are those that the serial parser finds.
void require_match(Context& context, const std::vector<CsvTable>& parts, const ParsedTable& expected);

/// `message` names a line of `record`.
void require_blame(const std::string& message, const ParsedRecord& record);

/// read_csv agrees with the serial parser, on the table or on the record to refuse. The options are `as_text`.
void check_against_oracle(Context& context, const std::string& text, const CsvOptions& options,
                          Origin origin = Origin::host_buffer);

std::vector<CsvTable> read_batches(Context& context, const CsvInput& input, const CsvOptions& options,
                                   Index batch_bytes);

/// `file` holds `text` in some other form, and reads like it: whole, in batches, and in a range.
void check_stands_for(const std::filesystem::path& file, const std::string& text, const CsvOptions& options);

CsvOptions in_range(CsvOptions options, Index begin, Index end);
CsvOptions in_chunks(CsvOptions options, Index chunk_bytes);
CsvOptions skipping(CsvOptions options = {});

/// The cells of a column as they are written, and the type and values that they give; a null is "~".
struct Inferred {
  Lines cells;
  Type type = Type::string;
  Lines values = cells;
};

/// Reads all the columns from one file, twice: with their cells repeated in turn, and with only the first cell of each
/// in the rows that are sampled. The delimiter is a comma unless set.
void check_inferred(const std::vector<Inferred>& columns, CsvOptions options = {});

/// Spellings that a declared type takes, each with its value, and spellings that make a bad record.
struct Declared {
  CsvType type;
  std::vector<std::pair<std::string, std::string>> taken;
  Lines refused{};
};

/// Reads the taken ones alone, then all while skipping bad records. The delimiter is a bar unless set.
void check_declared(const Declared& column, CsvOptions options = {});

}  // namespace trommel::test
