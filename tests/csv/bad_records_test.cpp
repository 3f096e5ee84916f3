// Bad records in typed columns, and what is said about them. tokenizer_test.cpp has those of text.
#include "csv/checks.hpp"

namespace trommel::test {

using enum BadReason;

TEST_CASE("A record is listed for its first fault of the gravest kind", "[csv][bad]") {
  const std::vector<std::tuple<std::string, Index, BadReason>> cases{
      {"x,abc,1", 0, bad_value},          {"1,abc,x", 1, too_long},           {"1,ab,300", 2, bad_value},
      {"x,abc", 2, field_count},          {"x,abc,1,2,3", 3, field_count},    {"x,\"a\"b", 1, bad_quoting},
      {"x,abc,\xff", 2, invalid_utf8},    {"\xff,\"a\"b,1", 0, invalid_utf8}, {"\"1\"2,\xff,1", 0, bad_quoting},
      {"1,\"\xff\"b,1", 1, invalid_utf8}, {"1,\"a\"b\xff,1", 1, bad_quoting}, {"1,ab,2,\xff", 3, invalid_utf8}};
  std::string text = "a,b,c\n";
  Lines rows{"a:int8 b:" + std::string(name_of(Type::fixed_string)) + " c:int8"};
  std::vector<BadRecord> expected;
  for (const auto& [record, column, reason] : cases) {
    text += "1,\"\r\n\",2\r";
    rows.emplace_back("1|\r\n|2");
    expected.push_back({3 * std::ssize(expected) + 4, std::ssize(text), column, reason});
    text += record + '\n';
  }
  // The columns are chosen in the file's order or not: "leftmost" is of the file.
  CsvOptions options =
      skipping({.header = true, .types = {{"b", CsvType::fixed_bytes(2)}}, .default_type = Type::int8});
  options.delimiter = ',';
  check_read(text, rows, options);
  for (const Lines& columns : {Lines{}, Lines{"c", "b", "a"}}) {
    options.columns = columns;
    on_every_backend(
        [&](Context& context) { require_equal(read_text(context, text, options).report.bad_records, expected); });
  }
}

TEST_CASE("Without a header, skipping takes the usual width and not the first record's", "[csv][bad]") {
  check_read("1,2,3\n4,5\n6,7\n", {"c0:int64 c1:int64", "4|5", "6|7"}, skipping({.header = false}));
  check_read("a,b,c\n4,5\n6,7\n8,9,0\n", {"a:int64 b:int64 c:int64", "8|9|0"}, skipping({.header = true}));
}

TEST_CASE("Types are inferred from the good rows alone", "[csv][bad]") {
  const std::string bad = "x,0.5,x,soon,1,1\nx,0.5,\xff,soon,1\nx,0.5,\"\"x,soon,1\nx,0.5,x,soon,300\n";
  const CsvOptions options = skipping({.types = {{"e", Type::int8}}, .chunk_bytes = 20'000});
  // Among the sampled records, and past them.
  for (const Index before : {20, 2000}) {
    const std::string good = repeated("1,2,,2024-03-09,3\n", before);
    Lines expected(1 + 2 * before, "1|2|~|2024-03-09|3");
    expected.front() = "a:int64 b:int64 c:string d:date e:int8";
    const std::string text = std::string("a,b,c,d,e\n").append(good).append(bad).append(good);
    on_every_backend([&](Context& context) {
      const CsvTable table = read_text(context, text, options);
      require_equal(describe(context, table), expected);
      CHECK(table.report.bad_records.size() == 4);
    });
  }
}

TEST_CASE("Skipping keeps the cells of a row together, also when a column is read twice", "[csv][bad]") {
  std::mt19937_64 random(1);
  std::string text = "id,gappy,name,late\n";
  Lines rows{"id:int32 gappy:int64 name:string late:string"};
  std::vector<BadRecord> bad_records;
  constexpr int count = 20'000;
  for (int row = 0; row < count; ++row) {
    const std::string id = std::to_string(row);
    const bool is_last = row == count - 1;
    const bool is_bad = !is_last && row > 0 && random() % (row / 1000 % 2 == 0 ? 50 : 2) == 0;
    const bool has_gap = random() % 3 == 0;
    const std::string rest = std::string(1 + random() % 20, 'n') + (is_last ? ",x" : ',' + id);
    if (is_bad) bad_records.push_back({row + 2, std::ssize(text), 0, bad_value});
    text.append(id).append(is_bad ? ".5," : ",").append(has_gap ? "" : id).append(',' + rest + '\n');
    if (is_bad) continue;
    rows.emplace_back(id).append(",").append(has_gap ? "~" : id).append(',' + rest);
    std::ranges::replace(rows.back(), ',', '|');
  }
  on_every_backend([&](Context& context) {
    for (const Index chunk_bytes : {0, 70'001}) {
      const CsvTable table =
          read_text(context, text, skipping({.types = {{"id", Type::int32}}, .chunk_bytes = chunk_bytes}));
      require_equal(table.report.bad_records, bad_records);
      require_equal(describe(context, table), rows);
    }
  });
}

TEST_CASE("The first bad record in the file throws, whichever step finds it", "[csv][bad]") {
  const std::string good = "a,b\n" + repeated("1,2\n", 2000);
  const Lines records{"1,\xff\n", "1\n", "1,\"2\"x\n", "300,2\n"};
  for (const std::string& first : records) {
    std::string text = good + first;
    for (const std::string& later : records) text += later;
    check_refused(text + "1,\"open\n", {"line 2002"}, {.types = {{"a", Type::int8}}});
  }
}

TEST_CASE("Errors name the file, the physical line and what was found", "[csv][bad]") {
  check_refused("a,b\n\"x\r\ny\",2\r\r3\n4,5\n", {"input.csv, line 5", "2 fields expected, 1 found", "\"3\""});
  check_refused("a,b\n1,2\n\"x\ny\",\"open\n3,4\n", {"line 4", "never closed", "open"});
  check_refused("a,b\n1,2\n3,\"open\n", {"line 3", "never closed"}, skipping());
  check_refused("a,b\n1,\"2\"x\n", {"line 2", "column \"b\"", "text follows the closing quote"});
  check_refused("a,b\n1,\"x\n\x1b\xe9t\"\n", {"line 3", "column \"b\"", "\\x1B\\xE9t", "not UTF-8", "encoding"});
  check_refused("\x1f\x8b\x08", {"line 1", "not UTF-8", "compressed"});
  check_refused(std::string("\0a\0,\0b\0\n", 8), {"line 1", "UTF-16"});
  check_refused(std::string("a\0,\0b\0", 6), {"line 1", "UTF-16"});
  check_refused("# caf\xe9\n1,2\n", {"line 1", "not UTF-8"});
}

TEST_CASE("Nulls in skipped records are not counted", "[csv]") {
  std::string text = "a,b\n1,\n2,5\n";
  for (int row = 0; row < 40; ++row) text += row % 2 == 0 ? "x,7\n" : "x,\n";
  on_every_backend([&](Context& context) {
    const CsvTable table = read_text(context, text, skipping({.types = {{"a", Type::int32}}, .chunk_bytes = 64}));
    CHECK(table.rows() == 2);
    CHECK(table["b"].null_count == 1);
  });
}

}  // namespace trommel::test
