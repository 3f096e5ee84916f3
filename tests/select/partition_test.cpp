#include "support/serial_rows.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

/// Without a type for the offsets, they are fetched to the host.
void check_partition(Context& context, Type type, const std::vector<Index>& destinations, Index ways,
                     std::optional<Type> offset_type = {}, const std::vector<Shape>& shapes = {{8}, {3, 1, 2}}) {
  CAPTURE(name_of(type), destinations.size(), ways);
  const Groups expected = serial_partition(destinations, ways);
  // Dropped rows need no room.
  const Cargo cargo(context, shapes, std::ssize(destinations), expected.offsets.back() + ways % 2);
  const Numbers placed(context, type, destinations, ways % 3);
  if (offset_type) {
    const Numbers offsets = blank(context, *offset_type, ways + 2);
    partition_by(context, placed, ways, cargo.from(), cargo.to(), offsets);
    REQUIRE(same(offsets.values(), padded(expected.offsets, ways + 2)));
  } else {
    REQUIRE(same(partition_by(context, placed, ways, cargo.from(), cargo.to()), expected.offsets));
  }
  REQUIRE(cargo.was_copied(expected.sources));
}

constexpr std::array<Index, 10> way_counts{1, 2, 64, 255, 256, 257, 1023, 1024, 1025, most_partitions};

}  // namespace

TEST_CASE("partition_by groups rows in order, and drops those bound for -1", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index ways : way_counts) {
      for (const Index size : {0, 1, 33, 4095, 4096, 4097, 16'383, 16'384, 16'385, 140'001}) {
        check_partition(context, Type::int32, random_integers<Index>(random, size, -1, ways - 1), ways);
      }
    }
    for (const Index size : row_sizes()) {
      check_partition(context, Type::int8, random_integers<Index>(random, size, -1, 26), 27, Type::int64,
                      usual_shapes());
    }
  });
}

TEST_CASE("partition_by takes destinations and offsets of every type", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (const Type type : integer_types) {
      const bool is_signed = is_signed_integer(type);
      // An unsigned type's greatest value is a destination like any other.
      const Index greatest = (Index{1} << std::min(8 * width_of(type) - is_signed, 20)) - 1;
      for (const Index ways : way_counts) {
        const Index last = std::min(greatest, ways - 1);
        auto destinations = random_integers<Index>(random, 5000, is_signed ? -1 : 0, last);
        destinations[100] = last;
        check_partition(context, type, destinations, ways, index_types.at(random() % index_types.size()));
      }
    }
  });
}

TEST_CASE("partition_by takes skewed destinations", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(3);
    const Index size = 70'001;  // more of one destination than 16 bits count
    for (const Index ways : {Index{2}, Index{256}, Index{1024}, most_partitions}) {
      for (const Index usual : {Index{-1}, Index{0}, ways - 1}) {
        CAPTURE(usual);
        std::vector<Index> destinations(size, usual);
        check_partition(context, Type::int32, destinations, ways);
        for (int stray = 0; stray < 500; ++stray) destinations[random() % size] = random() % ways;
        check_partition(context, Type::int32, destinations, ways);
      }
      auto sorted = random_integers<Index>(random, size, -1, ways - 1);
      std::ranges::sort(sorted, std::greater());
      check_partition(context, Type::int32, sorted, ways);
    }
  });
}

TEST_CASE("partition_by fills unaligned outputs too large for a cache", "[select]") {
  std::mt19937_64 random(4);
  const auto few = random_integers<Index>(random, very_many_tiles, -1, 63);
  const auto many = random_integers<Index>(random, 1'100'000, -1, 999);
  on_every_backend([&](Context& context) {
    check_partition(context, Type::int8, few, 64, Type::int32, {{4, 4, 12}});
    check_partition(context, Type::int16, many, 1000, {}, {{8, 0, 8}, {16, 8, 8}, {1, 0, 3}, {2, 0, 2}, {7, 1, 2}});
  });
}

TEST_CASE("partition_by counts without columns, and takes its destinations as one", "[select]") {
  on_every_backend([](Context& context) {
    const Numbers ranks(context, Type::int32, {2, 0, -1, 2, 0});
    const Numbers sorted = blank(context, Type::int32, 5);
    CHECK(partition_by(context, ranks, 3, {}, {}) == std::vector<Index>{0, 2, 2, 4});
    CHECK(partition_by(context, ranks, 3, {ranks}, {sorted}).back() == 4);
    CHECK(sorted.values() == padded({0, 0, 2, 2}, 5));
  });
}

TEST_CASE("partition_by names the first destination out of range", "[select]") {
  on_every_backend([](Context& context) {
    const Index size = 50'000;
    const Cargo cargo(context, {{8}}, size, size);
    const auto check = [&](Type type, Index ways, Index wrong, const std::string& shown) {
      CAPTURE(name_of(type), ways);
      std::vector<Index> destinations(size, 1);
      destinations[23'456] = destinations[23'457] = destinations.back() = wrong;
      check_error([&] { partition_by(context, Numbers(context, type, destinations), ways, cargo.from(), cargo.to()); },
                  {"trommel::partition_by", "destinations[23456] is " + shown});
      CHECK(cargo.was_copied(Sources(size, unspecified)));
    };
    for (const Index ways : {Index{2}, Index{1024}, Index{1025}, most_partitions}) {
      check(Type::int32, ways, ways, std::to_string(ways));
      check(Type::int8, ways, -2, "-2");
      check(Type::int64, ways, Index{1} << 32, "4294967296");
      check(Type::uint32, ways, -1, "4294967295");
      check(Type::uint64, ways, -1, "18446744073709551615");
    }
    check(Type::uint8, 255, 255, "255");
  });
}

TEST_CASE("partition_by states the length that a short output needs, and stays within it", "[select]") {
  on_every_backend([](Context& context) {
    std::vector<Index> destinations(50'000, 1);
    std::fill_n(destinations.begin(), 1000, -1);
    const Numbers placed(context, Type::int32, destinations);
    const Cargo cargo(context, usual_shapes(), 50'000, 20'000);
    for (const Index ways : {2, 2000}) {
      check_error([&] { partition_by(context, placed, ways, cargo.from(), cargo.to()); },
                  {"trommel::partition_by", "to[0] has 20000 rows", "needs 49000"});
      CHECK(cargo.was_copied(Sources(20'000, unspecified)));
    }
  });
}

TEST_CASE("partition_by names what is wrong with its ways and offsets", "[select]") {
  on_every_backend([](Context& context) {
    const Numbers ranks(context, Type::int32, {0, 0, 0});
    const Numbers to = blank(context, Type::int32, 3);
    for (const Index ways : {Index{-5}, Index{0}, most_partitions + 1, Index{1} << 60}) {
      check_error([&] { partition_by(context, ranks, ways, {}, {}); },
                  {"trommel::partition_by", "ways", std::to_string(ways), "65536"});
    }
    check_error([&] { partition_by(context, ranks, 3, {}, {}, to); }, {"offsets has 3 rows", "needs 4"});
    check_error([&] { partition_by(context, ranks, 2, {}, {}, blank(context, Type::int16, 3)); }, {"offsets", "int16"});
    check_error([&] { partition_by(context, ranks, 2, {}, {}, ranks); }, {"offsets", "overlaps", "destinations"});
    check_error([&] { partition_by(context, ranks, 2, {ranks}, {to}, to); }, {"offsets", "overlaps", "to[0]"});
    check_error([&] { partition_by(context, blank(context, Type::float32, 3), 2, {}, {}); }, {"destinations", "float"});
  });
}

}  // namespace trommel::test
