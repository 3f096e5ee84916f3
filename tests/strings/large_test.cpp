// Over 4 GiB of characters, which take up to 15 GB of memory, and joins of over 2^31 rows, which take a GPU with 60 GB.
// Hidden: run `trommel_tests [large]`. Every row is a function of its number, so a kernel can make it and check it.
#include "support/guarded.hpp"

namespace trommel::test {
namespace {

template <class Space>
using Rows = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;

constexpr Index id_count = Index{1} << 24;
constexpr Index longest = 272;
constexpr Index stir = 5'184'443;  // odd, so that its multiples are a permutation

/// 260 on average, which makes over 2^32 in all.
KOKKOS_INLINE_FUNCTION Index length_of(Index id) { return longest - id % 25; }

/// All strings share 20 bytes, and the next three put them in the order of their ids. None ends in NUL.
KOKKOS_INLINE_FUNCTION char byte_of(Index id, Index at) {
  if (at < 20) return 'p';
  return static_cast<char>(at < 23 ? id >> 8 * (22 - at) : (id + 14 * at) | 1);
}

struct Multiples {
  Index factor;

  KOKKOS_FUNCTION Index operator()(Index row) const { return row * factor % id_count; }
};

/// Starts at `first`, and takes an `inner` step with each row; each `period` starts an `outer` step after the last.
struct Steps {
  Index period;
  Index outer;
  Index inner;
  Index first = 0;

  KOKKOS_FUNCTION Index operator()(Index row) const { return first + row / period * outer + row % period * inner; }
};

template <class Formula>
struct FillNumbers {
  Formula formula;
  int* numbers;

  KOKKOS_FUNCTION void operator()(Index row) const { numbers[row] = static_cast<int>(formula(row)); }
};

template <class Formula>
struct CountWrongNumbers {
  Formula formula;
  const void* numbers;
  bool is_wide;

  KOKKOS_FUNCTION void operator()(Index row, Index& wrong) const {
    const Index found = is_wide ? static_cast<const Index*>(numbers)[row] : static_cast<const int*>(numbers)[row];
    wrong += found == formula(row) ? 0 : 1;
  }
};

struct FillOffsets {
  Multiples ids;
  Index* offsets;

  KOKKOS_FUNCTION void operator()(Index row, Index& sum, bool is_final) const {
    if (is_final) offsets[row] = sum;
    sum += length_of(ids(row));
  }
};

struct FillChars {
  Multiples ids;
  const Index* offsets;
  char* chars;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index id = ids(row);
    char* text = chars + offsets[row];
    for (Index at = 0; at < length_of(id); ++at) text[at] = byte_of(id, at);
  }
};

struct CountWrongStrings {
  Multiples ids;
  const Index* offsets;  // null for rows of `longest` bytes
  const char* chars;

  KOKKOS_FUNCTION void operator()(Index row, Index& wrong) const {
    const Index id = ids(row);
    const Index length = length_of(id);
    if (offsets != nullptr && (offsets[0] != 0 || offsets[row + 1] - offsets[row] != length)) {
      ++wrong;
      return;
    }
    const char* text = chars + (offsets != nullptr ? offsets[row] : row * longest);
    int differences = 0;
    for (Index at = 0; at < length; ++at) differences |= text[at] ^ byte_of(id, at);
    for (Index at = length; offsets == nullptr && at < longest; ++at) differences |= text[at];
    wrong += differences == 0 ? 0 : 1;
  }
};

template <class Functor>
void for_rows(const Context& context, Index rows, const Functor& functor) {
  with_space(context, [&]<class Space>(const Space& exec) {
    Kokkos::parallel_for("fill", Rows<Space>(exec, 0, rows), functor);
  });
}

template <class Functor>
Index sum_over(const Context& context, Index rows, const Functor& functor) {
  Index sum = 0;
  with_space(context, [&]<class Space>(const Space& exec) {
    Kokkos::parallel_reduce("count", Rows<Space>(exec, 0, rows), functor, sum);
  });
  return sum;
}

template <class Formula>
Column numbers_by(Context& context, Index rows, const Formula& formula) {
  Column column = make_column(context, "numbers", Type::int32, rows);
  for_rows(context, rows, FillNumbers<Formula>{formula, static_cast<int*>(column.values.get())});
  return column;
}

template <class Formula>
void check_numbers(Context& context, const Column& column, Type type, Index rows, const Formula& formula) {
  REQUIRE(column.type == type);
  REQUIRE(column.size == rows);
  CHECK(column.null_count == 0);
  CHECK(sum_over(context, rows, CountWrongNumbers<Formula>{formula, column.values.get(), type == Type::int64}) == 0);
}

Column strings_by(Context& context, Multiples ids, Index rows = id_count) {
  const Column offsets = make_column(context, "", Type::int64, rows + 1);
  auto* starts = static_cast<Index*>(offsets.values.get());
  const FillOffsets fill_offsets{ids, starts};
  Index beyond = 0;  // with the string that would follow the last
  with_space(context, [&]<class Space>(const Space& exec) {
    Kokkos::parallel_scan("offsets", Rows<Space>(exec, 0, rows + 1), fill_offsets, beyond);
  });
  const Index bytes = beyond - length_of(ids(rows));
  if (rows == id_count) REQUIRE(bytes > Index{1} << 32);
  Column column = make_column(context, "text", Type::int8, bytes);
  for_rows(context, rows, FillChars{ids, starts, static_cast<char*>(column.values.get())});
  column.type = Type::string;
  column.size = rows;
  column.offsets = offsets.values;
  return column;
}

void check_strings(Context& context, const Column& column, Multiples ids, Index rows = id_count) {
  REQUIRE(column.size == rows);
  REQUIRE((column.type == Type::string || column.stride == longest));
  CHECK(column.null_count == 0);
  const CountWrongStrings count{ids, static_cast<const Index*>(column.offsets.get()),
                                static_cast<const char*>(column.values.get())};
  CHECK(sum_over(context, rows, count) == 0);
}

/// Every path of the default space, and the host's own. A Serial space beside them would take minutes.
void on_parallel_backends(const std::function<void(Context&)>& body) {
  on_every_backend([&](Context& context) {
    if (context.space().index() == 0 || context.path() == Path::automatic) body(context);
  });
}

void on_gpu_backends(const std::function<void(Context&)>& body) {
  if (Context(Kokkos::DefaultExecutionSpace()).memory() == Memory::host) SKIP("the default space is no GPU");
  on_every_backend([&](Context& context) {
    if (context.memory() != Memory::host) body(context);
  });
}

}  // namespace

