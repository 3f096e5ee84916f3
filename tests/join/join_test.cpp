#include <map>

#include "support/placed_columns.hpp"

namespace trommel::test {
namespace {

constexpr std::array every_join{Join::inner, Join::left, Join::full, Join::semi, Join::anti};
constexpr Index least = std::numeric_limits<Index>::min();
constexpr Index greatest = std::numeric_limits<Index>::max();

using Lines = std::vector<std::string>;
using Matches = std::vector<std::vector<Index>>;

struct Pairs {
  std::vector<Index> left;
  std::vector<Index> right;
};

bool has_right(Join how) { return how != Join::semi && how != Join::anti; }

/// Each row's keys, but for its nulls.
std::vector<std::vector<PlainKey>> keys_by_row(const PlainTable& keys) {
  std::vector<std::vector<PlainKey>> rows(keys.front().size());
  for (const PlainColumn& column : keys) {
    Index row = 0;
    for (const auto& key : plain_keys(column)) {
      if (key) rows[row].push_back(*key);
      ++row;
    }
  }
  return rows;
}

/// For each left row, the right ones that equal it.
Matches serial_matches(const PlainTable& left, const PlainTable& right) {
  std::map<std::vector<PlainKey>, std::vector<Index>> rows_with;
  Index row = 0;
  for (const auto& keys : keys_by_row(right)) {
    if (keys.size() == right.size()) rows_with[keys].push_back(row);
    ++row;
  }
  Matches matches;
  for (const auto& keys : keys_by_row(left)) {
    const auto found = rows_with.find(keys);
    matches.push_back(found == rows_with.end() ? std::vector<Index>() : found->second);
  }
  return matches;
}

Pairs serial_pairs(const Matches& matches, Index right_rows, Join how) {
  Pairs pairs;
  const auto add = [&](Index left, Index right) {
    pairs.left.push_back(left);
    pairs.right.push_back(right);
  };
  std::vector<bool> is_matched(right_rows);
  for (Index left = 0; left < std::ssize(matches); ++left) {
    if (!has_right(how)) {
      if (matches[left].empty() == (how == Join::anti)) pairs.left.push_back(left);
      continue;
    }
    if (matches[left].empty() && how != Join::inner) add(left, -1);
    for (const Index right : matches[left]) {
      add(left, right);
      is_matched[right] = true;
    }
  }
  for (Index right = 0; right < right_rows; ++right) {
    if (how == Join::full && !is_matched[right]) add(-1, right);
  }
  return pairs;
}

Verdict holds_rows(Context& context, const Column& found, const std::vector<Index>& expected) {
  if (found.size == 0 && expected.empty()) return {};
  if (found.validity) return {"row numbers have a bitmap"};
  return same(values_of<int>(context, found), std::vector<int>(expected.begin(), expected.end()));
}

void check_pairs(const PlainTable& left, const PlainTable& right) {
  CAPTURE(left.size(), left.front().name, name_of(left.front().type), left.front().size());
  CAPTURE(right.front().name, name_of(right.front().type), right.front().size());
  const Matches matches = serial_matches(left, right);
  std::map<Join, Pairs> expected;
  for (const Join how : every_join) expected[how] = serial_pairs(matches, right.front().size(), how);
  on_every_backend([&](Context& context) {
    const auto left_keys = placed_keys(context, left);
    const auto right_keys = placed_keys(context, right);
    for (const Join how : every_join) {
      CAPTURE(how);
      const RowPairs pairs = join(context, left_keys, right_keys, {.how = how});
      CHECK(pairs.left.type == Type::int32);
      CHECK(holds_rows(context, pairs.left, expected[how].left));
      CHECK(holds_rows(context, pairs.right, expected[how].right));
    }
  });
}

/// The library treats the shorter side differently.
void check_both_ways(const PlainTable& first, const PlainTable& second) {
  check_pairs(first, second);
  check_pairs(second, first);
}

/// The right names differ from all the left ones. The keys are given by their places.
void check_tables(const PlainTable& left, const PlainTable& right, const std::vector<int>& keys) {
  PlainTable left_keys;
  PlainTable right_keys;
  std::vector<JoinKey> on;
  for (const int key : keys) {
    left_keys.push_back(left[key]);
    right_keys.push_back(right[key]);
    on.emplace_back(left[key].name, right[key].name);
  }
  const Matches matches = serial_matches(left_keys, right_keys);
  for (const Join how : every_join) {
    CAPTURE(keys, how, left.front().size(), right.front().size());
    const Pairs pairs = serial_pairs(matches, right.front().size(), how);
    PlainTable expected = taken(left, pairs.left);
    for (int c = 0; has_right(how) && c < std::ssize(right); ++c) {
      if (how == Join::full || std::ranges::count(keys, c) == 0) expected.push_back(taken(right[c], pairs.right));
    }
    on_every_backend([&](Context& context) {
      CHECK(holds(context, join(context, placed(context, left), placed(context, right), on, {.how = how}), expected));
    });
  }
}

PlainColumn integers(const std::vector<Index>& values) { return plain_numbers("key", Type::int64, values); }

/// Rows drawn from a pool of keys, with repeats.
PlainColumn drawn_from(std::mt19937_64& random, const PlainColumn& pool, Index rows, int null_one_in = 0) {
  return taken(pool, draw_rows(random, rows, pool.size(), null_one_in));
}

/// Rows drawn from it without repeats.
PlainColumn dealt_from(std::mt19937_64& random, const PlainColumn& pool, Index rows) {
  std::vector<Index> order = ascending(pool.size());
  std::shuffle(order.begin(), order.end(), random);
  order.resize(rows);
  return taken(pool, order);
}

/// `count` keys from `first` on, which wrap around.
PlainColumn spaced(Index count, Index first, std::uint64_t step) {
  std::vector<Index> keys = ascending(count);
  for (Index& key : keys) key = static_cast<Index>(first + key * step);
  return renamed(integers(keys), "from " + std::to_string(first) + " by " + std::to_string(step));
}

constexpr std::uint64_t scattering = 0xd6e8'feb8'6659'fd93;

}  // namespace

TEST_CASE("Each join gives its pairs by left row and then right", "[join]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Elements<int> left(context, {7, 5, 9, 7});
  const Elements<Index> right(context, {8, 7, 9, 7, 6});
  const auto check = [&](Join how, const std::vector<Index>& left_rows, const std::vector<Index>& right_rows) {
    const RowPairs pairs = join(exec, {left.view(exec)}, {right.view(exec)}, {.how = how});
    CHECK(holds_rows(context, pairs.left, left_rows));
    CHECK(holds_rows(context, pairs.right, right_rows));
  };
  check(Join::inner, {0, 0, 2, 3, 3}, {1, 3, 2, 1, 3});
  check(Join::left, {0, 0, 1, 2, 3, 3}, {1, 3, -1, 2, 1, 3});
  check(Join::full, {0, 0, 1, 2, 3, 3, -1, -1}, {1, 3, -1, 2, 1, 3, 0, 4});
  check(Join::semi, {0, 2, 3}, {});
  check(Join::anti, {1}, {});
}

TEST_CASE("join takes dense and scattered integers, unique or not, on sides of any length", "[join]") {
  std::mt19937_64 random(1);
  const std::vector<std::pair<Index, Index>> sizes{{0, 0},   {0, 5},     {1, 1},      {1, 70},
                                                   {33, 64}, {257, 257}, {100, 4097}, {8193, 9000}};
  for (const auto& [shorter, longer] : sizes) {
    for (const std::uint64_t step : {std::uint64_t{1}, std::uint64_t{1} << 32, scattering}) {
      const PlainColumn pool = spaced(longer * 5 / 4 + 1, step == 1 ? -40 : 0, step);
      check_both_ways({dealt_from(random, pool, shorter)}, {dealt_from(random, pool, longer)});
      check_both_ways({dealt_from(random, pool, shorter)}, {drawn_from(random, pool, longer)});
      const PlainColumn few = dealt_from(random, pool, shorter / 3 + 1);
      check_both_ways({drawn_from(random, few, shorter, 6)}, {drawn_from(random, few, longer, 6)});
    }
  }
}

TEST_CASE("join takes 200,000 integers", "[join]") {
  std::mt19937_64 random(2);
  const PlainColumn dense = spaced(60'000, 1'000'000, 1);
  const PlainColumn scattered = spaced(90'000, 0, scattering);
  check_pairs({drawn_from(random, dense, 200'003)}, {dealt_from(random, dense, 50'000)});
  check_pairs({drawn_from(random, scattered, 70'000, 50)}, {drawn_from(random, scattered, 200'003)});
}

TEST_CASE("join takes long sides whose keys fill a range, wherever it lies", "[join]") {
  std::mt19937_64 random(12);
  constexpr Index rows = 17'000;  // from 2^14 on, the library looks at the range of the shorter side
  for (const Index first : {least, Index{-9000}, greatest - rows + 1, greatest - 9000}) {
    PlainColumn inside = spaced(rows, first, 1);
    const PlainColumn around =
        drawn_from(random, spaced(rows + 200, static_cast<Index>(first - std::uint64_t{100}), 1), rows + 3000, 9);
    check_both_ways({drawn_from(random, inside, rows, 9)}, {around});
    check_pairs({around}, {dealt_from(random, inside, rows)});
    inside.type = Type::uint64;
    check_both_ways({inside}, {around});
  }
  check_both_ways({drawn_from(random, integers({0}), rows, 1)}, {spaced(rows + 1, -5, 1)});
}

TEST_CASE("join takes integers at their extremes, and tells zero from null", "[join]") {
  std::mt19937_64 random(3);
  const PlainColumn extremes = integers({0, -1, 1, least, least + 1, greatest, greatest - 1});
  for (const PlainColumn& pool : {extremes, spaced(9, least, 1), spaced(9, greatest - 8, 1), spaced(9, -4, 1)}) {
    check_both_ways({pool}, {drawn_from(random, extremes, 40)});
    check_both_ways({drawn_from(random, pool, 12, 4)}, {drawn_from(random, extremes, 40, 4)});
  }
  for (const Index key : {Index{0}, Index{-1}, least, greatest}) check_both_ways({integers({key})}, {extremes});
  const PlainColumn only_nulls = drawn_from(random, extremes, 5, 1);
  check_both_ways({only_nulls}, {extremes});
  check_pairs({only_nulls}, {only_nulls});
}

TEST_CASE("join compares integers of different types by value", "[join]") {
  std::mt19937_64 random(4);
  // Each type keeps the low bytes, so -1 and the greatest uint64 meet with the same bits, and must not match.
  const std::vector<Index> wide{0,      1,     -1,    -2,         127,         128,        -128,  255,     256,
                                -32768, 32768, 65535, 2147483647, -2147483648, 4294967295, least, greatest};
  for (const Type first : integer_types) {
    for (const Type second : integer_types) {
      for (const std::vector<Index>& words : {wide, std::vector<Index>{-3, -2, -1}, std::vector<Index>{-1, 0, 1}}) {
        check_pairs({plain_numbers("left", first, words)},
                    {drawn_from(random, plain_numbers("right", second, words), first < second ? 30 : 2)});
      }
    }
  }
  const auto twice = [&](Type type) {
    const PlainColumn pool = plain_numbers("key", type, {-1, 0, least, 5});
    return PlainTable{drawn_from(random, pool, 60), drawn_from(random, pool, 60)};
  };
  check_both_ways(twice(Type::int64), twice(Type::uint64));
}

TEST_CASE("join finds other keys equal where a sort does", "[join]") {
  std::mt19937_64 random(5);
  for (const Type type : {Type::float32, Type::float64, Type::boolean, Type::date, Type::timestamp}) {
    const PlainColumn pool = draw_numbers(random, type, 100, 5);
    check_both_ways({pool}, {drawn_from(random, pool, 150)});
    check_both_ways({drawn_from(random, pool, 9, 4)}, {drawn_from(random, pool, 150, 4)});
  }
}

TEST_CASE("A key without any value may have any type, and matches nothing", "[join]") {
  const PlainColumn words{"words", Type::string, {"", "a"}};
  const PlainTable kinds{words, as_fixed(words, 2), integers({0, 1}), plain_numbers("real", Type::float32, {0, 1})};
  for (const PlainColumn& some : kinds) {
    for (const PlainColumn& other : kinds) {
      check_both_ways({some}, {taken(other, {})});
      check_both_ways({some}, {taken(other, {-1, -1, -1})});
    }
  }
}

TEST_CASE("join takes one key that many rows share", "[join]") {
  std::mt19937_64 random(6);
  for (const PlainColumn& pool : {spaced(3000, 0, 1), spaced(3000, 0, scattering),
                                  renamed(draw_strings(random, Texts::near_words, 3000), "text")}) {
    const auto with_hot_rows = [&](Index others, Index hot) {
      std::vector<Index> rows = draw_rows(random, others, pool.size());
      rows.resize(others + hot, 17);
      std::shuffle(rows.begin(), rows.end(), random);
      return PlainTable{taken(pool, rows)};
    };
    check_both_ways(with_hot_rows(100, 2), with_hot_rows(500, 40'000));
    check_both_ways(with_hot_rows(300, 300), with_hot_rows(500, 400));
  }
}

TEST_CASE("join takes strings of any length", "[join]") {
  std::mt19937_64 random(7);
  for (const PlainColumn& sample : string_samples()) {
    // So that the result is not long, the other side has few of the strings that a long sample repeats.
    const bool is_words = sample.name.starts_with("words");
    PlainColumn other = drawn_from(random, sample, is_words || sample.size() <= 1500 ? sample.size() / 4 + 3 : 6, 8);
    if (is_words) std::erase_if(other.values, [](const PlainValue& value) { return value && value->size() < 3; });
    other.values.emplace_back("absent");
    check_pairs({sample}, {other});
    if (sample.size() < 100'000) check_pairs({other}, {sample});
  }
}

TEST_CASE("join compares strings by their bytes, whatever their widths", "[join]") {
  std::mt19937_64 random(8);
  // A string of variable width may end in NUL, and then equals none of fixed width.
  for (const Texts kind : {Texts::empty, Texts::binary, Texts::near_words, Texts::staircase}) {
    const PlainColumn first = draw_strings(random, kind, 130);
    const PlainColumn second = with_nulls(random, draw_strings(random, kind, 200));
    check_both_ways({first}, {second});
    check_both_ways({as_fixed(first)}, {second});
    check_both_ways({first}, {as_fixed(second, 3)});
    check_both_ways({as_fixed(first, 16)}, {as_fixed(second)});
    check_both_ways({as_fixed(first)}, {as_fixed(drawn_from(random, first, 200))});
    check_both_ways({as_fixed(taken(first, {}))}, {second});
  }
  check_both_ways({{"narrow", Type::fixed_string, {"ab", "a", ""}, 2}},
                  {{"wide", Type::fixed_string, {"abc", "ab", std::string("a\0c", 3), ""}, 3}});
}

TEST_CASE("join keeps apart strings whose hashes are equal", "[join]") {
  std::mt19937_64 random(9);
  const PlainColumn pool = colliding_strings(400);
  const PlainColumn unique = dealt_from(random, pool, 250);
  const PlainColumn repeated = drawn_from(random, pool, 600);
  check_both_ways({unique}, {repeated});
  check_both_ways({as_fixed(drawn_from(random, pool, 300))}, {as_fixed(repeated)});
}

TEST_CASE("join matches rows only if all their keys match", "[join]") {
  std::mt19937_64 random(10);
  const PlainTable first = draw_table(random, 400);
  const PlainTable second = draw_table(random, 900);
  for (std::size_t c = 0; c < first.size(); ++c) {
    PlainTable left{first[c]};
    PlainTable right{second[c]};
    for (std::size_t k = 0; k <= c % 2; ++k) {
      const std::size_t other = random() % first.size();
      left.push_back(first[other]);
      right.push_back(second[other]);
    }
    if (c % 3 == 0) left.swap(right);
    check_pairs(left, right);
  }
  check_both_ways(first, taken(first, draw_rows(random, 700, 400)));

  // Neither the keys' order nor the border between them may be lost.
  const PlainColumn heads{"heads", Type::string, {"ab", "a", "", "abc", "c"}};
  const PlainColumn tails{"tails", Type::string, {"c", "bc", "abc", "", "ab"}};
  check_pairs({heads, tails}, {heads, tails});
  check_pairs({heads, tails}, {as_fixed(tails), as_fixed(heads, 2)});

  const auto many = [&](Index rows, Type type) {
    return PlainTable{plain_numbers("id", type, draw_rows(random, rows, 100)),
                      with_nulls(random, draw_strings(random, Texts::binary, rows), 30),
                      integers(draw_rows(random, rows, 20))};
  };
  check_both_ways(many(20'000, Type::uint8), many(35'000, Type::int32));
}

TEST_CASE("A join of tables gathers columns of every type, with nulls for missing rows", "[join]") {
  std::mt19937_64 random(11);
  for (const auto& [left_rows, right_rows] : {std::pair(0, 0), {0, 9}, {9, 0}, {30, 70}, {130, 20}}) {
    const PlainTable left = draw_table(random, left_rows);
    PlainTable right = draw_table(random, right_rows);
    for (PlainColumn& column : right) column.name = "other " + column.name;
    for (const auto& keys : std::vector<std::vector<int>>{{3}, {29}, {28, 17}}) check_tables(left, right, keys);
  }
  const PlainColumn names = draw_strings(random, Texts::words, 9000);
  check_tables({drawn_from(random, names, 20'000, 40), draw_strings(random, Texts::runs_of_empty, 20'000)},
               {renamed(as_fixed(dealt_from(random, names, 2000)), "name"), draw_strings(random, Texts::binary, 2000)},
               {0});
}

TEST_CASE("A join of tables repeats right rows that share their keys", "[join]") {
  std::mt19937_64 random(12);
  const PlainColumn left_keys = spaced(300, 0, 1);
  const PlainColumn right_keys = spaced(200, 150, 1);
  for (const auto& [left_rows, right_rows] : {std::pair(16'000, 2000), {2000, 16'000}}) {
    const PlainColumn texts = with_nulls(random, draw_strings(random, Texts::words, right_rows));
    check_tables({drawn_from(random, left_keys, left_rows, 40)},
                 {renamed(drawn_from(random, right_keys, right_rows, 40), "other"), texts,
                  draw_numbers(random, Type::int16, right_rows, 1000)},
                 {0});
  }
}

TEST_CASE("A join of tables leaves out the right keys unless full, and renames clashes", "[join]") {
  on_every_backend([](Context& context) {
    const Table left = read_text(context, "id,x,x_right\n1,a,5\n2,b,6\n");
    const Table right = read_text(context, "x,id,y\nb,2,7\nc,3,8\n");
    const auto lines = [&](const std::vector<JoinKey>& on, Join how) {
      return describe(context, join(context, left, right, on, {.how = how}));
    };
    const std::string names = "id:int64 x:string x_right:int64";
    CHECK(lines({"id"}, Join::inner) == Lines{names + " x_right_right:string y:int64", "2|b|6|b|7"});
    CHECK(lines({"id", "x"}, Join::left) == Lines{names + " y:int64", "1|a|5|~", "2|b|6|7"});
    CHECK(lines({"id"}, Join::full) ==
          Lines{names + " x_right_right:string id_right:int64 y:int64", "1|a|5|~|~|~", "2|b|6|b|2|7", "~|~|~|c|3|8"});
    CHECK(lines({{"x_right", "y"}}, Join::inner) == Lines{names + " x_right_right:string id_right:int64"});
    CHECK(lines({"ID"}, Join::inner) == lines({"id"}, Join::inner));
    CHECK(describe(context, join(context, read_text(context, "id,x\n1,a\n"), left, {"id"})) ==
          Lines{"id:int64 x:string x_right_right:string x_right:int64", "1|a|a|5"});
    CHECK(lines({"x"}, Join::semi) == Lines{names, "2|b|6"});
    CHECK(lines({"x"}, Join::anti) == Lines{names, "1|a|5"});
    CHECK(describe(context, join(context, left, left, {"id"})).front() ==
          names + " x_right_right:string x_right_right_right:int64");
  });
}

TEST_CASE("join names keys that are missing, or differ in type, number or length", "[join]") {
  on_every_backend([](Context& context) {
    const auto check = [&](const PlainTable& left, const PlainTable& right, Lines parts) {
      parts.emplace_back("trommel::join");
      check_error([&] { return join(context, placed_keys(context, left), placed_keys(context, right)); }, parts);
    };
    const auto one = [](Type type) { return plain_numbers("key", type, {1}); };
    const PlainColumn word{"word", Type::string, {"1"}};
    const PlainColumn number = one(Type::int64);
    check({number}, {word}, {"int64", "string"});
    check({number, as_fixed(word)}, {number, one(Type::int8)}, {"int8"});
    check({number}, {one(Type::float64)}, {"int64", "double"});
    check({one(Type::float32)}, {one(Type::float64)}, {"float", "double"});
    check({one(Type::date)}, {one(Type::int32)}, {"date", "int32"});
    check({one(Type::uint8)}, {one(Type::boolean)}, {"uint8", "bool"});
    check({}, {}, {});
    check({number, number}, {number}, {"2", "1"});
    check({number, integers({1, 2, 3})}, {number, number}, {"3"});
    check({number, number}, {integers({1, 2, 3}), number}, {"3"});

    const Table table = placed(context, PlainTable{word, number});
    check_error([&] { return join(context, table, table, {{"key", "lock"}}); }, {"lock"});
    check_error([&] { return join(context, table, table, {{"key", "word"}}); }, {"key", "word", "int64", "string"});
    check_error([&] { return join(context, table, table, {}); }, {"trommel::join"});
  });
}

TEST_CASE("join refuses a result that no memory holds, and states its size", "[join]") {
  on_every_backend([](Context& context) {
    const Column same_keys = column_of(context, std::vector<int>(1 << 20, 7));
    for (const Join how : {Join::inner, Join::full}) {
      check_error([&] { return join(context, {same_keys}, {same_keys}, {.how = how}); },
                  {"trommel::join", "1099511627776"});
    }
    const Table table({same_keys});
    check_error([&] { return join(context, table, table, {"values"}); }, {"trommel::join", "1099511627776"});
    CHECK(join(context, {same_keys}, {same_keys}, {.how = Join::semi}).left.size == 1 << 20);
  });
}

TEST_CASE("join refuses a result of more than max_bytes", "[join]") {
  const PlainColumn keys = integers(std::vector<Index>(111, 7));
  const PlainColumn texts{"text", Type::string, std::vector<PlainValue>(111, std::string(1000, 'x'))};
  on_every_backend([&](Context& context) {
    constexpr Index pairs = 12'321;
    const Column column = placed(context, keys);
    CHECK(join(context, {column}, {column}, {.max_bytes = 8 * pairs}).left.size == pairs);
    check_error([&] { return join(context, {column}, {column}, {.max_bytes = 8 * pairs - 1}); }, {"12321"});
    check_error([&] { return join(context, {column}, {column}, {.how = Join::semi, .max_bytes = 100}); }, {"111"});
    CHECK(join(context, {column}, {column}, {.how = Join::anti, .max_bytes = 0}).left.size == 0);

    // The bytes of a table's strings count too.
    const Table left({column});
    const Table right({column, placed(context, texts)});
    check_error([&] { return join(context, left, right, {"key"}, {.max_bytes = 1000 * pairs}); }, {"trommel::join"});
    CHECK(join(context, left, right, {"key"}, {.max_bytes = 1100 * pairs}).rows() == pairs);
  });
}

TEST_CASE("OpenFlights' routes join their airports, to the same bytes on every back end", "[join][public]") {
  const auto routes_file = public_file("csv/openflights/routes.dat");
  const auto airports_file = public_file("csv/openflights/airports.dat");
  const Folder folder;
  std::string first;
  on_every_backend([&](Context& context) {
    const Table routes = read_csv(context, routes_file, {.header = false});
    const Table airports = read_csv(context, airports_file, {.header = false});
    const Table joined = join(context, routes, airports, {{"c3", "c0"}});
    CHECK(joined.rows() == 67'180);
    CHECK(joined.columns().size() == 9 + 13);
    CHECK(to_host(context, joined, 1)["c1_right"].text(0) == "Sochi International Airport");
    write_csv(context, joined, folder / "joined.csv");
    const std::string written = content_of(folder / "joined.csv");
    if (first.empty()) first = written;
    CHECK((written == first));
  });
}

}  // namespace trommel::test
