#include "support/support.hpp"

namespace trommel::test {
namespace {

template <class T, class Position>
std::vector<T> gathered(const std::vector<T>& values, const std::vector<Position>& indices) {
  std::vector<T> result;
  result.reserve(indices.size());
  for (const Position index : indices) result.push_back(index < 0 ? 0 : values[index]);
  return result;
}

template <class Position>
void check_gather(Context& context, Index size) {
  std::mt19937_64 random(size);
  const auto indices = random_integers<Position>(random, size, -1, 499);
  const auto shorts = random_integers<std::int16_t>(random, 500, -30000, 30000);
  const auto ints = random_integers(random, 500, 1, 1 << 30);
  const auto longs = random_integers<Index>(random, 500, 1, Index{1} << 62);
  const std::vector to{make_column(context, "", Type::int16, size), make_column(context, "", Type::int32, size),
                       make_column(context, "", Type::int64, size)};
  gather(context, column_of(context, indices),
         {column_of(context, shorts), column_of(context, ints), column_of(context, longs)}, {to[0], to[1], to[2]});
  REQUIRE(values_of<std::int16_t>(context, to[0]) == gathered(shorts, indices));
  REQUIRE(values_of<int>(context, to[1]) == gathered(ints, indices));
  REQUIRE(values_of<Index>(context, to[2]) == gathered(longs, indices));
}

}  // namespace

TEST_CASE("gather moves columns of any width, and zeros for -1", "[rows]") {
  on_every_backend([](Context& context) {
    for (const Index size : boundary_sizes()) {
      CAPTURE(size);
      check_gather<int>(context, size);
      check_gather<Index>(context, size);
    }
  });
}

TEST_CASE("gather names what is wrong with its arguments", "[rows]") {
  on_every_backend([](Context& context) {
    const Column from = column_of<int>(context, {5, 6, 7});
    const Column to = make_column(context, "", Type::int32, 3);
    const Column indices = column_of<int>(context, {0, 1, 2});
    check_error([&] { gather(context, column_of<int>(context, {0, 3, -2}), {from}, {to}); },
                {"trommel::gather", "indices[1] is 3", "3 rows"});
    check_error([&] { gather(context, column_of<unsigned>(context, {~0U}), {from}, {to}); }, {"is 4294967295"});
    check_error([&] { gather(context, column_of<int>(context, {0, 0, 0, 0}), {from}, {to}); }, {"to[0]", "needs 4"});
    check_error([&] { gather(context, indices, {from}, {from}); }, {"to[0] overlaps from[0]"});
    check_error([&] { gather(context, indices, {from, from}, {to, to}); }, {"to[1] overlaps to[0]"});
    check_error([&] { gather(context, indices, {from}, {make_column(context, "", Type::float32, 3)}); }, {"float"});
    check_error([&] { gather(context, indices, {from}, {}); }, {"from has 1 column"});
  });
}

}  // namespace trommel::test
