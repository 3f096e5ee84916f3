#include <trommel/select_if.hpp>

#include "support/serial_rows.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

/// Looks a row up in a mask, and counts how often it was asked.
struct IsMarked {
  const std::uint8_t* mask;
  int* visits;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    Kokkos::atomic_inc(visits + row);
    return mask[row] != 0;
  }
};

struct Marks {
  Numbers mask;
  Elements<int> visits;

  Marks(Context& context, const std::vector<Index>& flags)
      : mask(context, Type::uint8, flags), visits(context, std::vector<int>(flags.size())) {}

  [[nodiscard]] IsMarked predicate() const { return {mask.as<std::uint8_t>(), visits.as<int>()}; }

  /// Whether the first `rows` were judged once each, and the others never.
  [[nodiscard]] Verdict were_judged_once(Index rows) const {
    std::vector<int> expected(visits.size);
    std::fill_n(expected.begin(), rows, 1);
    return same(visits.values(), expected);
  }
};

template <int Width>
struct Record {
  std::uint8_t bytes[Width];

  bool operator==(const Record&) const = default;
};

struct IsBelow {
  int limit;

  template <class T>
  KOKKOS_FUNCTION bool operator()(const T& value) const {
    return *reinterpret_cast<const std::uint8_t*>(&value) % 100 < limit;
  }
};

template <class T>
void check_copy_if(Context& context, Index size, int percent) {
  CAPTURE(sizeof(T), size, percent);
  std::mt19937_64 random(size);
  std::vector<T> values(size);
  std::ranges::copy(random_bytes(random, size * sizeof(T)), reinterpret_cast<std::uint8_t*>(values.data()));
  std::vector<T> expected;
  std::ranges::copy_if(values, std::back_inserter(expected), IsBelow{percent});
  const Index kept = std::ssize(expected);
  expected.resize(kept + size % 2);

  const Elements<T> from(context, values, size % 3);
  const Elements<T> to(context, std::vector<T>(expected.size()), size % 5);
  with_space(context, [&](const auto& exec) {
    REQUIRE(copy_if(context, from.view(exec), to.view(exec), IsBelow{percent}) == kept);
  });
  REQUIRE(same(to.values(), expected));
}

void for_each_mask(const std::function<void(Context&, const std::vector<Index>&)>& body) {
  on_every_backend([&](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : row_sizes()) {
      for (const int percent : {5, 99}) {
        CAPTURE(size, percent);
        body(context, random_mask(random, size, percent));
      }
    }
  });
}

}  // namespace

TEST_CASE("copy_if keeps the elements that pass, in order", "[select]") {
  on_every_backend([](Context& context) {
    for (const Index size : row_sizes()) {
      for (const int percent : {0, 5, 50, 99, 100}) check_copy_if<int>(context, size, percent);
    }
    check_copy_if<int>(context, very_many_tiles, 99);
  });
}

