// Sorting strings, columns with nulls, and tables.
#include "support/placed_columns.hpp"

namespace trommel::test {
namespace {

Direction direction_of(bool descending) { return descending ? Direction::descending : Direction::ascending; }

PlainColumn row_numbers(const std::vector<Index>& rows) { return plain_numbers("order", Type::int64, rows); }

void check_column(const PlainColumn& plain) {
  for (const bool descending : {false, true}) {
    CAPTURE(plain.name, descending);
    const std::vector<Index> order = serial_order({{&plain, descending}});
    const PlainColumn expected = taken(plain, order);
    on_every_backend([&](Context& context) {
      const Column column = placed(context, plain);
      CHECK(same(values_of<Index>(context, argsort(context, column, {.descending = descending})), order));
      if (plain.size() > 20'000 && descending) return;
      CHECK(holds(context, sorted(context, column, direction_of(descending)), expected));
    });
  }
}

/// The keys point into the table.
void check_table(const PlainTable& plain, const std::vector<PlainOrder>& keys) {
  std::vector<SortKey> by;
  std::string listed;
  for (const PlainOrder& key : keys) {
    by.emplace_back(key.column->name, direction_of(key.descending));
    listed += key.column->name + (key.descending ? ":desc " : " ");
  }
  CAPTURE(listed, plain.front().size());
  const std::vector<Index> order = serial_order(keys);
  const PlainTable expected = taken(plain, order);
  on_every_backend([&](Context& context) {
    const Table table = placed(context, plain);
    CHECK(holds_values(context, argsort(context, table, by), row_numbers(order)));
    CHECK(holds(context, sorted(context, table, by), expected));
  });
}

void check_in_place(const PlainColumn& fixed, bool descending, Index shift) {
  CAPTURE(fixed.name, fixed.stride, descending, shift);
  const std::vector<Index> order = serial_order({{&fixed, descending}});
  const Bytes before = packed_values(fixed);
  const Bytes after = packed_values(taken(fixed, order));
  const SortOptions options{.descending = descending};
  on_every_backend([&](Context& context) {
    const Guarded keys(context, before, fixed.stride, Type::fixed_string, shift);
    const Numbers found = blank(context, index_types.at(shift % 4), fixed.size(), 1);
    argsort(context, keys, found, options);
    CHECK(same(found.values(), order));
    CHECK(same(values_of<Index>(context, argsort(context, keys, options)), order));
    sort(context, keys, options);
    CHECK(same(keys.bytes(), after));

    const Guarded other_keys(context, before, fixed.stride, Type::fixed_string, shift);
    const Numbers rows(context, Type::int32, ascending(fixed.size()));
    const Guarded copies(context, before, fixed.stride, Type::opaque, 1);
    sort_by_key(context, other_keys, {rows, copies}, options);
    CHECK(same(other_keys.bytes(), after));
    CHECK(same(rows.values(), order));
    CHECK(same(copies.bytes(), after));
  });
}

}  // namespace

TEST_CASE("Strings sort stably by their unsigned bytes, with nulls last", "[strings][sort]") {
  for (const PlainColumn& sample : varied_string_samples()) check_column(sample);
}

TEST_CASE("A string sorts before itself with more NULs", "[strings][sort]") {
  std::mt19937_64 random(1);
  for (const Index rows : {30, 5000}) {
    PlainColumn zeros{"zeros"};
    for (const Index length : draw_rows(random, rows, 40)) zeros.values.emplace_back(std::string(length, '\0'));
    check_column(zeros);
    for (PlainValue& value : zeros.values) value = std::string(random() % 3 * 7, '\xff') + value.value_or("");
    check_column(with_nulls(random, zeros));
  }
}

TEST_CASE("Strings sort when many groups are alike for long", "[strings][sort]") {
  std::mt19937_64 random(2);
  // Groups of every size, each with its own long prefix, so that ties outlast the first bytes in many places at once.
  PlainColumn column = draw_strings(random, Texts::binary, 60'000);
  for (PlainValue& value : column.values) {
    const std::uint64_t group = random() >> (50 + random() % 14);
    value = std::to_string(group) + std::string(group % 50, '/') + value.value_or("");
  }
  check_column(column);
}

TEST_CASE("Columns of every type of number sort with their nulls last, and keep their bits", "[strings][sort]") {
  std::mt19937_64 random(3);
  for (const Type type : number_types) {
    for (const Index rows : {0, 1, 100, 3000}) {
      const PlainColumn column = draw_numbers(random, type, rows, rows / 10);
      check_column(column);
      check_column(with_nulls(random, column, rows == 1 ? 1 : 4));
    }
  }
  check_column(with_nulls(random, draw_numbers(random, Type::float64, 70'000, 20'000)));
}

TEST_CASE("A table sorts by several columns of every type, each in its direction", "[strings][sort]") {
  std::mt19937_64 random(4);
  for (const Index rows : {0, 1, 2, 700}) {
    const PlainTable table = draw_table(random, rows);
    for (std::size_t first = 0; first < table.size(); first += rows < 100 ? 7 : 1) {
      std::vector<PlainOrder> keys{{&table[first], random() % 2 == 0}};
      for (std::size_t k = 0; k <= first % 3; ++k) keys.push_back({&table[random() % table.size()], random() % 2 == 0});
      check_table(table, keys);
    }
    std::vector<PlainOrder> all;
    for (const PlainColumn& column : table) all.push_back({&column, random() % 2 == 0});
    check_table(table, all);
  }
}

TEST_CASE("A long table sorts by strings before and after numbers", "[strings][sort]") {
  std::mt19937_64 random(5);
  constexpr Index rows = 70'000;
  const PlainTable table{with_nulls(random, draw_strings(random, Texts::duplicates, rows), 20),
                         with_nulls(random, draw_numbers(random, Type::float32, rows, 300)),
                         as_fixed(draw_strings(random, Texts::near_words, rows)),
                         draw_numbers(random, Type::int64, rows, 2)};
  check_table(table, {{&table.at(0), true}, {&table.at(1)}});
  check_table(table, {{&table.at(3)}, {&table.at(2), true}, {&table.at(0)}});
}

TEST_CASE("Sort keys are written as names, with or without a direction", "[strings][sort]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Table table = read_text(context, "type,size\nb,1\na,\na,2\n,9\na,3\n");
  using Lines = std::vector<std::string>;
  CHECK(describe(context, sorted(exec, table, {"type", {"size", Direction::descending}})) ==
        Lines{"type:string size:int64", "a|3", "a|2", "a|~", "b|1", "~|9"});
  CHECK(values_of<Index>(context, argsort(exec, table, {"type", "size"})) == std::vector<Index>{2, 4, 1, 0, 3});
  check_error([&] { return sorted(exec, table, {"type", "weight"}); }, {"weight", "size"});
  check_error([&] { return argsort(exec, table, {"weight"}); }, {"weight"});
}

TEST_CASE("sort, sort_by_key and argsort take fixed-width strings", "[strings][sort]") {
  Index shift = 0;
  for (const PlainColumn& sample : varied_string_samples()) {
    const bool has_nulls = std::ranges::count(sample.values, PlainValue()) > 0;
    if (sample.type != Type::fixed_string || has_nulls || sample.size() * sample.stride > 2'000'000) continue;
    ++shift;
    check_in_place(sample, shift % 3 == 0, shift % 16);
  }
  std::mt19937_64 random(6);
  for (const Index width : {1, 2, 4, 7, 8, 9, 16, 17}) {
    PlainColumn column = draw_strings(random, width < 7 ? Texts::binary : Texts::near_words, 2000);
    for (PlainValue& value : column.values) value = value.value_or("").substr(0, width);
    for (const bool descending : {false, true}) check_in_place(as_fixed(column), descending, descending ? 0 : 3);
  }
}

TEST_CASE("Sorts take a View of characters in LayoutRight", "[strings][sort]") {
  using Strings = std::vector<std::string>;
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Kokkos::View<char**, Kokkos::LayoutRight> names("names", 4, 5);
  to_fixed_width(exec, make_strings(exec, "", {"pion", "\xce\xbc", "kaon", "pi"}), names);
  CHECK(values_of<Index>(context, argsort(exec, names)) == std::vector<Index>{2, 3, 0, 1});
  sort(exec, Kokkos::subview(names, std::pair(1, 4), Kokkos::ALL));
  CHECK(to_strings(exec, names) == Strings{"pion", "kaon", "pi", "\xce\xbc"});
  const Elements<int> ids(context, {1, 2, 3, 4});
  sort_by_key(exec, names, {ids.view(exec)}, {.descending = true});
  CHECK(to_strings(exec, names) == Strings{"\xce\xbc", "pion", "pi", "kaon"});
  CHECK(ids.values() == std::vector{4, 1, 3, 2});
  check_error([&] { sort(exec, Kokkos::View<char**, Kokkos::LayoutLeft>("planes", 4, 5)); }, {"trommel::sort"});
}

TEST_CASE("Sorts of strings and nulls take no option but the direction", "[strings][sort]") {
  on_every_backend([](Context& context) {
    const Bytes before{'b', 'b', 'a', 'a'};
    const Guarded keys(context, before, 2, Type::fixed_string);
    const Numbers other = blank(context, Type::int32, 2);
    const Numbers size = counter(context, 1);
    const Column words = make_strings(context, "word", {"b", "a"});
    const Column gappy = placed(context, taken(plain_numbers("n", Type::int32, {1}), {0, -1}));
    for (const SortOptions& options :
         std::vector<SortOptions>{{.first_bit = 1}, {.bits = 4}, {.size = size}, {.check = Check::later}}) {
      check_error([&] { sort(context, keys, options); }, {"trommel::sort"});
      check_error([&] { sort_by_key(context, keys, {other}, options); }, {"trommel::sort_by_key"});
      check_error([&] { argsort(context, keys, other, options); }, {"trommel::argsort"});
      check_error([&] { return argsort(context, words, options); }, {"trommel::argsort"});
      check_error([&] { return argsort(context, gappy, options); }, {"trommel::argsort"});
    }
    check_error([&] { sort_by_key(context, keys, {keys}); }, {"overlaps"});
    check_error([&] { sort_by_key(context, keys, {blank(context, Type::int32, 3)}); }, {"columns[0]", "3"});
    check_error([&] { argsort(context, keys, blank(context, Type::int32, 1)); }, {"order", "2"});
    check_error([&] { argsort(context, keys, blank(context, Type::int16, 2)); }, {"order", "int16"});
    CHECK(keys.bytes() == before);
    // A column of numbers without nulls takes them all.
    CHECK(values_of<Index>(context, argsort(context, column_of<int>(context, {1, 2}), {.bits = 1})) ==
          std::vector<Index>{1, 0});
  });
}

}  // namespace trommel::test
