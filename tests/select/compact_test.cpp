#include "support/support.hpp"

namespace trommel::test {
namespace {

template <class Flag>
void check_compact(Context& context, Index size, int percent_kept) {
  std::mt19937_64 random(size);
  const auto values = random_integers<Index>(random, size, 0, Index{1} << 60);
  std::vector<Flag> mask;
  std::vector<Index> expected;
  for (const Index value : values) {
    // Only the top bit, so that reading a narrower word would miss it.
    mask.push_back(value % 100 < percent_kept ? std::numeric_limits<Flag>::min() : 0);
    if (mask.back() != 0) expected.push_back(value);
  }
  const Column to = make_column(context, "", Type::int64, std::ssize(expected));
  REQUIRE(compact(context, column_of(context, mask), {column_of(context, values)}, {to}) == std::ssize(expected));
  REQUIRE(values_of<Index>(context, to) == expected);
}

}  // namespace

TEST_CASE("compact keeps the masked rows in order", "[select]") {
  on_every_backend([](Context& context) {
    for (const Index size : boundary_sizes()) {
      CAPTURE(size);
      check_compact<std::int8_t>(context, size, 50);
      check_compact<std::int16_t>(context, size, 0);
      check_compact<std::int32_t>(context, size, 100);
      check_compact<std::int64_t>(context, size, 5);
    }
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

TEST_CASE("compact names what is wrong with its arguments", "[select]") {
  on_every_backend([](Context& context) {
    const Column from = column_of<int>(context, {5, 6, 7});
    const Column to = column_of<int>(context, {9});
    check_error([&] { compact(context, from, {from}, {to}); }, {"trommel::compact", "to[0] has 1 row", "needs 3"});
    CHECK(values_of<int>(context, to) == std::vector{9});
    check_error([&] { compact(context, column_of<int>(context, {1}), {from}, {to}); }, {"mask has 1 row"});
    check_error([&] { compact(context, column_of<float>(context, {1}), {}, {}); }, {"not float"});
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