TEST_CASE("copy_if takes elements of any size", "[select]") {
  on_every_backend([](Context& context) {
    for (const Index size : sizes_around({2048})) {
      check_copy_if<std::uint8_t>(context, size, 50);
      check_copy_if<Index>(context, size, 50);
      check_copy_if<Record<13>>(context, size, 50);
      if (size < 10'000) check_copy_if<Record<200>>(context, size, 50);
    }
  });
}

TEST_CASE("copy_if judges each element once, up to the size given", "[select]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (const Index size : {0, 1, 8193, 50'000}) {
      CAPTURE(size);
      auto flags = random_mask(random, 50'000, 50);
      const Marks marks(context, flags);
      const Elements<Index> from(context, ascending(50'000));
      const Elements<Index> to(context, padded({}, 50'000));
      const Numbers count = counter(context, size);
      with_space(context, [&](const auto& exec) {
        CHECK(copy_if(context, from.view(exec), to.view(exec), marks.predicate(), {.size = count, .count = count}) ==
              count_not_fetched);
      });
      flags.resize(size);
      const Sources kept = serial_compact(flags);
      CHECK(count.values().front() == std::ssize(kept));
      CHECK(same(to.values(), padded(kept, to.size)));
      CHECK(marks.were_judged_once(size));
    }
  });
}

TEST_CASE("indices_if lists the rows that pass, and judges each once", "[select]") {
  for_each_mask([](Context& context, const std::vector<Index>& flags) {
    const Index rows = std::ssize(flags);
    const Sources kept = serial_compact(flags);
    const Marks marks(context, flags);
    const Numbers indices = blank(context, index_types.at(rows % 4), std::ssize(kept) + rows % 3, 1);
    REQUIRE(indices_if(context, rows, indices, marks.predicate()) == std::ssize(kept));
    REQUIRE(same(indices.values(), padded(kept, indices.size)));
    REQUIRE(marks.were_judged_once(rows));
  });
}

TEST_CASE("compact takes a predicate, and judges each row once", "[select]") {
  for_each_mask([](Context& context, const std::vector<Index>& flags) {
    const Index rows = std::ssize(flags);
    const Sources kept = serial_compact(flags);
    const Marks marks(context, flags);
    const Cargo cargo(context, {{8}, {3}}, rows, rows);
    REQUIRE(compact(context, marks.predicate(), cargo.from(), cargo.to()) == std::ssize(kept));
    REQUIRE(cargo.was_copied(kept));
    REQUIRE(marks.were_judged_once(rows));
  });
}

TEST_CASE("remove_if takes a predicate that reads a column, and judges each row once", "[select]") {
  for_each_mask([](Context& context, const std::vector<Index>& flags) {
    for (const bool stable : {true, false}) {
      CAPTURE(stable);
      const Marks marks(context, flags);
      const Cargo cargo(context, {{8}}, 0, std::ssize(flags));
      REQUIRE(remove_if(context, marks.predicate(), {marks.mask, cargo.to().front()}, {.stable = stable}) ==
              std::ranges::count(flags, 0));
      REQUIRE(cargo.was_rearranged(serial_remove(flags, stable)));
      REQUIRE(marks.were_judged_once(std::ssize(flags)));
    }
  });
}

TEST_CASE("remove_if and copy_if take a bare instance, and Views of const where they read", "[select]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Elements<int> values(context, {70, 10, 80, 20, 90});
  const Elements<int> small(context, {0, 0});
  const Kokkos::View<const int*> readable = values.view(exec);
  CHECK(copy_if(exec, readable, small.view(exec), IsBelow{50}) == 2);
  CHECK(small.values() == std::vector{10, 20});

  CHECK(remove_if(exec, values.view(exec), IsBelow{50}) == 3);
  auto left = values.values();
  left.resize(3);
  CHECK(left == std::vector{70, 80, 90});
}

TEST_CASE("The calls with a predicate name what is wrong, and stay within a short output", "[select]") {
  on_every_backend([](Context& context) {
    const Index rows = 50'000;
    const Marks all(context, std::vector<Index>(rows, 1));
    const Elements<int> from(context, std::vector<int>(rows));
    const Elements<int> to(context, std::vector<int>(20'000));
    with_space(context, [&](const auto& exec) {
      check_error([&] { copy_if(context, from.view(exec), to.view(exec), IsBelow{100}); },
                  {"trommel::copy_if", "20000 rows", "needs 50000"});
      check_error([&] { copy_if(context, from.view(exec), from.view(exec), IsBelow{100}); }, {"overlaps"});
    });
    check_error([&] { indices_if(context, rows, to, all.predicate()); },
                {"trommel::indices_if", "indices has 20000 rows", "needs 50000"});
    check_error([&] { compact(context, all.predicate(), {from}, {to}); }, {"trommel::compact", "needs 50000"});
    CHECK_NOTHROW(to.bytes());

    check_error([&] { indices_if(context, -1, to, all.predicate()); }, {"rows is negative"});
    check_error([&] { indices_if(context, 3, blank(context, Type::int16, 3), all.predicate()); }, {"int16"});
    check_error([&] { indices_if(context, Index{1} << 33, to, all.predicate()); }, {"indices", "int32"});
    check_error([&] { remove_if(context, all.predicate(), {from, to}); }, {"trommel::remove_if", "20000 rows"});
  });
}

}  // namespace trommel::test
