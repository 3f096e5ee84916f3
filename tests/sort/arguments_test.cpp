// What the calls refuse before they start.
#include "sort/drawn_keys.hpp"

namespace trommel::test {
namespace {

/// Every call that sorts keys by a range of their bits.
void check_refused_keys(Context& context, const Output& keys, const SortOptions& options,
                        const std::vector<std::string>& parts) {
  const auto check = [&](const std::string& call, const std::function<void()>& body) {
    check_error(body, parts);
    check_error(body, {"trommel::" + call + ": "});
  };
  const Numbers other = blank(context, Type::int32, keys.size);
  const Numbers offsets(context, Type::int32, {0, keys.size});
  check("sort", [&] { sort(context, keys, options); });
  check("sort_by_key", [&] { sort_by_key(context, keys, {other}, options); });
  check("argsort", [&] { argsort(context, keys, other, options); });
  check("argsort", [&] { argsort(context, keys, options); });
  check("segmented_sort",
        [&] { segmented_sort(context, offsets, keys, {}, {.first_bit = options.first_bit, .bits = options.bits}); });
  CHECK(other.values() == padded({}, keys.size));
}

/// An array that only claims its length, for a call that must refuse it unread.
Output claiming(Output array, Index size) {
  array.size = size;
  return array;
}

}  // namespace

TEST_CASE("Sorts and searches refuse keys of types that they do not order", "[sort]") {
  on_every_backend([](Context& context) {
    for (const Type type : {Type::opaque, Type::fixed_string}) {
      const Guarded keys(context, Bytes(12), 4, type);
      const std::string wanted = "must hold integers, bool, float or double, not " + std::string(name_of(type));
      if (type == Type::opaque) check_refused_keys(context, keys, {}, {"keys must hold", std::string(name_of(type))});
      check_error([&] { segmented_sort(context, Numbers(context, Type::int32, {0, 3}), keys); }, {"keys " + wanted});
      check_error([&] { lower_bound(context, keys, keys, blank(context, Type::int32, 3)); },
                  {"trommel::lower_bound", "sorted " + wanted});
    }
  });
}

TEST_CASE("Sorts refuse a range of bits that the keys do not have", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int16, {3, 2, 1});
    check_refused_keys(context, keys, {.first_bit = -1}, {"first_bit is -1", "0 to 16", "int16"});
    check_refused_keys(context, keys, {.first_bit = 17}, {"first_bit is 17"});
    check_refused_keys(context, keys, {.bits = -1}, {"bits is -1", "0 to 16"});
    check_refused_keys(context, keys, {.bits = 17}, {"bits is 17"});
    check_refused_keys(context, keys, {.first_bit = 10, .bits = 7}, {"bits is 7", "0 to 6", "from bit 10"});
    check_refused_keys(context, keys, {.first_bit = 1, .bits = std::numeric_limits<int>::max()}, {"0 to 15"});
    CHECK(keys.values() == std::vector<Index>{3, 2, 1});
    for (const Type type : {Type::float32, Type::float64, Type::boolean}) {
      const Guarded others = keys_of(type, {1, 0}).placed(context);
      check_refused_keys(context, others, {.bits = 1}, {"are for integers", std::string(name_of(type))});
      check_refused_keys(context, others, {.first_bit = 1}, {"are for integers"});
    }
  });
}

TEST_CASE("Sorts refuse columns that overlap, differ in length or lie out of reach", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, {2, 1, 0});
    const Numbers column = blank(context, Type::int64, 3);
    const Numbers offsets(context, Type::int32, {0, 3, 3, 3});
    const auto check = [&](const Output& sorted, const std::vector<Output>& columns,
                           const std::vector<std::string>& parts) {
      check_error([&] { sort_by_key(context, sorted, columns); }, parts);
      check_error([&] { bin_by(context, sorted, 3, columns, offsets); }, parts);
      check_error([&] { segmented_sort(context, offsets, sorted, columns); }, parts);
    };
    const auto out_of_reach = [&](Output array) {
      array.memory = context.memory() == Memory::host ? Memory::device : Memory::host;
      return array;
    };
    check(keys, {keys}, {"columns[0]", "overlaps"});
    check(keys, {column, column}, {"columns[1] overlaps columns[0]"});
    check(keys, {rows_of(column, 0, 2)}, {"has 3 rows", "columns[0] has 2"});
    check(keys, {column, blank(context, Type::int8, 4)}, {"columns[1] has 4 rows", "3"});
    check(keys, {out_of_reach(column)}, {"columns[0] is in", "cannot access"});
    check(out_of_reach(keys), {}, {"cannot access"});
    check_error([&] { argsort(context, out_of_reach(keys)); }, {"keys is in", "cannot access"});
    check_error([&] { upper_bound(context, keys, out_of_reach(keys), column); }, {"queries is in", "cannot access"});
    CHECK(keys.values() == std::vector<Index>{2, 1, 0});
    CHECK(column.values() == padded({}, 3));
  });
}

