#include <algorithm>
#include <bit>
#include <cmath>
#include <iomanip>

#include "support/support.hpp"

namespace trommel::test {
namespace {

using Lines = std::vector<std::string>;

std::string in_digits(long double value, int digits) {
  std::ostringstream out;
  out << std::scientific << std::setprecision(digits - 1) << value;
  return out.str();
}

/// The exact point halfway to the next double, and the decimals just above and below it.
void add_halfway_cases(double value, Lines& cases) {
  const long double halfway = (static_cast<long double>(value) + std::nextafter(value, HUGE_VAL)) / 2;
  const std::string exact = in_digits(halfway, 800);
  const std::size_t exponent = exact.find('e');
  const std::size_t last = exact.find_last_not_of("0.", exponent - 1);
  std::string below = exact;
  --below[last];
  std::replace(below.begin() + static_cast<Index>(last) + 1, below.begin() + static_cast<Index>(exponent), '0', '9');
  cases.insert(cases.end(), {exact.substr(0, last + 1) + exact.substr(exponent), below,
                             exact.substr(0, exponent) + '1' + exact.substr(exponent), in_digits(halfway, 19),
                             in_digits(halfway, 20), in_digits(halfway, 25)});
}

Lines hard_doubles() {
  Lines cases{"0.0",
              "-0.0",
              "0e999",
              ".5",
              "5.",
              "+1.5E+3",
              "1e400",
              "-1e400",
              "1e-400",
              "1e308",
              "2e308",
              "1e23",
              "4.9e-324",
              "2.4703282292062327e-324",
              "2.4703282292062328e-324",
              "1.7976931348623158e308",
              "1.7976931348623159e308",
              "9007199254740993.0",
              "1e0000000000000000000005",
              "1e99999999999999999999",
              "1e-99999999999999999999",
              "-0",
              "inf",
              "-Infinity",
              "NaN",
              "100000000000000000000",
              "0." + std::string(400, '0') + "123e400",
              "1" + std::string(400, '0') + ".e-400"};
  std::mt19937_64 random(1);
  for (const double value : {0.0, 5e-324, 2.2250738585072009e-308, 1.0, 0x1p53, 0x1.ffffffffffffep1023}) {
    add_halfway_cases(value, cases);
  }
  for (int round = 0; round < 3000; ++round) {
    const auto any = std::bit_cast<double>(random() % (0x7feULL << 52) >> (round % 10 == 0 ? 11 : 0));
    const double ordinary = std::ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 80) - 70);
    cases.push_back(in_digits(any, 1 + round % 24));
    cases.push_back('-' + in_digits(ordinary, 17));
    cases.push_back(std::to_string(random() >> random() % 64) + 'e' + std::to_string(round % 700 - 360));
    if (round % 10 < 2) add_halfway_cases(round % 20 < 10 ? any : ordinary, cases);
  }
  return cases;
}

/// The type and the cells of a column, with a second one to keep every row from being empty.
Lines read_column(Context& context, const Lines& cells,
                  const CsvOptions& options = {.delimiter = ',', .header = true}) {
  std::string text = "v" + std::string(1, options.delimiter.value_or(',').byte) + "pad\n";
  for (const std::string& cell : cells) text += cell + text[1] + "0\n";
  return describe(context, Table({read_text(context, text, options)["v"]}));
}

}  // namespace

TEST_CASE("Doubles have the bits that strtod gives", "[csv]") {
  const Lines cases = hard_doubles();
  std::string text = "x\n";
  for (const std::string& number : cases) text += number + '\n';
  on_every_backend([&](Context& context) {
    const auto values = values_of<double>(context, read_text(context, text)["x"]);
    REQUIRE(values.size() == cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) {
      CAPTURE(cases[i]);
      REQUIRE(std::bit_cast<std::uint64_t>(values[i]) ==
              std::bit_cast<std::uint64_t>(std::strtod(cases[i].c_str(), nullptr)));
    }
  });
}

