// What only the kernels can find: each is reported now or later, and nothing moves.
#include "sort/drawn_keys.hpp"
#include "support/cargo.hpp"

namespace trommel::test {
namespace {

constexpr Index rows = 50'000;

/// `call` must fail with the parts of `now` at once, or with those of `later` in the context's check.
void check_fault(Context& context, const std::function<void(Check)>& call, const std::vector<std::string>& now,
                 const std::vector<std::string>& later) {
  check_error([&] { call(Check::now); }, now);
  CHECK_NOTHROW(call(Check::later));
  check_error([&] { context.check(); }, later);
  CHECK_NOTHROW(context.check());
}

/// A column that rides with the keys, and a list that follows them.
std::vector<std::vector<Shape>> column_lists() { return {{{4}}, {{8}, {3}}}; }

std::vector<Index> falling_cells(Index size) {
  std::vector<Index> cells(size);
  for (Index row = 0; row < size; ++row) cells[row] = 99 - row % 100;
  return cells;
}

}  // namespace

TEST_CASE("bin_by names the first cell out of range, and moves nothing", "[sort]") {
  on_every_backend([](Context& context) {
    const auto check = [&](Type type, Index wrong, const std::string& shown, Index size, Index culprit) {
      CAPTURE(name_of(type), size);
      auto values = falling_cells(size);
      values[culprit] = values.back() = wrong;
      const Numbers cells(context, type, values);
      const Bytes before = cells.bytes();
      const std::string place = "trommel::bin_by: cells[" + std::to_string(culprit) + "] is ";
      for (const auto& shapes : column_lists()) {
        const Cargo cargo(context, shapes, 0, size);
        const Numbers offsets = blank(context, Type::int32, 101);
        check_fault(context, [&](Check when) { bin_by(context, cells, 100, cargo.to(), offsets, {.check = when}); },
                    {place + shown + ", but cell_count is 100"}, {place + "out of range"});
        CHECK(same(cells.bytes(), before));
        CHECK(cargo.is_intact());
        CHECK(same(offsets.values(), std::vector<Index>(101)));
      }
    };
    check(Type::int32, 100, "100", rows, 23'456);
    check(Type::int32, -1, "-1", 10, 0);
    check(Type::int8, -128, "-128", rows + 3, rows + 2);
    check(Type::uint16, 256, "256", 1000, 7);
    check(Type::int64, Index{1} << 32, "4294967296", rows, 8);
    check(Type::uint64, -1, "18446744073709551615", 1, 0);
  });
}

TEST_CASE("No cell is in range of none, and no negative one of many", "[sort]") {
  on_every_backend([](Context& context) {
    check_error([&] { bin_by(context, Numbers(context, Type::int32, {0}), 0, {}); }, {"cells[0] is 0", "count is 0"});
    check_error([&] { bin_by(context, Numbers(context, Type::int8, {5, -1}), 1000, {}); }, {"cells[1] is -1"});
    CHECK(values_of<Index>(context, bin_by(context, blank(context, Type::int32, 0), 0, {})) == std::vector<Index>{0});
  });
}

TEST_CASE("segmented_sort names the first offset out of order, and moves nothing", "[sort]") {
  on_every_backend([](Context& context) {
    const auto check = [&](Type type, const std::vector<Index>& values, Index culprit, const std::string& shown,
                           Index size = rows) {
      CAPTURE(name_of(type), size);
      const Numbers offsets(context, type, values);
      const Numbers keys(context, Type::int32, falling_cells(size));
      const std::string place = "trommel::segmented_sort: offsets[" + std::to_string(culprit) + "] is ";
      for (const auto& shapes : column_lists()) {
        const Cargo cargo(context, shapes, 0, size);
        check_fault(context, [&](Check when) { segmented_sort(context, offsets, keys, cargo.to(), {.check = when}); },
                    {place + shown + ',', "start at 0 and never fall", "keys has " + std::to_string(size)},
                    {place + "out of range"});
        CHECK(same(keys.values(), falling_cells(size)));
        CHECK(cargo.is_intact());
      }
    };
    check(Type::int32, {1, 10}, 0, "1");
    check(Type::int64, {5}, 0, "5");
    check(Type::int32, {0, 100, 20'000, 19'999, 10, rows}, 3, "19999");
    check(Type::int32, {0, -1, 10}, 1, "-1");
    check(Type::uint32, {0, 10, rows + 1}, 2, "50001");
    check(Type::int64, {0, Index{1} << 32, 10}, 1, "4294967296", 10);
    check(Type::uint64, {0, 10, -1}, 2, "18446744073709551615");
    check(Type::int32, {0, 1}, 1, "1", 0);
    auto many = ascending(rows + 1);
    many[34'567] = many[45'678] = 3;
    check(Type::int32, many, 34'567, "3");
  });
}

TEST_CASE("Sorts refuse a `size` out of range, and move nothing", "[sort]") {
  on_every_backend([](Context& context) {
    for (const Index length : {Index{100}, rows}) {
      for (const Index wrong : {Index{-1}, length + 1}) {
        CAPTURE(length, wrong);
        const Numbers keys(context, Type::int32, falling_cells(length));
        const Numbers order = blank(context, Type::int32, length);
        const Cargo cargo(context, {{8}, {3}}, 0, length);
        const Numbers size = counter(context, wrong);
        const auto check = [&](const std::string& name, const std::function<void(const SortOptions&)>& call) {
          const std::string fault =
              "trommel::" + name + ": size is " + (wrong < 0 ? "negative" : std::to_string(wrong));
          check_fault(context, [&](Check when) { call({.size = size, .check = when}); }, {fault}, {fault});
        };
        check("sort", [&](const SortOptions& options) { sort(context, keys, options); });
        check("sort_by_key", [&](const SortOptions& options) { sort_by_key(context, keys, cargo.to(), options); });
        check("argsort", [&](const SortOptions& options) { argsort(context, keys, order, options); });
        check("bin_by", [&](const SortOptions& options) {
          bin_by(context, keys, 100, cargo.to(), {options.size, options.check});
        });
        CHECK(same(keys.values(), falling_cells(length)));
        CHECK(same(order.values(), padded({}, length)));
        CHECK(cargo.is_intact());
      }
    }
  });
}

TEST_CASE("argsort needs room only for `size` rows", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, {9, 8, 7, 6});
    const Numbers order = blank(context, Type::int32, 2);
    argsort(context, keys, order, {.size = counter(context, 2)});
    CHECK(order.values() == std::vector<Index>{1, 0});
    check_error([&] { argsort(context, keys, order, {.size = counter(context, 3)}); }, {"order has 2 rows", "needs 3"});
  });
}

}  // namespace trommel::test