TEST_CASE("argsort names what is wrong with its order", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, {2, 1, 0});
    const auto check = [&](const Output& order, const std::string& fault) {
      check_error([&] { argsort(context, keys, order); }, {"trommel::argsort", fault});
    };
    check(blank(context, Type::int16, 3), "order must hold integers of 32 or 64 bits, not int16");
    check(blank(context, Type::float64, 3), "not double");
    check(blank(context, Type::int32, 2), "order has 2 rows, but needs 3");
    check(keys, "order overlaps keys");
  });
}

TEST_CASE("bin_by names what is wrong with its cells and offsets", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers cells(context, Type::int32, {1, 0, 1});
    const Numbers offsets = blank(context, Type::int32, 3);
    for (const Index count : {Index{-1}, std::numeric_limits<Index>::max()}) {
      check_error([&] { bin_by(context, cells, count, {}); },
                  {"trommel::bin_by", "cell_count is " + std::to_string(count)});
    }
    check_error([&] { bin_by(context, blank(context, Type::float32, 3), 2, {}); },
                {"cells must hold integers", "float"});
    check_error([&] { bin_by(context, cells, 3, {}, offsets); }, {"offsets has 3 rows, but needs 4"});
    check_error([&] { bin_by(context, cells, 2, {}, blank(context, Type::int16, 3)); }, {"offsets", "not int16"});
    check_error([&] { bin_by(context, cells, 2, {}, cells); }, {"offsets", "overlaps", "cells"});
    check_error([&] { bin_by(context, cells, 2, {offsets}, offsets); }, {"offsets", "overlaps", "columns[0]"});
    CHECK(cells.values() == std::vector<Index>{1, 0, 1});
  });
}

TEST_CASE("segmented_sort names what is wrong with its array of offsets", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, {0, 2});
    const auto check = [&](const Input& offsets, const std::string& fault) {
      check_error([&] { segmented_sort(context, offsets, keys); }, {"trommel::segmented_sort", fault});
    };
    check(Numbers(context, Type::int16, {0, 2}), "offsets must hold integers of 32 or 64 bits, not int16");
    check(blank(context, Type::int32, 0), "offsets has 0 rows, but needs 1");
    check(keys, "keys overlaps offsets");
  });
}

TEST_CASE("Searches name what is wrong with their queries and positions", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers sorted(context, Type::int32, {1, 2, 3});
    const Numbers queries(context, Type::int32, {2, 2});
    const Numbers positions = blank(context, Type::int64, 2);
    const auto check = [&](const Input& asked, const Output& answers, const std::string& fault) {
      check_error([&] { lower_bound(context, sorted, asked, answers); }, {"trommel::lower_bound", fault});
      check_error([&] { upper_bound(context, sorted, asked, answers); }, {"trommel::upper_bound", fault});
    };
    check(blank(context, Type::uint32, 2), positions, "queries holds uint32, but sorted holds int32");
    check(queries, blank(context, Type::int8, 2), "positions must hold integers of 32 or 64 bits, not int8");
    check(queries, rows_of(positions, 0, 1), "positions has 1 row, but needs 2");
    check(queries, queries, "positions overlaps queries");
    check(queries, sorted, "positions overlaps sorted");
    CHECK(positions.values() == padded({}, 2));
  });
}

TEST_CASE("Row numbers of 32 bits are refused where they might not fit", "[sort]") {
  on_every_backend([](Context& context) {
    const Numbers few(context, Type::uint8, {0});
    const Numbers narrow = blank(context, Type::int32, 2);
    const Output many = claiming(few, (Index{1} << 31) + 1);
    check_error([&] { argsort(context, many, narrow); }, {"order holds int32, but may have to hold 2147483648"});
    check_error([&] { bin_by(context, many, 1, {}, narrow); }, {"offsets holds int32", "2147483649"});
    check_error([&] { lower_bound(context, many, few, narrow); }, {"positions holds int32", "2147483649"});
  });
}

TEST_CASE("Sorts refuse a `size` that is no single Index, and to defer on a bare instance", "[sort]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Numbers keys(context, Type::int32, {0, 1});
  const Numbers narrow(context, Type::int32, {1});
  check_error([&] { sort(context, keys, {.size = narrow}); }, {"size must be a View of one 64-bit integer"});
  check_error([&] { sort(exec, keys, {.check = Check::later}); }, {"trommel::sort", "Check::later", "Context"});
  check_error([&] { bin_by(exec, keys, 2, {}, {.check = Check::later}); }, {"trommel::bin_by", "Check::later"});
}

TEST_CASE("sort_scratch_bytes and Context::reserve refuse impossible sizes", "[sort]") {
  check_error([] { sort_scratch_bytes(10, 3); }, {"trommel::sort_scratch_bytes", "key_width is 3"});
  check_error([] { sort_scratch_bytes(-1, 4); }, {"-1 rows"});
  check_error([] { sort_scratch_bytes(10, 4, -8); }, {"-8 bytes"});
  check_error([] { sort_scratch_bytes(Index{1} << 40, 4, Index{1} << 40); }, {"no call has"});
  on_every_backend([](Context& context) {
    check_error([&] { context.reserve(-1); }, {"trommel::Context::reserve", "bytes is -1"});
    check_error([&] { context.reserve(Index{1} << 58); }, {"cannot allocate"});
    context.reserve(1000);
    CHECK(context.scratch_bytes() >= 1000);
  });
}

}  // namespace trommel::test
