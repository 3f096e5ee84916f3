// The memory of the columns that calls return.
#include <numeric>

#include "support/placed_columns.hpp"

namespace trommel::test {

TEST_CASE("A refusal states the size of the whole result, with the strings of all its columns", "[strings][join]") {
  on_every_backend([](Context& context) {
    constexpr Index rows = 1 << 20;
    const Column wide = make_strings(context, "wide", {std::string(1 << 20, 'x')});
    const Column narrow = make_strings(context, "narrow", {"abc"});
    const Column zeros = column_of(context, std::vector<int>(rows));
    const Table one({column_of<int>(context, {0}), narrow, wide});
    const std::string bytes = std::to_string(rows * (4 + 8 + 3 + 8 + (1 << 20)));
    check_error([&] { return gather(context, zeros, one); }, {"1048576 rows", bytes});
    check_error([&] { return join(context, Table({zeros}), one, {"values"}); }, {"1048576 rows", bytes});
  });
}

TEST_CASE("max_bytes counts a table's own bytes, however uneven its strings", "[join]") {
  on_every_backend([](Context& context) {
    const Table left({column_of<int>(context, {1, 1, 1, 2})});
    const Table right({column_of<int>(context, {1, 2}), make_strings(context, "text", {"a", std::string(100, 'b')})});
    constexpr Index bytes = 4 * (4 + 8) + 103;
    CHECK(join(context, left, right, {"values"}, {.max_bytes = bytes}).rows() == 4);
    check_error([&] { return join(context, left, right, {"values"}, {.max_bytes = bytes - 1}); }, {"151 bytes"});
    CHECK(join(context, left, left, {"values"}, {.max_bytes = 40}).rows() == 10);
  });
}

TEST_CASE("Large results never share memory, and outlive what their context holds", "[strings]") {
  std::vector<Index> rising(600'000);
  std::iota(rising.begin(), rising.end(), 0);
  const std::vector<Index> falling(rising.rbegin(), rising.rend());
  on_every_backend([&](Context& context) {
    const Column up = column_of(context, rising);
    const Column down = column_of(context, falling);
    Column first = gather(context, up, up);
    const void* memory = first.values.get();
    const Column second = gather(context, down, up);
    first = {};
    const Column third = gather(context, down, down);
    if (context.memory() == Memory::host) CHECK(third.values.get() == memory);
    const Column fourth = gather(context, up, down);
    context.release_scratch();
    CHECK((values_of<Index>(context, second) == falling));
    CHECK((values_of<Index>(context, third) == rising));
    CHECK((values_of<Index>(context, fourth) == falling));
  });
}

TEST_CASE("Strings of width 0 are moved, sorted and encoded", "[strings]") {
  on_every_backend([](Context& context) {
    const Column empty = ColumnRef(Input(nullptr, 3, 0, Type::fixed_string, context.memory()));
    const Column flags = column_of<int>(context, {1, 0, 1});
    CHECK(to_strings(context, gather(context, flags, empty)) == std::vector<std::string>(3));
    CHECK(to_strings(context, filter(context, flags, empty)) == std::vector<std::string>(2));
    CHECK(to_strings(context, sorted(context, empty)) == std::vector<std::string>(3));
    const Encoded encoded = encode(context, {empty});
    CHECK(to_strings(context, encoded.dictionary) == std::vector<std::string>(1));
    CHECK(values_of<int>(context, encoded.codes.at(0)) == std::vector<int>(3));
  });
}

}  // namespace trommel::test
