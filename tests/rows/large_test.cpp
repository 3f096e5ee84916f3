// More than 2^32 rows. Hidden, since they take up to 50 GB of memory: run `trommel_tests [large]`.
#include <trommel/select_if.hpp>

#include "support/support.hpp"

namespace trommel::test {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;

/// Rows come in groups. Even without the first of each, there are more than 2^32.
constexpr Index group = 251;
constexpr Index groups = (Index{1} << 32) / (group - 1) + 1000;
constexpr Index rows = groups * group;
constexpr Index rows_kept = rows - groups;

/// A byte that depends on every bit of the row's number.
KOKKOS_INLINE_FUNCTION std::uint8_t tag_of(Index row) {
  return static_cast<std::uint64_t>(row) * 0x9e37'79b9'7f4a'7c15 >> 56;
}

KOKKOS_INLINE_FUNCTION Index kept_row(Index rank) { return rank + rank / (group - 1) + 1; }

struct Tag {
  KOKKOS_FUNCTION std::uint8_t operator()(Index row) const { return tag_of(row); }
};

struct PlaceInGroup {
  KOKKOS_FUNCTION std::uint8_t operator()(Index row) const { return row % group; }
};

struct Reversed {
  KOKKOS_FUNCTION Index operator()(Index row) const { return rows - 1 - row; }
};

template <class T, class Formula>
struct Fill {
  T* values;
  Formula formula;

  KOKKOS_FUNCTION void operator()(Index row) const { values[row] = formula(row); }
};

template <class T, class Formula>
struct CountWrong {
  const T* values;
  Formula formula;

  KOKKOS_FUNCTION void operator()(Index row, Index& wrong) const {
    if (values[row] != static_cast<T>(formula(row))) ++wrong;
  }
};

template <class T, class Formula>
Kokkos::View<T*> tabulate(Index size, const Formula& formula) {
  const Kokkos::View<T*> values(Kokkos::view_alloc(Kokkos::WithoutInitializing, "values"), size);
  Kokkos::parallel_for("fill", Rows(0, size), Fill<T, Formula>{values.data(), formula});
  return values;
}

template <class T, class Formula>
Index count_wrong(const Kokkos::View<T*>& values, const Formula& formula) {
  Index wrong = 0;
  Kokkos::parallel_reduce("count_wrong", Rows(0, values.size()), CountWrong<T, Formula>{values.data(), formula}, wrong);
  return wrong;
}

}  // namespace

TEST_CASE("A sum of over 2^32 elements", "[.][large][scan]") {
  Context context{Space()};
  const Kokkos::View<Index*> sums("sums", rows);
  constexpr Index per_group = group * (group - 1) / 2;
  Index total = 0;
  exclusive_scan(context, tabulate<std::uint8_t>(rows, PlaceInGroup()), sums, {.total = total});
  CHECK(total == groups * per_group);
  const auto sum_before = KOKKOS_LAMBDA(Index row) {
    const Index place = row % group;
    return row / group * per_group + place * (place - 1) / 2;
  };
  CHECK(count_wrong(sums, sum_before) == 0);
}

TEST_CASE("copy_if keeps over 2^32 elements", "[.][large][select]") {
  const Kokkos::View<std::uint8_t*> kept("kept", rows_kept);
  const auto is_not_first = KOKKOS_LAMBDA(std::uint8_t place) { return place != 0; };
  const auto place_of_kept = KOKKOS_LAMBDA(Index rank) { return kept_row(rank) % group; };
  CHECK(copy_if(Space(), tabulate<std::uint8_t>(rows, PlaceInGroup()), kept, is_not_first) == rows_kept);
  CHECK(count_wrong(kept, place_of_kept) == 0);
}

TEST_CASE("indices_if lists over 2^32 rows", "[.][large][select]") {
  const Kokkos::View<Index*> indices("indices", rows_kept);
  const auto expected = KOKKOS_LAMBDA(Index rank) { return kept_row(rank); };
  CHECK(indices_if(Space(), rows, indices, PlaceInGroup()) == rows_kept);
  CHECK(count_wrong(indices, expected) == 0);
}

TEST_CASE("compact keeps over 2^32 rows", "[.][large][select]") {
  Context context{Space()};
  const auto mask = tabulate<std::uint8_t>(rows, PlaceInGroup());
  const Kokkos::View<std::uint8_t*> kept("kept", rows_kept);
  const auto tag_of_kept = KOKKOS_LAMBDA(Index rank) { return tag_of(kept_row(rank)); };
  CHECK(compact(context, mask, {tabulate<std::uint8_t>(rows, Tag())}, {kept}) == rows_kept);
  CHECK(count_wrong(kept, tag_of_kept) == 0);
}

TEST_CASE("partition_by makes a group of over 2^32 rows", "[.][large][select]") {
  Context context{Space()};
  const auto is_first = KOKKOS_LAMBDA(Index row) { return row % group == 0; };
  const auto tag_of_grouped = KOKKOS_LAMBDA(Index row) {
    return tag_of(row < rows_kept ? kept_row(row) : (row - rows_kept) * group);
  };
  const auto destinations = tabulate<std::uint8_t>(rows, is_first);
  const Kokkos::View<std::uint8_t*> grouped("grouped", rows);
  CHECK(partition_by(context, destinations, 2, {tabulate<std::uint8_t>(rows, Tag())}, {grouped}) ==
        std::vector<Index>{0, rows_kept, rows});
  CHECK(count_wrong(grouped, tag_of_grouped) == 0);
}

TEST_CASE("gather and scatter reverse over 2^32 rows", "[.][large][rows]") {
  Context context{Space()};
  const auto reversal = tabulate<Index>(rows, Reversed());
  const auto tags = tabulate<std::uint8_t>(rows, Tag());
  const Kokkos::View<std::uint8_t*> to("to", rows);
  const auto reversed_tag = KOKKOS_LAMBDA(Index row) { return tag_of(Reversed()(row)); };
  gather(context, reversal, {tags}, {to});
  CHECK(count_wrong(to, reversed_tag) == 0);

  Kokkos::deep_copy(to, 0);
  scatter(context, reversal, {tags}, {to}, {.unique = true});
  CHECK(count_wrong(to, reversed_tag) == 0);
}

TEST_CASE("scatter lets the last source win among over 2^32 targets", "[.][large][rows]") {
  Context context{Space()};
  const auto first_of_each_twice = KOKKOS_LAMBDA(Index row) { return row % groups * group; };
  const auto expected = KOKKOS_LAMBDA(Index row) { return row % group == 0 ? tag_of(groups + row / group) : 0; };
  const Kokkos::View<std::uint8_t*> to("to", rows);
  scatter(context, tabulate<Index>(2 * groups, first_of_each_twice), {tabulate<std::uint8_t>(2 * groups, Tag())}, {to});
  CHECK(count_wrong(to, expected) == 0);
}

}  // namespace trommel::test
