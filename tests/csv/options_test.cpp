// Naming, choosing and declaring columns; progress; options that make no sense; limits.
#include <thread>

#include "csv/checks.hpp"

namespace trommel::test {
namespace {

const std::string people = "id,Name,age\n1,Ada,36\n2,Alan,41\n";

}  // namespace

TEST_CASE("Given names replace the file's own", "[csv][options]") {
  const Lines expected{"a:int64 b:string c:int64", "1|Ada|36", "2|Alan|41"};
  check_read(people, expected, {.names = {"a", "b", "c"}});
  check_read("1,Ada,36\n2,Alan,41\n", expected, {.header = false, .names = {"a", "b", "c"}});
  check_read("1,2\n", {"b:int8", "2"}, {.names = {"a", "b"}, .columns = {"b"}, .types = {{"b", Type::int8}}});
  check_refused(people, {"names", "2", "3"}, {.names = {"a", "b"}});
}

TEST_CASE("Columns are chosen by name, exactly or else in any case", "[csv][options]") {
  check_read(people, {"age:int64 Name:string", "36|Ada", "41|Alan"}, {.columns = {"age", "NAME"}});
  check_read("x,X\n1,2\n", {"X:int64", "2"}, {.columns = {"X"}});
  check_read("1,2,3\n", {"c2:int64", "3"}, {.columns = {"c2"}});
  check_refused(people, {"height", "id", "Name", "age"}, {.columns = {"height"}});
  check_refused("ab,AB\n1,2\n", {"Ab"}, {.columns = {"Ab"}});

  Context context{Kokkos::DefaultExecutionSpace()};
  CHECK(read_text(context, people, {.columns = {"age"}}).report.names == Lines{"id", "Name", "age"});
}

TEST_CASE("Columns that are not chosen are not converted, but must be sound", "[csv][options]") {
  check_read(people, {"id:int8", "1", "2"}, {.columns = {"id"}, .default_type = Type::int8});
  check_refused(people + "3,\xff,5\n", {"line 4", "\"Name\"", "UTF-8"}, {.columns = {"id"}});
  check_refused(people + "3,\"a\"b,5\n", {"line 4", "\"Name\"", "quote"}, {.columns = {"id"}});
  check_refused(people + "3,Bo\n", {"line 4", "2 found"}, {.columns = {"id"}});
}

TEST_CASE("A type by name outranks the default type, which outranks inference", "[csv][options]") {
  check_read(people, {"id:string Name:string age:int64", "1|Ada|36", "2|Alan|41"}, {.types = {{"ID", Type::string}}});
  check_read(people, {"id:float Name:string age:uint8", "1|Ada|36", "2|Alan|41"},
             {.types = {{"age", Type::uint8}, {"Name", Type::string}}, .default_type = Type::float32});
  check_read("a,b\n", {"a:date b:string"}, {.types = {{"a", Type::date}}});
  check_refused(people, {"height", "age"}, {.types = {{"height", Type::int8}}});
  check_refused(people, {"input.csv", "line 2", "\"Name\"", "Ada", "int16"}, {.default_type = Type::int16});
}

TEST_CASE("Progress rises to the total, on the caller's thread, and can stop the reading", "[csv][options]") {
  struct Stop {};
  const std::string text = "a,b\n" + repeated("1,some words\n", 20'000);
  const CsvOptions stopping{.progress =
                                [](Index done, Index) {
                                  if (done > 0) throw Stop();
                                },
                            .chunk_bytes = 50'000};
  on_every_backend([&](Context& context) {
    for (const Origin origin : origins) {
      CAPTURE(origin);
      const PlacedText placed(context, text, origin);
      CHECK_THROWS_AS(read_csv(context, placed.input(), stopping), Stop);

      std::vector<Index> steps;
      const auto record = [&, caller = std::this_thread::get_id()](Index done, Index total) {
        REQUIRE(std::this_thread::get_id() == caller);
        CHECK(total == std::ssize(text));
        steps.push_back(done);
      };
      CHECK(read_csv(context, placed.input(), {.progress = record, .chunk_bytes = 50'000}).rows() == 20'000);
      REQUIRE(steps.size() > 2);
      CHECK(std::ranges::is_sorted(steps));
      CHECK(steps.back() == std::ssize(text));
    }
  });
}

TEST_CASE("Options that suit no file are refused by name, before any is opened", "[csv][options]") {
  const std::vector<std::pair<CsvOptions, std::string>> cases{
      {{.delimiter = '\n'}, "delimiter"},
      {{.delimiter = '"'}, "delimiter"},
      {{.delimiter = '\xe9'}, "delimiter"},
      {{.quote = '\r'}, "quote"},
      {{.delimiter = ';', .escape = ';'}, "escape"},
      {{.comment = '"'}, "comment"},
      {{.encoding = "no-such-encoding"}, "no-such-encoding"},
      {{.skip_rows = -1}, "skip_rows"},
      {{.default_type = Type::opaque}, "opaque"},
      {{.default_type = Type::fixed_string}, "limit"},
      {{.default_type = CsvType::fixed_characters(-1)}, "limit"},
      {{.types = {{"a", CsvType::fixed_bytes(8, 4)}}}, "stride"},
      {{.decimal = ';'}, "decimal"},
      {{.decimal = ',', .thousands = ','}, "thousands"},
      {{.thousands = '0'}, "thousands"},
      {{.date_format = "%Y-%m-%Q"}, "date_format"},
      {{.date_format = "%Y-%m-%d%"}, "date_format"},
      {{.row_limit = -1}, "row_limit"},
      {{.byte_range = ByteRange{5, 4}}, "byte_range"},
      {{.byte_range = ByteRange{-1, 4}}, "byte_range"},
      {{.chunk_bytes = -1}, "chunk_bytes"}};
  const Kokkos::DefaultExecutionSpace exec;
  for (const auto& refused : cases) {
    check_error([&] { validate(refused.first); }, {refused.second});
    check_error([&] { read_csv(exec, "absent.csv", refused.first); }, {refused.second});
    check_error([&] { CsvBatchReader(exec, "absent.csv", refused.first).next(exec); }, {refused.second});
  }
  for (const CsvOptions& options : dialects()) CHECK_NOTHROW(validate(options));
}

TEST_CASE("A record may have 100,000 fields and no more", "[csv][options]") {
  const std::string widest = repeated("1,", 99'999) + "2\n";
  check_read(widest + widest, {"c99999:int64 c0:int64", "2|1", "2|1"}, {.columns = {"c99999", "c0"}});
  check_refused("1," + widest, {"line 1", "limit of 100000 fields"});
}

TEST_CASE("Each of 10,000 columns has its own type, and outlives the others", "[csv][options]") {
  std::string row = "0";
  for (int c = 1; c < 10'000; ++c) row += ',' + std::to_string(c) + std::array{"", ".5", "x"}.at(c % 3);
  const std::string text = repeated(row + '\n', 3);
  on_every_backend([&](Context& context) {
    Table table = read_text(context, text, {.header = false});
    REQUIRE(table.columns().size() == 10'000);
    table = Table({table["c1"], table["c5000"], table["c9999"]});
    const std::string cells = "1.5|5000x|9999";
    CHECK(describe(context, table) == Lines{"c1:double c5000:string c9999:int64", cells, cells, cells});
  });
}

}  // namespace trommel::test
