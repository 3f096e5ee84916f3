// The tokenizer on its own, against the serial parser.
#include <trommel/csv_index.hpp>

#include "csv/checks.hpp"

namespace trommel::test {
namespace {

struct ExpectedIndex {
  std::vector<Index> field_begins, field_ends, first_fields, field_counts, lengths;
  Cells texts;

  explicit ExpectedIndex(const std::vector<ParsedRecord>& records) {
    for (const ParsedRecord& record : records) {
      if (record.is_empty) continue;
      first_fields.push_back(std::ssize(texts));
      field_counts.push_back(std::ssize(record.fields));
      for (const ParsedField& field : record.fields) {
        field_begins.push_back(field.begin);
        field_ends.push_back(field.end);
        texts.emplace_back(field.text);
        lengths.push_back(std::ranges::count_if(field.text, [](char byte) { return (byte & 0xc0) != 0x80; }));
      }
    }
  }
};

void check_index(Context& context, const std::string& text, const CsvOptions& dialect, Origin origin = Origin::view) {
  CAPTURE(printable(text, 600));
  const CsvSyntax syntax{dialect.delimiter.value_or(','), dialect.quote, dialect.escape, dialect.comment};
  const PlacedText placed(context, text, origin);
  const std::vector<ParsedRecord> records = parse_records(text, dialect);
  for (const ParsedRecord& record : records) {
    if (!record.fault && !record.is_never_closed) continue;
    require_blame(error_of([&] { index_csv(context, placed.bytes(), syntax); }), record);
    return;
  }
  const ExpectedIndex expected(records);
  const CsvIndex index = index_csv(context, placed.bytes(), syntax);
  require_equal(values_of<Index>(context, index.field_counts), expected.field_counts);
  require_equal(values_of<Index>(context, index.first_fields), expected.first_fields);
  require_equal(values_of<Index>(context, index.field_begins), expected.field_begins);
  require_equal(values_of<Index>(context, index.field_ends), expected.field_ends);
  require_equal(values_of<Index>(context, utf8_lengths(context, placed.bytes(), index)), expected.lengths);
  const Table texts = to_host(context, Table({unquote(context, placed.bytes(), index)}));
  require_equal(cells_of(texts.columns().front()), expected.texts);
}

}  // namespace

TEST_CASE("The index of ragged records matches the serial parser", "[csv][index]") {
  on_every_backend([](Context& context) {
    std::uint64_t seed = 0;
    for (const CsvOptions& dialect : dialects()) {
      for (const Quoting quoting : {Quoting::regular, Quoting::stray}) {
        std::string text;
        for (const int columns : {3, 1, 40, 2}) {
          text += RandomText(++seed, dialect, quoting, columns).records(1500 / columns);
        }
        check_index(context, text, dialect, quoting == Quoting::stray ? Origin::view : Origin::unaligned_view);
      }
    }
  });
}

TEST_CASE("The index detects nothing, and leaves out only what is no record", "[csv][index]") {
  on_every_backend([](Context& context) {
    for (const char* text :
         {"", "\n ,\r\n", "a", "a,", "\"\"", "\xEF\xBB\xBF", "\xEF\xBB\xBF\"a\",b", "sep=;\n#a;b\n%c, d\n"}) {
      check_index(context, text, {});
    }
    check_index(context, "a,\"" + repeated("東\"\"\n", 50'000) + "\"\n" + repeated(",", 50'000) + 'b', {});
  });
}

TEST_CASE("The index refuses bad quoting and invalid UTF-8", "[csv][index]") {
  on_every_backend([](Context& context) {
    for (const char* fault : {"a,\"b\"c\n", "a,\xe6\x9d\n", "a,\"open\n"}) {
      for (const int before : {1, 2000}) check_index(context, RandomText(1, {}).records(before) + fault + "a,b\n", {});
    }
    const PlacedText placed(context, "a,b\n", Origin::view);
    check_error([&] { index_csv(context, placed.bytes(), {.delimiter = '"'}); }, {"delimiter"});
    check_error([&] { index_csv(context, column_of(context, std::vector{1, 2})); }, {"index_csv", "bytes"});
  });
}

}  // namespace trommel::test