TEST_CASE("gather, scatter and concatenate move over 4 GiB of characters", "[.][large][strings]") {
  on_parallel_backends([](Context& context) {
    const Column strings = strings_by(context, {stir});
    check_strings(context, gather(context, numbers_by(context, id_count, Multiples{3}), strings), {3 * stir});
    const Column nulls = gather(context, numbers_by(context, id_count, Steps{1, 0, 0, -1}), strings);
    CHECK(nulls.null_count == id_count);
    check_strings(context, scatter(context, numbers_by(context, id_count, Multiples{stir}), strings, nulls), {1});
    context.release_scratch();
    const Column more = strings_by(context, {stir}, 1000);
    check_strings(context, concatenate(context, {strings, more}), {stir}, id_count + 1000);
  });
}

TEST_CASE("Over 4 GiB of characters convert to a fixed width, sort there, and convert back", "[.][large][strings]") {
  on_parallel_backends([](Context& context) {
    const Column fixed = to_fixed_width(context, strings_by(context, {stir}));
    REQUIRE(fixed.type == Type::fixed_string);
    check_strings(context, fixed, {stir});
    sort(context, fixed);
    context.release_scratch();
    const Column variable = to_variable_width(context, fixed);
    REQUIRE(variable.type == Type::string);
    check_strings(context, variable, {1});
  });
}

TEST_CASE("sorted, encode and join take over 4 GiB of characters", "[.][large][strings][join]") {
  on_parallel_backends([](Context& context) {
    const Column strings = strings_by(context, {stir});
    check_strings(context, sorted(context, strings), {1});
    const Encoded encoded = encode(context, {strings});
    check_strings(context, encoded.dictionary, {1});
    check_numbers(context, encoded.codes.at(0), Type::int32, id_count, Multiples{stir});
    const RowPairs pairs = join(context, {strings}, {encoded.dictionary});
    check_numbers(context, pairs.left, Type::int32, id_count, Multiples{1});
    check_numbers(context, pairs.right, Type::int32, id_count, Multiples{stir});
  });
}

TEST_CASE("join takes over 2^31 rows on either side", "[.][large][join]") {
  on_gpu_backends([](Context& context) {
    constexpr Index period = 4099;
    constexpr Index periods = (Index{1} << 31) / period + 100;
    const Column many = numbers_by(context, period * periods, Steps{period, 0, 1});
    const Column two = column_of<int>(context, {5, 4005});
    const RowPairs pairs = join(context, {many}, {two});
    check_numbers(context, pairs.left, Type::int64, 2 * periods, Steps{2, period, 4000, 5});
    check_numbers(context, pairs.right, Type::int64, 2 * periods, Steps{2, 0, 1});
    context.release_scratch();
    const RowPairs repeated = join(context, {many}, {column_of<int>(context, {5, 5})});
    check_numbers(context, repeated.left, Type::int64, 2 * periods, Steps{2, period, 0, 5});
    check_numbers(context, repeated.right, Type::int64, 2 * periods, Steps{2, 0, 1});
    context.release_scratch();
    const RowPairs reversed = join(context, {two}, {many});
    check_numbers(context, reversed.left, Type::int64, 2 * periods, Steps{periods, 1, 0});
    check_numbers(context, reversed.right, Type::int64, 2 * periods, Steps{periods, 4000, period, 5});
    context.release_scratch();
    const RowPairs both = join(context, {column_of<int>(context, {5, 5})}, {many});
    check_numbers(context, both.left, Type::int64, 2 * periods, Steps{periods, 1, 0});
    check_numbers(context, both.right, Type::int64, 2 * periods, Steps{periods, 0, period, 5});
    context.release_scratch();
    const Column three = column_of<int>(context, {5, period, 4005});
    check_numbers(context, join(context, {three}, {many}, {.how = Join::semi}).left, Type::int64, 2, Steps{2, 0, 2});
  });
}

TEST_CASE("join gives over 2^32 pairs", "[.][large][join]") {
  on_gpu_backends([](Context& context) {
    constexpr Index left_rows = 65'700;
    constexpr Index right_rows = 65'599;
    const RowPairs pairs = join(context, {column_of(context, std::vector<int>(left_rows, 7))},
                                {column_of(context, std::vector<int>(right_rows, 7))});
    check_numbers(context, pairs.left, Type::int32, left_rows * right_rows, Steps{right_rows, 1, 0});
    check_numbers(context, pairs.right, Type::int32, left_rows * right_rows, Steps{right_rows, 0, 1});
  });
}

}  // namespace trommel::test
