// Which type a column gets, and how bools, nulls and the marks in numbers are spelled.
#include "csv/checks.hpp"

namespace trommel::test {

using enum Type;

TEST_CASE("A column gets the type that loses nothing", "[csv][types]") {
  check_inferred({{{"-9223372036854775808", "9223372036854775807"}, int64},
                  {{"+5", " 6\t", "\" 7 \"", "-0"}, int64, {"5", "6", "7", "0"}},
                  {{"0", "18446744073709551615"}, uint64},
                  {{"1", "2.5", "9007199254740994"}, float64},
                  {{"9223372036854775808", "-0.5"}, float64},
                  {{"1", "nan", "-inf"}, float64},
                  {{"1.5D+03", "1.0-100", "2.d0"}, float64, {"1500", "1e-100", "2"}},
                  {{"true", "FALSE", " True ", "\"false\""}, boolean, {"true", "false", "true", "false"}},
                  {{"1", "18446744073709551616"}},
                  {{"1", "28446744073709551616"}},
                  {{"1", "-9223372036854775809"}},
                  {{"-1", "9223372036854775808"}},
                  {{"9223372036854775808", "-1"}},
                  {{"0.50", "9007199254740993"}},
                  {{"9007199254740993", "0.5"}},
                  {{"0.5", "100000000000000000001"}},
                  {{"0.5", std::string(400, '9')}},
                  {{"+7", "seven"}},
                  {{"true", "1"}},
                  {{"0", "false"}},
                  {{"yes", "no"}},
                  {{"t", "f"}},
                  {{"true", "truer"}},
                  {{"2024-03-09", "5"}}});
}

TEST_CASE("What only looks like a number is text", "[csv][types]") {
  std::vector<Inferred> columns;
  for (const char* cell :
       {"007", "-01",   "00",     "01.5",     "1e",   "1e+", "e5",    ".",        "-",   "1.2.3",  "1 2",
        "1D3", "1-100", "1.0-10", "1.01000x", "0x10", "--1", "1e5.0", "infinite", "-NA", "1.5 100"}) {
    columns.insert(columns.end(), {{{"1", cell}}, {{"1.5", cell}}});
  }
  check_inferred(columns);
}

TEST_CASE("A number that a double would make infinite or zero stays text", "[csv][types]") {
  std::vector<Inferred> columns{{{"1.5", "1e308", "5e-324", "0e999"}, float64, {"1.5", "1e+308", "5e-324", "0"}}};
  for (const char* cell : {"12e345", "-2e308", "9999999999999999999e290", "1e-999", "2e-324", "1.0+400"}) {
    columns.insert(columns.end(), {{{cell}}, {{"1.5", cell}}});
  }
  check_inferred(columns);
  check_declared({float64, {{"12e345", "inf"}, {"1e-999", "0"}}});
}

TEST_CASE("A telephone number keeps its plus", "[csv][types]") {
  check_inferred({{{"+4915112345678"}},
                  {{"12345678", "+12345678"}},
                  {{"0.5", "+12345678"}},
                  {{"+1234567", "-12345678"}, int64, {"1234567", "-12345678"}},
                  {{"+12345678.5"}, float64, {"12345678.5"}}});
  check_declared({int64, {{"+4915112345678", "4915112345678"}}});
}

TEST_CASE("A type that changes in the last row holds for all earlier chunks", "[csv][types]") {
  const std::string text =
      "a,b,c,d,e\n" + repeated("7,+7,NA,2024-03-09,kept\n", 3000) + "0.5,x,3,2024-03-09 12:00,kept\n";
  Lines expected(3001, "7|+7|~|2024-03-09T00:00:00.000000|kept");
  expected.front() = "a:double b:string c:int64 d:timestamp e:string";
  expected.emplace_back("0.5|x|3|2024-03-09T12:00:00.000000|kept");
  on_every_backend([&](Context& context) {
    for (const Origin origin : origins) {
      const PlacedText placed(context, text, origin);
      require_equal(describe(context, read_csv(context, placed.input(), {.chunk_bytes = 20'000})), expected);
    }
  });
}

TEST_CASE("A declared bool has more spellings", "[csv][types]") {
  Declared column{boolean, {{"", "~"}, {"NA", "~"}}, {"2", "-1", "10", "tru", "falsee", "on", "ye", "nO!"}};
  for (const char* cell : {"true", "TRUE", "1", "t", "T", "yes", "YeS", "y", " Y "}) {
    column.taken.emplace_back(cell, "true");
  }
  for (const char* cell : {"false", "fAlSe", "0", "f", "F", "no", "NO", "n", "\"N\""}) {
    column.taken.emplace_back(cell, "false");
  }
  check_declared(column);
}

TEST_CASE("NA and the like are null only in typed columns", "[csv][types]") {
  check_inferred({{{"1", "NA", "n/a", "Null", "\\N", "", "\"\"", " "}, int64, {"1", "~", "~", "~", "~", "~", "~", "~"}},
                  {{"NA", "3"}, int64, {"~", "3"}},
                  {{"", "0.25"}, float64, {"~", "0.25"}},
                  {{"null", "true"}, boolean, {"~", "true"}},
                  {{"\\n", "2024-03-09", "\"NA\""}, date, {"~", "2024-03-09", "~"}},
                  {{"x", "NA", "", "\"\"", " "}, string, {"x", "NA", "~", "", " "}},
                  {{"NA", "FR"}},
                  {{"1", "NA", "x"}},
                  {{"NA", ""}, string, {"NA", "~"}},
                  {{""}, string, {"~"}}});
}

TEST_CASE("Given spellings of null replace the usual ones, in every column", "[csv][types]") {
  const CsvOptions options{.nulls = Lines{"-999", "?", "not known"}};
  check_inferred(
      {{{"1", "-999", " ? ", "\"?\"", "not known", "", "-9990"}, int64, {"1", "~", "~", "~", "~", "~", "-9990"}},
       {{"0.5", "-999", "-999.0"}, float64, {"0.5", "~", "-999"}},
       {{"x", "?", " ? ", "\"?\"", "Not Known", "", "-999"}, string, {"x", "~", "~", "?", "Not Known", "~", "~"}},
       {{"1", "NA"}}},
      options);
  check_declared({uint8, {{"1", "1"}, {"-999", "~"}}, {"NA", "-99"}}, options);
  check_inferred({{{"1", "NULL"}}, {{"1", ""}, int64, {"1", "~"}}}, {.nulls = Lines{}});
}

TEST_CASE("A null's value is zero", "[csv][types]") {
  const std::string text = "a,b,c\n" + repeated("-1,-1.5,x\n-999,-999,x\n,,x\n", 100);
  on_every_backend([&](Context& context) {
    const Table table = to_host(context, read_text(context, text, {.nulls = Lines{"-999"}}));
    for (const char* name : {"a", "b"}) {
      const auto* words = static_cast<const std::uint64_t*>(table[name].values.get());
      CHECK(table[name].null_count == 200);
      CHECK(std::count(words, words + table.rows(), 0) == 200);
    }
  });
}

TEST_CASE("Marks that could all group thousands leave a column text", "[csv][types]") {
  check_inferred({{{"1.234", "5"}}, {{"5", "12.345"}}, {{"1.234", "0.125"}, float64}, {{"1.234", "1234.567"}, float64}},
                 {.delimiter = ';'});
  check_inferred({{{"1,234", "5"}}, {{"1.5", "2"}, float64}}, {.delimiter = '\t'});
  check_inferred({{{"1.234", "5"}, float64}});
  check_inferred({{{"1.234", "5"}, float64}}, {.delimiter = ';', .decimal = '.'});
}

TEST_CASE("Decimal commas", "[csv][types]") {
  check_inferred({{{"1", "-2,5", ",5", "1,5e3"}, float64, {"1", "-2.5", "0.5", "1500"}},
                  {{"1,234"}, float64, {"1.234"}},
                  {{"1,5", "2.5"}},
                  {{"1", "1,2,3"}}},
                 {.delimiter = ';', .decimal = ','});
  check_inferred({{{"\"1,5\"", "2"}, float64, {"1.5", "2"}}}, {.decimal = ','});
  check_declared({int32, {{"5,00", "5"}}, {"5,5", "5.0"}}, {.decimal = ','});
}

TEST_CASE("Thousands marks", "[csv][types]") {
  check_inferred({{{"12", "1,234,567", "12,34,567", "-1,000"}, int64, {"12", "1234567", "1234567", "-1000"}},
                  {{"1", "18,446,744,073,709,551,615"}, uint64, {"1", "18446744073709551615"}},
                  {{"1,234", "1,234.5"}, float64, {"1234", "1234.5"}},
                  {{"1,234", "1,5"}}},
                 {.delimiter = ';', .thousands = ','});
  check_inferred({{{"1.234", "1.234.567,25"}, float64, {"1234", "1234567.25"}}, {{"1.234"}, int64, {"1234"}}},
                 {.delimiter = ';', .decimal = ',', .thousands = '.'});
  check_inferred({{{"1 234 567", " 12 "}, int64, {"1234567", "12"}}}, {.thousands = ' '});
  check_declared({float64, {{"1'234.5", "1234.5"}}, {"'123", "123'", "1''234", "1'23", "1'2345", "1'.5", "0.123'456"}},
                 {.thousands = '\''});
}

}  // namespace trommel::test
