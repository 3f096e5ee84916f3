#include "support/serial_rows.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

void check_gather(Context& context, Type type, const std::vector<Index>& indices, Index from_rows,
                  const std::vector<Shape>& shapes = usual_shapes()) {
  CAPTURE(name_of(type), indices.size(), from_rows);
  const Cargo cargo(context, shapes, from_rows, std::ssize(indices) + 2);
  gather(context, Numbers(context, type, indices, 1), cargo.from(), cargo.to());
  REQUIRE(cargo.was_copied(indices));
}

}  // namespace

TEST_CASE("gather copies the rows named, and zeros for -1", "[rows]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : row_sizes()) {
      check_gather(context, Type::int32, random_integers<Index>(random, size, -1, 499), 500);
      check_gather(context, Type::int64, random_integers<Index>(random, size, -1, size), size + 1);
    }
  });
}

TEST_CASE("gather takes unsigned indices", "[rows]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (const Type type : {Type::uint32, Type::uint64}) {
      check_gather(context, type, random_integers<Index>(random, 5000, 0, 69'999), 70'000);
    }
  });
}

TEST_CASE("gather makes rows of zeros from no rows at all", "[rows]") {
  on_every_backend([](Context& context) { check_gather(context, Type::int32, std::vector<Index>(100, -1), 0); });
}

TEST_CASE("gather fills unaligned outputs too large for a cache", "[rows]") {
  std::mt19937_64 random(3);
  const auto indices = random_integers<Index>(random, 700'001, -1, 999);
  on_every_backend([&](Context& context) {
    check_gather(context, Type::int32, indices, 1000, {{8, 0, 8}, {4, 4, 12}, {1, 0, 3}, {16, 0, 8}, {23, 1, 2}});
  });
}

TEST_CASE("gather names the first index out of range", "[rows]") {
  on_every_backend([](Context& context) {
    const Cargo cargo(context, usual_shapes(), 3, many_tiles);
    const auto check = [&](Type type, const std::vector<Index>& indices, const std::string& offender) {
      check_error([&] { gather(context, Numbers(context, type, indices), cargo.from(), cargo.to()); },
                  {"trommel::gather", offender, "3 rows"});
    };
    check(Type::int32, {0, 3, -2}, "indices[1] is 3");
    check(Type::int32, {0, -1, -2}, "indices[2] is -2");
    check(Type::uint32, {-1}, "indices[0] is 4294967295");
    check(Type::uint64, {-1}, "indices[0] is 18446744073709551615");
    check(Type::int64, {Index{1} << 32}, "indices[0] is 4294967296");

    std::vector<Index> indices(many_tiles, 1 << 30);
    std::fill_n(indices.begin(), 123'456, 2);
    check(Type::int32, indices, "indices[123456] is 1073741824");
    CHECK(cargo.was_copied(Sources(many_tiles, unspecified)));
  });
}

}  // namespace trommel::test
