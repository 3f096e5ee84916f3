#include "csv/checks.hpp"

std::string Catch::StringMaker<trommel::BadRecord>::convert(const trommel::BadRecord& record) {
  return std::string(name_of(record.reason)) + " in line " + std::to_string(record.line) + ", offset " +
         std::to_string(record.offset) + ", column " + std::to_string(record.column);
}

namespace trommel::test {
namespace {

/// More than detection looks at.
constexpr std::size_t rows_past_sample = 1100;

std::string syntax_of(const CsvOptions& options) {
  const Delimiter delimiter = options.delimiter.value_or(',');
  return (delimiter.runs_of_blanks ? "whitespace" : printable({&delimiter.byte, 1})) + ", quote " +
         options.quote.value_or('-') + ", escape " + options.escape.value_or('-') + ", comment " +
         options.comment.value_or('-');
}

Lines spelled_out(const Cells& cells) {
  Lines lines;
  for (const auto& cell : cells) lines.push_back(cell.value_or("~"));
  return lines;
}

/// Each row holds the cell of each column that `choose(row, cells)` picks, and a 0 that keeps it from being empty.
void check_layout(const std::vector<Inferred>& columns, const CsvOptions& options, std::size_t rows,
                  const std::function<const std::string&(std::size_t, const Lines&)>& choose) {
  std::string text;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Inferred& column : columns) text += choose(row, column.cells) + options.delimiter.value_or(',').byte;
    text += "0\n";
  }
  on_every_backend([&](Context& context) {
    const Table table = to_host(context, read_csv(context, CsvInput::text(text), options));
    REQUIRE(table.columns().size() == columns.size() + 1);
    for (std::size_t c = 0; c < columns.size(); ++c) {
      INFO("the column from " << columns[c].cells.front() << " to " << columns[c].cells.back());
      CHECK(name_of(table.columns()[c].type) == name_of(columns[c].type));
      if (table.columns()[c].type != columns[c].type) continue;
      Lines expected;
      for (std::size_t row = 0; row < rows; ++row) expected.push_back(choose(row, columns[c].values));
      require_equal(spelled_out(cells_of(table.columns()[c])), expected);
    }
  });
}

void check_spellings(const Declared& column, const Lines& refused, const CsvOptions& options) {
  const char delimiter = options.delimiter.value_or(',').byte;
  const BadReason reason = column.type.type == Type::fixed_string ? BadReason::too_long : BadReason::bad_value;
  std::string text;
  Lines written;
  Lines values;
  std::vector<BadRecord> bad_records;
  const auto write = [&](const std::string& cell) {
    text += std::string("0") + delimiter + cell + '\n';
    written.push_back(cell);
  };
  // Over and over, so that each spelling also stands far from the ends of the text, at many alignments.
  for (int round = 0; round < 9; ++round) {
    for (const auto& [cell, value] : column.taken) {
      write(cell);
      values.push_back(value);
    }
    for (const std::string& cell : refused) {
      bad_records.push_back({std::ssize(written) + 1, std::ssize(text), 1, reason});
      write(cell);
    }
  }
  on_every_backend([&](Context& context) {
    const CsvTable table = read_csv(context, CsvInput::text(text), options);
    Lines found_refused;
    for (const BadRecord& record : table.report.bad_records) found_refused.push_back(written.at(record.line - 1));
    found_refused.resize(std::min(found_refused.size(), refused.size()));
    REQUIRE(found_refused == refused);
    require_equal(table.report.bad_records, bad_records);
    CHECK(name_of(table["c1"].type) == name_of(column.type.type));
    require_equal(spelled_out(cells_of(to_host(context, table)["c1"])), values);
  });
}

}  // namespace

void check_read(const std::string& text, const Lines& expected, const CsvOptions& options) {
  CAPTURE(printable(text, 300));
  on_every_backend([&](Context& context) {
    CHECK(describe(context, read_csv(context, CsvInput::text(text), options)) == expected);
  });
}

void check_refused(const std::string& text, const Lines& parts, const CsvOptions& options) {
  CAPTURE(printable(text));
  on_every_backend([&](Context& context) { check_error([&] { read_text(context, text, options); }, parts); });
}

