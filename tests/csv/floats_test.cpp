// Doubles and floats have the bits that the C library gives.
#include <bit>
#include <cerrno>
#include <cmath>
#include <iomanip>

#include "csv/checks.hpp"

namespace trommel::test {
namespace {

template <class Float>
using Bits = std::conditional_t<sizeof(Float) == 8, std::uint64_t, std::uint32_t>;

std::string in_digits(long double value, int digits) {
  std::ostringstream out;
  out << std::scientific << std::setprecision(digits - 1) << value;
  return out.str();
}

/// The exact point halfway to the next value, and the decimals just above and below it.
template <class Float>
void add_halfway_cases(Float value, Lines& cases) {
  const Float next = std::nextafter(value, std::numeric_limits<Float>::infinity());
  const long double halfway = (static_cast<long double>(value) + next) / 2;
  const std::string exact = in_digits(halfway, 800);
  const std::size_t exponent = exact.find('e');
  const std::size_t last = exact.find_last_not_of("0.", exponent - 1);
  std::string below = exact;
  --below[last];
  std::replace(below.begin() + static_cast<Index>(last) + 1, below.begin() + static_cast<Index>(exponent), '0', '9');
  cases.insert(cases.end(), {exact.substr(0, last + 1) + exact.substr(exponent), below,
                             exact.substr(0, exponent) + '1' + exact.substr(exponent)});
  // At 17 digits a float's halfway point rounds wrongly if it is first rounded to a double.
  for (const int digits : {9, 15, 17, 19, 20, 25}) cases.push_back(in_digits(halfway, digits));
}

Lines extremes() {
  std::istringstream words(
      "0.0 -0.0 -0 0e999 .5 5. +1.5E+3 1e23 9007199254740993.0 100000000000000000000 inf -Infinity NaN "
      "1e308 2e308 1e400 -1e400 1e-400 4.9e-324 2.4703282292062327e-324 2.4703282292062328e-324 "
      "1.7976931348623158e308 1.7976931348623159e308 3.4028235677973366e38 3.4028235677973367e38 7.006e-46 7.007e-46 "
      "1e0000000000000000000005 1e99999999999999999999 1e-99999999999999999999 1e4294967297 1e-4294967297");
  Lines cases(std::istream_iterator<std::string>(words), {});
  cases.insert(cases.end(), {"0." + std::string(400, '0') + "123e400", "1" + std::string(400, '0') + ".e-400",
                             "9007199254740993." + std::string(20'000, '0') + '1',
                             "16777217." + std::string(20'000, '0') + '1', "0." + std::string(20'000, '9')});
  return cases;
}

template <class Float>
Lines hard_cases() {
  using Limits = std::numeric_limits<Float>;
  Lines cases = extremes();
  for (const Float value : {Float{0}, Limits::denorm_min(), Limits::min() - Limits::denorm_min(), Float{1},
                            2 / Limits::epsilon(), std::nextafter(Limits::max(), Float{0})}) {
    add_halfway_cases(value, cases);
  }
  std::mt19937_64 random(1);
  constexpr int decades = Limits::max_exponent10 + 40;
  for (int round = 0; round < 3000; ++round) {
    const Float bound = round % 20 == 0 ? Limits::min() : Limits::max();
    const auto any = std::bit_cast<Float>(static_cast<Bits<Float>>(random() % std::bit_cast<Bits<Float>>(bound)));
    const auto digits = static_cast<Float>(random() >> 11);
    const Float ordinary = std::ldexp(digits, static_cast<int>(random() % 80) - 70);
    cases.push_back(in_digits(any, 1 + round % 24));
    cases.push_back('-' + in_digits(ordinary, Limits::max_digits10));
    cases.push_back(std::to_string(random() >> round % 64) + 'e' + std::to_string(round % (2 * decades) - decades));
    if (round % 10 < 2) add_halfway_cases(round % 10 == 0 ? any : ordinary, cases);
  }
  return cases;
}

std::string random_digits(std::mt19937_64& random, int count) {
  // Runs of zeros and nines are where carries go wrong.
  const std::string_view alphabet = std::array{"0123456789", "0123456789", "0001", "9"}.at(random() % 4);
  std::string text(count, '0');
  for (char& digit : text) digit = alphabet[random() % alphabet.size()];
  return text;
}

/// Numbers with so many digits before and after the point, with each sign and each kind of exponent.
void add_ordinary_cases(std::mt19937_64& random, int before, int after, Lines& cases) {
  for (const char* sign : {"", "", "-", "+"}) {
    for (const auto& [exponent, exponent_digits] :
         {std::pair{"", 0}, {"", 0}, {"", 0}, {"e", 1}, {"e-", 1}, {"E+", 2}, {"e-", 2}, {"e+", 3}, {"E-", 3}}) {
      std::string number = random_digits(random, before);
      if (before > 1 && number[0] == '0') number[0] = '1';
      if (after > 0 || exponent_digits == 0) number += '.' + random_digits(random, after);
      cases.push_back(sign + number + exponent + random_digits(random, exponent_digits));
    }
  }
}

Lines ordinary_cases() {
  std::mt19937_64 random(2);
  Lines cases;
  for (int before = 0; before <= 21; ++before) {
    for (int after = before == 0 ? 1 : 0; after <= 25; ++after) add_ordinary_cases(random, before, after, cases);
  }
  std::ranges::shuffle(cases, random);
  return cases;
}

template <class Float>
Bits<Float> expected_bits(const std::string& text) {
  if constexpr (std::is_same_v<Float, float>) {
    return std::bit_cast<Bits<Float>>(std::strtof(text.c_str(), nullptr));
  } else {
    return std::bit_cast<Bits<Float>>(std::strtod(text.c_str(), nullptr));
  }
}

bool is_out_of_range(const std::string& text) {
  errno = 0;
  const double value = std::strtod(text.c_str(), nullptr);
  return errno == ERANGE && (value == 0 || std::isinf(value));
}

/// Reads each case at the start of a row, and again at its end.
template <class Float>
void check_bits(const Lines& cases, const CsvOptions& options) {
  const char delimiter = options.delimiter.value_or(',').byte;
  std::string text = std::string("x") + delimiter + "y\n";
  for (std::string number : cases) {
    std::ranges::replace(number, '.', options.decimal.value_or('.'));
    text.append(number).append(1, delimiter).append(number).push_back('\n');
  }
  on_every_backend([&](Context& context) {
    const Table table = read_csv(context, CsvInput::text(text), options);
    for (const char* name : {"x", "y"}) {
      const auto values = values_of<Float>(context, table[name]);
      REQUIRE(values.size() == cases.size());
      Lines wrong;
      for (std::size_t i = 0; i < cases.size() && wrong.size() < 5; ++i) {
        if (std::bit_cast<Bits<Float>>(values[i]) != expected_bits<Float>(cases[i])) wrong.push_back(cases[i]);
      }
      CAPTURE(name, wrong);
      CHECK(wrong.empty());
    }
  });
}

}  // namespace

TEST_CASE("Doubles have the bits that strtod gives", "[csv][floats]") {
  for (Lines cases : {hard_cases<double>(), ordinary_cases()}) {
    check_bits<double>(cases, {.default_type = Type::float64});
    std::erase_if(cases, is_out_of_range);  // or the column would be text
    check_bits<double>(cases, {});
    check_bits<double>(cases, {.delimiter = ';', .decimal = ','});
  }
}

TEST_CASE("Floats have the bits that strtof gives", "[csv][floats]") {
  for (const Lines& cases : {hard_cases<float>(), ordinary_cases()}) {
    check_bits<float>(cases, {.default_type = Type::float32});
  }
}

TEST_CASE("A declared float or double takes any number and nothing else", "[csv][floats]") {
  for (const Type type : {Type::float32, Type::float64}) {
    check_declared({type,
                    {{"007", "7"},
                     {"-00.50", "-0.5"},
                     {"\" 2.5\t\"", "2.5"},
                     {"1.5D+03", "1500"},
                     {"2.d0", "2"},
                     {"1.0-010", "1e-10"},
                     {"INFINITY", "inf"},
                     {"-inf", "-inf"},
                     {"nan", "nan"},
                     {"NA", "~"},
                     {"9007199254740993", type == Type::float32 ? "9.007199e+15" : "9007199254740992"}},
                    {"x", ".", "-", "e5", "1e", "1e+", "1.2.3", "1,5", "1 2", "--1", "1-", "0x10", "1e5.0", "1.5f",
                     "infinit", "1.0-10", "1234567.:", "1234567./", "12345678.1234567x"}});
  }
}

}  // namespace trommel::test
