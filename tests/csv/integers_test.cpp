#include "csv/checks.hpp"

namespace trommel::test {
namespace {

/// The digits of a limit, one further from zero. No limit ends in 9.
std::string past(std::string limit) {
  ++limit.back();
  return limit;
}

template <class T>
void check_limits() {
  const std::string least = std::to_string(std::numeric_limits<T>::min());
  const std::string most = std::to_string(std::numeric_limits<T>::max());
  const std::string too_low = std::is_signed_v<T> ? past(least) : "-1";
  check_declared({type_of<T>(),
                  {{least, least},
                   {most, most},
                   {least + ".000", least},
                   {most + "0e-1", most},
                   {"000" + most, most},
                   {"0." + most + 'e' + std::to_string(most.size()), most},
                   {"-0", "0"},
                   {"", "~"}},
                  {too_low, past(most), most + '0', most + ".5", past(most) + ".0", too_low + "e0",
                   "18446744073709551617", "-18446744073709551615", "340282366920938463463374607431768211457"}});
}

}  // namespace

TEST_CASE("Integers of every length, with nulls among them", "[csv][integers]") {
  std::mt19937_64 random(2);
  Inferred with_signs{{}, Type::int64};
  Inferred without{{}, Type::uint64};
  for (int row = 0; row < 20'000; ++row) {
    const bool is_null = random() % 9 == 0;
    const std::uint64_t bits = random();
    const std::uint64_t shift = random() % 64;
    const auto add = [&](Inferred& column, auto value) {
      column.cells.push_back(is_null ? "" : std::to_string(value));
      column.values.push_back(is_null ? "~" : std::to_string(value));
    };
    add(with_signs, static_cast<Index>(bits) >> shift);
    add(without, bits >> shift);
  }
  for (const Index chunk_bytes : {0, 50'021}) check_inferred({with_signs, without}, {.chunk_bytes = chunk_bytes});
}

TEST_CASE("Every declared integer type holds its limits and nothing beyond", "[csv][integers]") {
  check_limits<std::int8_t>();
  check_limits<std::int16_t>();
  check_limits<std::int32_t>();
  check_limits<std::int64_t>();
  check_limits<std::uint8_t>();
  check_limits<std::uint16_t>();
  check_limits<std::uint32_t>();
  check_limits<std::uint64_t>();
}

TEST_CASE("A declared integer takes any exactly integral spelling", "[csv][integers]") {
  const std::string zeros(40, '0');
  check_declared({Type::int64,
                  {{"007", "7"},
                   {"+5", "5"},
                   {" \" 6\t\" ", "6"},
                   {"1.000e+00", "1"},
                   {"5.", "5"},
                   {"-1.5D+03", "-1500"},
                   {"12300e-2", "123"},
                   {"1e18", "1000000000000000000"},
                   {"0e999", "0"},
                   {"-0.0", "0"},
                   {"9007199254740993.0", "9007199254740993"},
                   {zeros + '1', "1"},
                   {"1." + zeros, "1"},
                   {'1' + zeros + "e-40", "1"},
                   {"0." + zeros + "1e41", "1"},
                   {"null", "~"},
                   {"\"\"", "~"}},
                  {"0.5", "1e-1", "1e19", "1e-999", "1e999", "1." + zeros + '1', "nan", "inf", "true", "-", "+", "1 2",
                   "1,000", "0x10"}});
}

TEST_CASE("A byte next to the digits in ASCII is no digit, in any position", "[csv][integers]") {
  Declared column{Type::int64, {{"1", "1"}}};
  for (std::size_t length = 1; length <= 18; ++length) {
    for (std::size_t at = 0; at < length; ++at) {
      for (const char* intruder : {"/", ":", "\x11", "q"}) {
        column.refused.push_back(std::string(length, '1').replace(at, 1, intruder));
      }
    }
  }
  check_declared(column);
}

}  // namespace trommel::test
