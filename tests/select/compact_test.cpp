#include "support/serial_rows.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

void check_compact(Context& context, Type type, const std::vector<Index>& mask, Index spare_rows,
                   const std::vector<Shape>& shapes = usual_shapes()) {
  CAPTURE(name_of(type), mask.size(), spare_rows);
  const Sources kept = serial_compact(mask);
  const Cargo cargo(context, shapes, std::ssize(mask), std::ssize(kept) + spare_rows);
  REQUIRE(compact(context, Numbers(context, type, mask, spare_rows), cargo.from(), cargo.to()) == std::ssize(kept));
  REQUIRE(cargo.was_copied(kept));
}

}  // namespace

TEST_CASE("compact keeps the masked rows in order", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const int percent : {0, 5, 50, 99, 100}) {
      CAPTURE(percent);
      for (const Index size : row_sizes()) {
        check_compact(context, Type::boolean, random_mask(random, size, percent), size % 2 * 3);
      }
    }
  });
}

TEST_CASE("compact heeds every bit of a mask of any integer type", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (const Type type : integer_types) {
      for (const Index size : {1, 63, 4096, 20'001}) {
        auto mask = random_mask(random, size, 50);
        for (Index& flag : mask) flag <<= random() % (Index{8} * width_of(type));
        for (const Index spare_rows : {0, 1}) check_compact(context, type, mask, spare_rows, {{8}});
      }
    }
  });
}

TEST_CASE("compact crosses long stretches that are all kept or all dropped", "[select]") {
  std::vector<Index> mask(many_tiles);
  std::fill(mask.begin() + 4095, mask.begin() + 40'000, 1);
  mask[200'000] = mask.back() = 1;
  on_every_backend([&](Context& context) { check_compact(context, Type::uint8, mask, 0); });
}

TEST_CASE("compact fills unaligned outputs too large for a cache", "[select]") {
  std::mt19937_64 random(3);
  const auto long_mask = random_mask(random, very_many_tiles, 99);
  const auto short_mask = random_mask(random, 1'500'000, 70);
  on_every_backend([&](Context& context) {
    check_compact(context, Type::boolean, long_mask, 1, {{4, 4, 12}});
    check_compact(context, Type::boolean, short_mask, 1, {{8, 0, 8}, {16, 8, 8}, {1, 0, 3}, {2, 0, 2}, {7, 1, 2}});
  });
}

TEST_CASE("compact counts without columns, and takes its mask as one", "[select]") {
  on_every_backend([](Context& context) {
    const Numbers values(context, Type::int32, {4, 0, -1, 0, 9});
    const Numbers kept = blank(context, Type::int32, 4);
    CHECK(compact(context, values, {}, {}) == 3);
    CHECK(compact(context, values, {values}, {kept}) == 3);
    CHECK(kept.values() == padded({4, -1, 9}, 4));
  });
}

TEST_CASE("compact takes Views, of structs too", "[select]") {
  const Kokkos::DefaultExecutionSpace exec;
  using Triple = Kokkos::Array<float, 3>;
  const Kokkos::View<bool*> alive("alive", 3);
  const Kokkos::View<Triple*> from("from", 3);
  const Kokkos::View<Triple*> to("to", 3);
  Kokkos::deep_copy(Kokkos::subview(alive, 2), true);
  Kokkos::deep_copy(Kokkos::subview(from, 2), Triple{1, 2, 3});
  CHECK(compact(exec, alive, {from}, {to}) == 1);
  CHECK(Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), to)(0)[2] == 3);
}

TEST_CASE("compact states the length that a short output needs, and stays within it", "[select]") {
  on_every_backend([](Context& context) {
    const Numbers from(context, Type::int32, {5, 6, 7});
    const Numbers roomy = blank(context, Type::int32, 3);
    const Numbers to = blank(context, Type::int32, 1);
    check_error([&] { compact(context, from, {from, from}, {roomy, to}); },
                {"trommel::compact", "to[1] has 1 row", "needs 3"});
    CHECK(to.values() == padded({}, 1));

    const Cargo cargo(context, usual_shapes(), 50'000, 20'000);
    const Numbers all(context, Type::boolean, std::vector<Index>(50'000, 1));
    check_error([&] { compact(context, all, cargo.from(), cargo.to()); }, {"to[0] has 20000 rows", "needs 50000"});
    CHECK(cargo.was_copied(Sources(20'000, unspecified)));
  });
}

TEST_CASE("drop_nulls keeps the rows without a null", "[select]") {
  on_every_backend([](Context& context) {
    const Table table = drop_nulls(context, read_text(context, "a,b\n1,0.5\n,2\n3,NA\n4,5\n"));
    CHECK(describe(context, table) == std::vector<std::string>{"a:int64 b:double", "1|0.5", "4|5"});
    CHECK(drop_nulls(context, table)["a"].values == table["a"].values);
  });
}

}  // namespace trommel::test
