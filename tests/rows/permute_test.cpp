#include "support/serial_rows.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

void check_permute(Context& context, Type type, const std::vector<Index>& order,
                   const std::vector<Shape>& shapes = usual_shapes()) {
  CAPTURE(name_of(type), order.size());
  const Cargo cargo(context, shapes, 0, std::ssize(order));
  permute(context, Numbers(context, type, order, 1), cargo.to());
  REQUIRE(cargo.was_rearranged(order));
}

}  // namespace

TEST_CASE("permute gathers in place", "[rows]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : row_sizes()) check_permute(context, Type::int32, random_order(random, size));
    for (const Type type : index_types) check_permute(context, type, random_order(random, 5000));
    check_permute(context, Type::int64, ascending(5000));
  });
}

TEST_CASE("permute makes zeros for -1, however often it occurs", "[rows]") {
  on_every_backend([](Context& context) { check_permute(context, Type::int32, {3, -1, 0, -1, 1}); });
}

TEST_CASE("permute takes more columns than its scratch holds at once", "[rows]") {
  std::mt19937_64 random(2);
  const auto order = random_order(random, 70'001);
  on_every_backend([&](Context& context) {
    check_permute(context, Type::int32, order, {{400}, {8}, {401, 0, 1}, {200}, {4}});
    CHECK(context.scratch_bytes() < std::ssize(order) * 1013);  // less than a copy of all
  });
}

TEST_CASE("permute leaves the columns as they were after an error", "[rows]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(3);
    const Index size = 50'000;
    const Cargo cargo(context, usual_shapes(), 0, size);
    const auto order = random_order(random, size);
    const auto check = [&](Index row, Index index, const std::string& offender) {
      auto spoilt = order;
      spoilt[row] = index;
      check_error([&] { permute(context, Numbers(context, Type::int64, spoilt), cargo.to()); },
                  {"trommel::permute", offender});
      CHECK(cargo.is_intact());
    };
    check(size - 1, size, "order[49999] is 50000");
    check(0, -2, "order[0] is -2");
    check(40'000, order[7], std::to_string(order[7]));
  });
}

}  // namespace trommel::test
