// Strings from and to vectors, fixed widths and Views.
#include "support/placed_columns.hpp"

namespace trommel::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Strings = std::vector<std::string>;

/// A View that owns a copy of `values`.
template <class T>
Kokkos::View<T*> view_of(const std::vector<T>& values) {
  const Kokkos::View<T*> view("values", values.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return view;
}

bool has_nulls(const PlainColumn& column) { return std::ranges::count(column.values, PlainValue()) > 0; }

}  // namespace

TEST_CASE("make_strings and to_strings keep every byte", "[strings]") {
  for (const PlainColumn& sample : varied_string_samples()) {
    CAPTURE(sample.name);
    const Strings texts = texts_of(sample, "<null>");
    on_every_backend([&](Context& context) {
      const Column column = placed(context, sample);
      CHECK(same(has_nulls(sample) ? to_strings(context, column, "<null>") : to_strings(context, column), texts));
      if (sample.type == Type::string && !has_nulls(sample)) {
        CHECK(holds(context, make_strings(context, sample.name, texts), sample));
      }
    });
  }
}

TEST_CASE("Strings convert between fixed and variable width", "[strings]") {
  for (const PlainColumn& fixed : varied_string_samples()) {
    if (fixed.type != Type::fixed_string) continue;
    const PlainColumn variable = as_variable(fixed);
    const PlainColumn narrowest = as_fixed(fixed);
    const PlainColumn wider = as_fixed(fixed, 5);
    on_every_backend([&](Context& context) {
      for (const Column& column : {placed(context, variable), placed(context, fixed)}) {
        CAPTURE(name_of(column.type));
        CHECK(holds(context, to_variable_width(context, column), variable));
        CHECK(holds(context, to_fixed_width(context, column), narrowest));
        if (fixed.size() * fixed.stride > 1'000'000) continue;
        CHECK(holds(context, to_fixed_width(context, column, narrowest.stride), narrowest));
        CHECK(holds(context, to_fixed_width(context, column, wider.stride), wider));
      }
    });
  }
}

TEST_CASE("Strings convert to and from the caller's rows at any width and alignment", "[strings]") {
  std::mt19937_64 random(1);
  for (const Index width : {1, 2, 3, 7, 8, 15, 16, 17, 24, 33, 100}) {
    PlainColumn fixed = draw_strings(random, Texts::near_words, 1000 + width);
    for (PlainValue& value : fixed.values) value = value.value_or("").substr(0, random() % (width + 1));
    fixed = as_fixed(fixed);
    fixed.stride = width;
    const Bytes expected = packed_values(fixed);
    for (const Index shift : {0, 1, 12}) {
      CAPTURE(width, shift);
      on_every_backend([&](Context& context) {
        const Guarded rows(context, Bytes(expected.size(), unwritten), width, Type::fixed_string, shift);
        to_fixed_width(context, placed(context, as_variable(fixed)), rows);
        CHECK(same(rows.bytes(), expected));
        CHECK(holds_values(context, to_variable_width(context, Input(rows)), as_variable(fixed)));
      });
    }
  }
}

TEST_CASE("to_variable_width shares a column that has it", "[strings]") {
  on_every_backend([](Context& context) {
    const PlainColumn plain{"word", Type::string, {std::string("a\0", 2), std::nullopt}};
    const Column column = placed(context, plain);
    const Column shared = to_variable_width(context, column);
    CHECK(holds(context, shared, plain));
    CHECK(shared.values == column.values);
    CHECK(shared.offsets == column.offsets);
  });
}