void require_match(Context& context, const std::vector<CsvTable>& parts, const ParsedTable& expected) {
  ParsedTable found;
  found.columns.resize(expected.columns.size());
  for (const CsvTable& part : parts) {
    const Table copy = to_host(context, part);
    REQUIRE(copy.columns().size() == found.columns.size());
    for (std::size_t c = 0; c < found.columns.size(); ++c) {
      const Cells cells = cells_of(copy.columns()[c]);
      REQUIRE(part.columns()[c].null_count == std::ranges::count(cells, std::optional<std::string>()));
      found.columns[c].insert(found.columns[c].end(), cells.begin(), cells.end());
    }
    found.empty_lines += part.report.empty_lines;
    std::ranges::copy(part.report.bad_records, std::back_inserter(found.bad_records));
  }
  require_equal(found.bad_records, expected.bad_records);
  for (std::size_t column = 0; column < found.columns.size(); ++column) {
    CAPTURE(column);
    require_equal(found.columns[column], expected.columns[column]);
  }
  REQUIRE(found.empty_lines == expected.empty_lines);
}

void require_blame(const std::string& message, const ParsedRecord& record) {
  CAPTURE(message);
  const std::size_t at = message.find("line ");
  REQUIRE(at != std::string::npos);
  const Index line = std::stoll(message.substr(at + 5));
  REQUIRE(line >= record.line);
  REQUIRE(line <= record.last_line);
}

void check_against_oracle(Context& context, const std::string& text, const CsvOptions& options, Origin origin) {
  CAPTURE(printable(text, 1000), text.size(), syntax_of(options), options.chunk_bytes, origin);
  const ParsedTable expected = parse_table(text, options);
  const PlacedText placed(context, text, origin);
  const auto read = [&] { return read_csv(context, placed.input(), options); };
  if (expected.refused) {
    require_blame(error_of(read), *expected.refused);
  } else {
    require_match(context, {read()}, expected);
  }
}

std::vector<CsvTable> read_batches(Context& context, const CsvInput& input, const CsvOptions& options,
                                   Index batch_bytes) {
  std::vector<CsvTable> batches;
  CsvBatchReader reader(context, input, options, batch_bytes);
  while (auto batch = reader.next(context)) batches.push_back(std::move(*batch));
  return batches;
}

void check_stands_for(const std::filesystem::path& file, const std::string& text, const CsvOptions& options) {
  const CsvOptions ranged = in_range(options, std::ssize(text) / 3, std::ssize(text) / 2);
  const ParsedTable whole = parse_table(text, options);
  on_every_backend([&](Context& context) {
    require_match(context, {read_csv(context, file, options)}, whole);
    require_match(context, read_batches(context, file, options, std::ssize(text) / 5 + 1), whole);
    require_match(context, {read_csv(context, file, ranged)}, parse_table(text, ranged));
  });
}

CsvOptions in_range(CsvOptions options, Index begin, Index end) {
  options.byte_range = ByteRange{begin, end};
  return options;
}

CsvOptions in_chunks(CsvOptions options, Index chunk_bytes) {
  options.chunk_bytes = chunk_bytes;
  return options;
}

CsvOptions skipping(CsvOptions options) {
  options.on_bad_record = OnBadRecord::skip;
  return options;
}

void check_inferred(const std::vector<Inferred>& columns, CsvOptions options) {
  options.delimiter = options.delimiter.value_or(',');
  options.header = false;
  options.skip_rows = 0;
  std::size_t rows = 50;
  for (const Inferred& column : columns) rows = std::max(rows, column.cells.size());
  const auto in_turn = [](std::size_t row, const Lines& cells) -> const std::string& {
    return cells[row % cells.size()];
  };
  check_layout(columns, options, rows, in_turn);
  INFO("with all but the first cell past the sample");
  check_layout(columns, options, rows_past_sample + rows,
               [&](std::size_t row, const Lines& cells) -> const std::string& {
                 return in_turn(row < rows_past_sample ? 0 : row, cells);
               });
}

void check_declared(const Declared& column, CsvOptions options) {
  INFO("declared " << name_of(column.type.type));
  options.delimiter = options.delimiter.value_or('|');
  options.header = false;
  options.skip_rows = 0;
  options.types = {{"c1", column.type}};
  check_spellings(column, {}, options);
  if (!column.refused.empty()) check_spellings(column, column.refused, skipping(options));
}

}  // namespace trommel::test
