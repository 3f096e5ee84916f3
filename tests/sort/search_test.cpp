#include "sort/serial_sort.hpp"

namespace trommel::test {
namespace {

/// Some of the keys, their neighbours in bits, the extreme values and any others.
Keys queries_for(const Keys& keys, Index count) {
  Keys queries = draw("uniform", keys.type, count);
  const Keys extremes = draw("extremes", keys.type, count);
  for (Index q = 0; q + 2 < count; q += 4) {
    queries.words[q] = extremes.words[q];
    if (keys.size() == 0) continue;
    queries.words[q + 1] = keys.words[q * 7919 % keys.size()];
    queries.words[q + 2] = queries.words[q + 1] ^ 1;
  }
  return queries;
}

void check_searches(const Keys& keys, const Keys& queries, bool descending, Type position_type) {
  CAPTURE(keys.name, name_of(keys.type), keys.size(), queries.size(), descending, name_of(position_type));
  const Keys sorted = serially_sorted(keys, descending);
  const Bounds expected = serial_bounds(sorted, queries, descending);
  const Index room = queries.size() + keys.size() % 2;
  on_every_backend([&](Context& context) {
    const Guarded placed_keys = sorted.placed(context, keys.size() % 3);
    const Guarded placed_queries = queries.placed(context, 1);
    const Numbers lower = blank(context, position_type, room);
    const Numbers upper = blank(context, position_type, room, 1);
    lower_bound(context, placed_keys, placed_queries, lower, {.descending = descending});
    upper_bound(context, placed_keys, placed_queries, upper, {.descending = descending});
    REQUIRE(same(lower.values(), padded(expected.lower, room)));
    REQUIRE(same(upper.values(), padded(expected.upper, room)));
    REQUIRE(same(placed_keys.bytes(), sorted.bytes()));
    REQUIRE(same(placed_queries.bytes(), queries.bytes()));
  });
}

}  // namespace

TEST_CASE("Searches take keys of every type and their extreme values, in both directions", "[sort]") {
  for (const Type type : key_types) {
    for (const char* distribution : {"uniform", "extremes"}) {
      const Keys keys = draw(distribution, type, 1001);
      check_searches(keys, queries_for(keys, 2000), false, Type::int32);
      check_searches(keys, queries_for(keys, 2000), true, Type::int64);
    }
  }
}

TEST_CASE("Searches take any number of keys and of queries", "[sort]") {
  for (const Index size : {0, 1, 2, 3, 255, 256, 257, 20'011}) {
    const Keys keys = draw("hashed Zipf", Type::int32, size);
    for (const Index count : {0, 1, 33, 5000}) {
      check_searches(keys, queries_for(keys, count), false, index_types.at((size + count) % index_types.size()));
    }
  }
  const Keys many = draw("each 50 times", Type::uint64, 300'007);
  check_searches(many, queries_for(many, 300'001), false, Type::uint32);
}

TEST_CASE("Searches take equal keys, and queries in order", "[sort]") {
  for (const char* distribution : {"all equal", "all equal but one", "sorted", "reversed"}) {
    const Keys keys = draw(distribution, Type::float64, 20'011);
    check_searches(keys, keys, false, Type::int64);
  }
}

TEST_CASE("Searches take many queries among more keys than a cache holds", "[sort]") {
  const Keys narrow = draw("each 50 times", Type::int32, (1 << 20) + 7);
  check_searches(narrow, queries_for(narrow, 70'001), false, Type::int32);
  const Keys wide = draw("normal numbers", Type::float64, 1 << 19);
  check_searches(wide, queries_for(wide, 70'002), true, Type::int64);
  check_searches(wide, serially_sorted(queries_for(wide, 300'003), false), false, Type::uint32);
}

TEST_CASE("The keys may be their own queries", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int16, {-4, 2, 2, 2, 9});
    const Numbers positions = blank(context, Type::int32, 5);
    lower_bound(context, keys, keys, positions);
    CHECK(positions.values() == std::vector<Index>{0, 1, 1, 1, 4});
    upper_bound(context, keys, keys, positions);
    CHECK(positions.values() == std::vector<Index>{1, 4, 4, 4, 5});
  });
}

}  // namespace trommel::test