TEST_CASE("to_fixed_width names the first value that is too long or ends in NUL", "[strings]") {
  PlainColumn too_long{"word", Type::string, std::vector<PlainValue>(20'000, std::string("a\0b", 3))};
  PlainColumn hidden = too_long;
  too_long.values[12'345] = too_long.values[19'000] = "abcd";
  hidden.values[12'345] = hidden.values[19'000] = std::string("a\0", 2);
  on_every_backend([&](Context& context) {
    const Guarded rows(context, Bytes(60'000), 3, Type::fixed_string);
    for (const PlainColumn& plain : {too_long, as_fixed(too_long, 4), hidden}) {
      const Column column = placed(context, plain);
      check_error([&] { return to_fixed_width(context, column, 3); }, {"trommel::to_fixed_width", "12345"});
      check_error([&] { to_fixed_width(context, column, rows); }, {"trommel::to_fixed_width", "12345"});
      CHECK_NOTHROW(rows.bytes());
    }
    check_error([&] { return to_fixed_width(context, placed(context, hidden)); }, {"12345", "NUL"});
  });
}

TEST_CASE("Conversions refuse numbers, nulls without a place, and rows that do not fit", "[strings]") {
  on_every_backend([](Context& context) {
    const Column numbers = column_of<int>(context, {1, 2});
    check_error([&] { return to_strings(context, numbers); }, {"trommel::to_strings", "int32"});
    check_error([&] { return to_fixed_width(context, numbers); }, {"trommel::to_fixed_width", "int32"});
    check_error([&] { return to_variable_width(context, numbers); }, {"trommel::to_variable_width", "int32"});

    const Column gappy = placed(context, PlainColumn{"gappy", Type::string, {"a", std::nullopt}});
    const Guarded rows(context, Bytes(8), 4, Type::fixed_string);
    check_error([&] { return to_strings(context, gappy); }, {"trommel::to_strings", "null"});
    CHECK(to_strings(context, gappy, "") == Strings{"a", ""});
    check_error([&] { to_fixed_width(context, gappy, rows); }, {"trommel::to_fixed_width", "null"});

    const Column words = make_strings(context, "word", {"a", "b"});
    check_error([&] { return to_fixed_width(context, words, -3); }, {"width", "-3"});
    check_error([&] { return to_fixed_width(context, words, Index{1} << 62); }, {"trommel::to_fixed_width"});
    check_error([&] { to_fixed_width(context, words, rows_of(rows, 0, 1)); }, {"1 row", "2"});
    check_error([&] { to_fixed_width(context, words, blank(context, Type::int32, 2)); }, {"int32"});
    check_error([&] { to_fixed_width(context, Input(rows), rows); }, {"overlaps"});
  });
}

TEST_CASE("as_column shares a View's data and keeps it alive", "[strings]") {
  const Space exec;
  Context context(exec);
  auto numbers = view_of<int>({4, -5, 6});
  const Column whole = as_column("whole", numbers);
  const Column tail = as_column("tail", Kokkos::subview(numbers, std::pair(1, 3)));
  CHECK(whole.values.get() == numbers.data());
  CHECK(numbers.use_count() == 3);
  numbers = {};
  CHECK(holds(context, whole, plain_numbers("whole", Type::int32, {4, -5, 6})));
  CHECK(holds(context, tail, plain_numbers("tail", Type::int32, {-5, 6})));

  const Kokkos::View<char**, Kokkos::LayoutRight> names("names", 2, 3);
  to_fixed_width(exec, make_strings(exec, "", {"abc", "d"}), names);
  CHECK(holds(context, as_column("name", names), {"name", Type::fixed_string, {"abc", "d"}, 3}));
  CHECK(to_strings(exec, names) == Strings{"abc", "d"});

  const Kokkos::View<char**, Kokkos::LayoutLeft> planes("planes", 2, 3);
  check_error([&] { return as_column("planes", planes); }, {"LayoutRight"});
}

TEST_CASE("as_strings shares its Views and keeps them alive", "[strings]") {
  const Space exec;
  Context context(exec);
  auto offsets = view_of<Index>({0, 2, 2, 5});
  auto chars = view_of<char>({'.', 'a', 'b', 'c', '\0', 'e', '.'});
  const Column column = as_strings(exec, "word", offsets, Kokkos::subview(chars, std::pair(1, 7)));
  CHECK(column.offsets.get() == offsets.data());
  CHECK(column.values.get() == chars.data() + 1);
  CHECK(offsets.use_count() == 2);
  CHECK(chars.use_count() == 2);
  offsets = {};
  chars = {};
  const PlainColumn expected{"word", Type::string, {"ab", "", std::string("c\0e", 3)}};
  CHECK(holds(context, column, expected));
  CHECK(holds(context, sorted(exec, column), taken(expected, {1, 0, 2})));
  CHECK(holds(context, as_strings(exec, "none", view_of<Index>({0}), chars), PlainColumn{"none"}));
}

TEST_CASE("as_strings refuses offsets that do not describe its bytes", "[strings]") {
  const Space exec;
  const auto chars = view_of(std::vector(40, 'x'));
  const auto check = [&](const std::vector<Index>& offsets, const std::string& fault) {
    check_error([&] { return as_strings(exec, "word", view_of(offsets), chars); }, {"trommel::as_strings", fault});
  };
  check({}, "offsets");
  check({1, 2}, "offsets[0]");
  check({0, 30, 20, 10}, "offsets[2]");
  check({0, -1}, "offsets[1]");
  check({0, 40, 41}, "41");
  check_error([&] { return as_strings(exec, "word", view_of<int>({0, 1}), chars); }, {"offsets", "int32"});
  check_error([&] { return as_strings(exec, "word", view_of<Index>({0}), view_of<int>({0})); }, {"chars", "int32"});
}

}  // namespace trommel::test
