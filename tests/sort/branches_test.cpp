// Each way through the GPU's sort, with as few rows as reach it. Slow checkers can afford `trommel_tests [branches]`.
#include "sort/trials.hpp"

namespace trommel::test {
namespace {

constexpr Index within_a_tile = 1000;
constexpr Index over_a_tile = 9001;

void check_distributions(const std::vector<std::string>& names, Index size) {
  for (const std::string& name : names) {
    check_all({draw(name, Type::uint64, size)}, {with_column(4)});
    check_all({draw(name, Type::int32, size)}, {keys_alone()});
  }
}

}  // namespace

TEST_CASE("A tile of evenly spread keys", "[sort][branches]") { check_distributions({"uniform"}, within_a_tile); }

TEST_CASE("A tile of crowded keys", "[sort][branches]") {
  check_distributions({"close, with outliers", "few distinct", "few low bits"}, within_a_tile);
}

TEST_CASE("Keys that need no moving", "[sort][branches]") {
  check_distributions({"all equal", "sorted"}, over_a_tile);
  check_all({draw("all equal", Type::uint32, within_a_tile), draw("all equal", Type::uint32, over_a_tile)},
            {as_order(Type::int32)});
}

TEST_CASE("Keys that are partitioned once", "[sort][branches]") {
  check_distributions({"uniform", "few high bits"}, over_a_tile);
  check_all({draw("extremes", Type::float32, over_a_tile), draw("uniform", Type::uint8, over_a_tile)},
            {as_order(Type::int64)});
}

TEST_CASE("Keys that are partitioned again", "[sort][branches]") {
  check_distributions({"close, with outliers", "all equal but one", "one bit set"}, 2 * over_a_tile);
}

TEST_CASE("Segments that share a tile, fill one and exceed one", "[sort][branches]") {
  std::vector<Index> lengths(100, 16);
  lengths.insert(lengths.end(), {0, 0, 1, 100, within_a_tile, over_a_tile, 3});
  const auto offsets = offsets_of(lengths);
  for (const char* name : {"uniform", "close, with outliers"}) {
    check_all({Trial(draw(name, Type::uint32, offsets.back() + 10), {}, offsets, Type::int32)}, {with_column(4)});
  }
  const auto short_ones = offsets_of({30, 0, 7}, 20);
  for (const Type type : {Type::uint32, Type::uint64}) {
    check_all({Trial(draw("AND of six", type, short_ones.back()), {}, short_ones, Type::int64)}, {keys_alone()});
  }
}

}  // namespace trommel::test
