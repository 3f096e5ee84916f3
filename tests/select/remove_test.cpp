#include "support/serial_rows.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

void check_remove(Context& context, Type type, const std::vector<Index>& mask,
                  const std::vector<Shape>& shapes = {{8}, {1, 0, 1}, {7, 0, 2}}) {
  for (const bool stable : {true, false}) {
    CAPTURE(name_of(type), mask.size(), stable);
    const Cargo cargo(context, shapes, 0, std::ssize(mask));
    const Index left = remove_if(context, Numbers(context, type, mask), cargo.to(), {.stable = stable});
    REQUIRE(left == std::ranges::count(mask, 0));
    REQUIRE(cargo.was_rearranged(serial_remove(mask, stable)));
  }
}

}  // namespace

TEST_CASE("remove_if closes the gaps, in order or from the end", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const int percent : {0, 1, 50, 95, 100}) {
      CAPTURE(percent);
      for (const Index size : row_sizes()) check_remove(context, Type::boolean, random_mask(random, size, percent));
    }
  });
}

TEST_CASE("remove_if takes a mask of any integer type", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (const Type type : integer_types) {
      auto mask = random_mask(random, 5000, 30);
      for (Index& flag : mask) flag <<= random() % (Index{8} * width_of(type));
      check_remove(context, type, mask, usual_shapes());
    }
  });
}

TEST_CASE("remove_if removes a stretch at the start, in the middle or at the end", "[select]") {
  on_every_backend([](Context& context) {
    for (const Index length : {1, 20'000}) {
      for (const Index first : {Index{0}, Index{16'384}, 50'000 - length}) {
        CAPTURE(first, length);
        std::vector<Index> mask(50'000);
        std::fill_n(mask.begin() + first, length, 1);
        check_remove(context, Type::boolean, mask);
      }
    }
  });
}

TEST_CASE("remove_if takes more columns than its scratch holds at once", "[select]") {
  std::mt19937_64 random(3);
  const auto mask = random_mask(random, 70'001, 2);
  on_every_backend([&](Context& context) { check_remove(context, Type::boolean, mask, {{400}, {8}, {401}, {200}}); });
}

TEST_CASE("remove_if, unordered, fills the first gap with the first row beyond the end", "[select]") {
  on_every_backend([](Context& context) {
    const Numbers mask(context, Type::boolean, {1, 0, 1, 0, 0, 1, 0});
    const Numbers ids(context, Type::int32, ascending(7));
    CHECK(remove_if(context, mask, {ids}, {.stable = false}) == 4);
    CHECK(ids.values() == std::vector<Index>{4, 1, 6, 3, 4, 5, 6});
  });
}

TEST_CASE("remove_if takes one of the columns as its mask", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(4);
    const auto flags = random_mask(random, 50'000, 40);
    for (const bool stable : {true, false}) {
      CAPTURE(stable);
      const Numbers mask(context, Type::int32, flags);
      const Cargo cargo(context, {{8}}, 0, mask.size);
      const Index left = remove_if(context, mask, {mask, cargo.to().front()}, {.stable = stable});
      CHECK(cargo.was_rearranged(serial_remove(flags, stable)));
      const auto moved = mask.values();
      CHECK(std::count(moved.begin(), moved.begin() + left, 0) == std::ranges::count(flags, 0));
    }
  });
}

}  // namespace trommel::test