TEST_CASE("Integers of every length, with nulls among them, across chunks", "[csv]") {
  std::mt19937_64 random(2);
  Lines cells;
  Lines expected{"v:int64"};
  for (int row = 0; row < 30'000; ++row) {
    const bool is_null = random() % 9 == 0;
    cells.push_back(is_null ? "" : std::to_string(static_cast<Index>(random()) >> random() % 64));
    expected.push_back(is_null ? "~" : cells.back());
  }
  on_every_backend([&](Context& context) {
    REQUIRE(read_column(context, cells) == expected);
    REQUIRE(read_column(context, cells, {.header = true, .chunk_bytes = 10'007}) == expected);
  });
}

TEST_CASE("A column gets the type that loses nothing", "[csv]") {
  const std::vector<std::pair<Lines, Lines>> cases{
      {{"-9223372036854775808", "9223372036854775807"}, {"v:int64", "-9223372036854775808", "9223372036854775807"}},
      {{"+5", " 6\t", "\" 7 \"", "-0"}, {"v:int64", "5", "6", "7", "0"}},
      {{"0", "18446744073709551615"}, {"v:uint64", "0", "18446744073709551615"}},
      {{"1", "NA", "n/a", "Null", "\\N", "", "\"\"", " "}, {"v:int64", "1", "~", "~", "~", "~", "~", "~", "~"}},
      {{"x", "NA", "", "\"\"", " "}, {"v:string", "x", "NA", "~", "", " "}},
      {{"NA", ""}, {"v:string", "NA", "~"}},
      {{"1", "2.5", "9007199254740994"}, {"v:double", "1", "2.5", "9007199254740994"}},
      {{"1.5D+03", "1.0-100", "2.d0"}, {"v:double", "1500", "1e-100", "2"}}};
  const std::vector<Lines> texts{{"18446744073709551616"},      {"28446744073709551616"},
                                 {"-9223372036854775809"},      {"-1", "9223372036854775808"},
                                 {"0.5", "9007199254740993"},   {"0.5", "100000000000000000001"},
                                 {"0.5", std::string(400, '9')}};
  const Lines not_numbers{"007", "-01",   "01.5",   "1e",       "1e+",  "e5",  ".",     "-",        "1.2.3", "1 2",
                          "1D3", "1-100", "1.0-10", "1.01000x", "0x10", "--1", "1e5.0", "infinite", "-NA",   "1.5 100"};
  on_every_backend([&](Context& context) {
    for (const auto& [cells, expected] : cases) CHECK(read_column(context, cells) == expected);
    for (Lines cells : texts) {
      const Lines found = read_column(context, cells);
      cells.insert(cells.begin(), "v:string");
      CHECK(found == cells);
    }
    for (const std::string& cell : not_numbers) {
      CHECK(read_column(context, {"1", cell}) == Lines{"v:string", "1", cell});
    }
    CHECK(read_column(context, {"1.234", "5"}, {.delimiter = ';'}) == Lines{"v:string", "1.234", "5"});
    CHECK(read_column(context, {"1.234", "0.125"}, {.delimiter = ';'}) == Lines{"v:double", "1.234", "0.125"});
  });
}

TEST_CASE("The type holds for every row, not only the sampled ones", "[csv]") {
  const auto check_last_row = [](Context& context, const std::string& usual, const std::string& last,
                                 const std::string& type, const std::string& usual_read) {
    Lines cells(3000, usual);
    cells.push_back(last);
    Lines expected(3001, usual_read);
    expected.front() = "v:" + type;
    expected.push_back(last);
    CHECK(read_column(context, cells, {.header = true, .chunk_bytes = 4000}) == expected);
  };
  on_every_backend([&](Context& context) {
    check_last_row(context, "7", "0.5", "double", "7");
    check_last_row(context, "+7", "seven", "string", "+7");
    check_last_row(context, "7", "18446744073709551615", "uint64", "7");
    check_last_row(context, "0.50", "9007199254740993", "string", "0.50");
    check_last_row(context, "NA", "3", "int64", "~");
    check_last_row(context, "NA", "FR", "string", "NA");
    check_last_row(context, "", "0.25", "double", "~");
  });
}

}  // namespace trommel::test
