#include <cmath>

#include "support/support.hpp"

namespace trommel::test {
namespace {

/// The oracle's numbers. It holds every value of every type.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);

/// A type's values, to and from bytes, so that the tests need not be templates.
struct NumberType {
  Type type;
  bool (*holds)(Exact);
  void (*store)(Exact, char*);
};

template <class T>
NumberType number_type() {
  using Limits = std::numeric_limits<T>;
  return {type_of<T>(),
          [](Exact value) {
            if (!std::isfinite(value)) return Limits::has_infinity;
            return value >= Limits::lowest() && value <= Limits::max() && static_cast<T>(value) == value;
          },
          [](Exact value, char* bytes) {
            const auto narrow = static_cast<T>(value);
            std::memcpy(bytes, &narrow, sizeof narrow);
          }};
}

const std::array number_types{number_type<bool>(),          number_type<std::int8_t>(),   number_type<std::int16_t>(),
                              number_type<std::int32_t>(),  number_type<std::int64_t>(),  number_type<std::uint8_t>(),
                              number_type<std::uint16_t>(), number_type<std::uint32_t>(), number_type<std::uint64_t>(),
                              number_type<float>(),         number_type<double>()};

std::vector<Exact> edge_values() {
  std::vector<Exact> magnitudes{0.1, 0.1F, 1e300, std::numeric_limits<Exact>::infinity()};
  for (const int exponent : {-1074, -150, -149, -1, 0, 1, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128}) {
    const Exact power = std::ldexp(1.0L, exponent);
    magnitudes.insert(magnitudes.end(),
                      {power, power - 1, power + 1, power - 0.5L, std::nextafter(static_cast<double>(power), 0.0),
                       std::nextafter(static_cast<float>(power), 0.0F)});
  }
  std::vector<Exact> values{std::numeric_limits<Exact>::quiet_NaN()};
  for (const Exact magnitude : magnitudes) values.insert(values.end(), {magnitude, -magnitude});
  return values;
}

std::vector<char> bytes_of(const NumberType& number, const std::vector<Exact>& values) {
  const std::size_t width = width_of(number.type);
  std::vector<char> bytes(values.size() * width);
  for (std::size_t i = 0; i < values.size(); ++i) number.store(values[i], &bytes[i * width]);
  return bytes;
}

Column reinterpreted(Column column, Type type) {
  column.size = column.size * column.width() / width_of(type);
  column.type = type;
  return column;
}

void check_pair(Context& context, const NumberType& from, const NumberType& to) {
  CAPTURE(name_of(from.type), name_of(to.type));
  const auto converted = [&](const std::vector<Exact>& values) {
    const Column column = reinterpreted(column_of(context, bytes_of(from, values)), from.type);
    return values_of<char>(context, reinterpreted(cast(context, column, to.type), type_of<char>()));
  };
  const bool has_negative_zero = from.holds(0.5);
  std::vector<Exact> shared;
  for (const Exact value : edge_values()) {
    if (!from.holds(value)) continue;
    if (to.holds(value)) {
      shared.push_back(value == 0 && !has_negative_zero ? 0 : value);
    } else {
      CAPTURE(value);
      check_error([&] { converted({1, value, value}); }, {"row 1 of", std::string(name_of(to.type)) + " cannot hold"});
    }
  }
  CHECK(converted(shared) == bytes_of(to, shared));
}

}  // namespace

TEST_CASE("cast is exact or refuses, between any two types", "[rows][cast]") {
  on_every_backend([](Context& context) {
    for (const NumberType& from : number_types) {
      for (const NumberType& to : number_types) check_pair(context, from, to);
    }
  });
}

TEST_CASE("cast converts every row, and names the first that does not fit", "[rows][cast]") {
  std::mt19937_64 random(1);
  for (const Index size : boundary_sizes()) {
    CAPTURE(size);
    const auto narrow = random_integers(random, size, -1'000'000, 1'000'000);
    const std::vector<double> wide(narrow.begin(), narrow.end());
    on_every_backend([&](Context& context) {
      CHECK(values_of<int>(context, cast<int>(context, column_of(context, wide))) == narrow);
      if (size == 0) return;
      std::vector<double> bad = wide;
      bad.back() = 1e100;
      bad[size / 3] = 2.5;
      check_error([&] { cast<int>(context, column_of(context, bad)); },
                  {"trommel::cast: row " + std::to_string(size / 3) +
                   " of the column \"values\" is 2.5, which int32 cannot hold"});
    });
  }
}

TEST_CASE("cast keeps a column's name and nulls", "[rows][cast]") {
  on_every_backend([](Context& context) {
    const Column id = cast<std::int64_t>(context, read_text(context, "id,n\n1.0,1\n,2\n3e2,3\n")["id"]);
    CHECK(describe(context, Table({id})) == std::vector<std::string>{"id:int64", "1", "~", "300"});
  });
}

TEST_CASE("cast reads and writes Views, and its result owns its memory", "[rows][cast]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Kokkos::View<Index*> wide("wide", 3);
  Kokkos::deep_copy(wide, 7);
  const Column same = cast<Index>(exec, wide);
  const Column narrow = cast<int>(exec, wide);

  cast(exec, column_of(context, std::vector{1.0F, -2.0F}), wide);
  CHECK(values_of<int>(context, cast(exec, wide, Type::int32)) == std::vector{1, -2, 7});
  CHECK(values_of<Index>(context, same) == std::vector<Index>{7, 7, 7});
  CHECK(values_of<int>(context, narrow) == std::vector{7, 7, 7});

  check_error([&] { cast<unsigned>(exec, wide); }, {"row 1 of from is -2, which uint32 cannot hold"});
  check_error([&] { cast(exec, wide, Kokkos::View<int*>("short", 2)); }, {"to has 2 rows, but needs 3"});
  check_error([&] { cast(exec, wide, wide); }, {"to overlaps from"});
  check_error([&] { cast(exec, wide, Type::date); }, {"the result must hold numbers or bool, not date"});
  check_error([&] { cast<int>(exec, read_text(context, "a,b\nx,1\n")["a"]); }, {"\"a\"", "not string"});
}

}  // namespace trommel::test
