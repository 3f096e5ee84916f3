#include "support/serial_rows.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

void check_scatter(Context& context, Type type, const std::vector<Index>& targets, Index to_rows,
                   const ScatterOptions& options = {}) {
  CAPTURE(name_of(type), targets.size(), to_rows, options.unique);
  const Cargo cargo(context, usual_shapes(), std::ssize(targets), to_rows);
  scatter(context, Numbers(context, type, targets, 1), cargo.from(), cargo.to(), options);
  REQUIRE(cargo.was_copied(serial_scatter(targets, to_rows)));
}

}  // namespace

TEST_CASE("scatter lets the last source of a target win, and leaves other rows alone", "[rows]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : row_sizes()) {
      check_scatter(context, Type::int32, random_integers<Index>(random, size, -1, size - 1), size);
      check_scatter(context, Type::int64, random_integers<Index>(random, size, -1, 2), 4);
    }
  });
}

TEST_CASE("scatter takes a promise that targets are unique, which -1 does not break", "[rows]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (const Index size : row_sizes()) {
      auto targets = random_order(random, size + 10);
      targets.resize(size);
      for (Index row = 3; row < size; row += 7) targets[row] = -1;
      check_scatter(context, size % 2 == 0 ? Type::int32 : Type::int64, targets, size + 10, {.unique = true});
    }
  });
}

TEST_CASE("scatter puts a few rows among many, call after call", "[rows]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(3);
    // The targets recur with fewer sources each time, so that a winner left over from an earlier call would show.
    Index size = 400;
    for (const Type type : index_types) {
      auto targets = random_integers<Index>(random, size /= 2, 0, 50);
      for (Index& target : targets) target *= 2000;
      check_scatter(context, type, targets, 100'001);
    }
  });
}

TEST_CASE("scatter drops every row into no rows at all", "[rows]") {
  on_every_backend([](Context& context) { check_scatter(context, Type::int32, std::vector<Index>(100, -1), 0); });
}

TEST_CASE("scatter names the first target out of range", "[rows]") {
  on_every_backend([](Context& context) {
    for (const bool unique : {false, true}) {
      CAPTURE(unique);
      const auto check = [&](Type type, const std::vector<Index>& targets, const std::string& offender) {
        const Cargo cargo(context, usual_shapes(), std::ssize(targets), 3);
        check_error(
            [&] { scatter(context, Numbers(context, type, targets), cargo.from(), cargo.to(), {.unique = unique}); },
            {"trommel::scatter", offender, "3 rows"});
        CHECK(cargo.was_copied(Sources(3, unspecified)));
      };
      check(Type::int32, {0, 3, -2}, "targets[1] is 3");
      check(Type::int64, {0, -1, -2}, "targets[2] is -2");
      check(Type::uint32, {-1}, "targets[0] is 4294967295");
      check(Type::int64, {Index{1} << 32}, "targets[0] is 4294967296");

      std::vector<Index> targets(50'000, 4);
      std::fill_n(targets.begin(), 23'456, -1);
      check(Type::int32, targets, "targets[23456] is 4");
    }
  });
}

TEST_CASE("scatter spreads rows over more memory than a GPU's cache holds", "[rows]") {
  constexpr Index rows = 8'500'001;
  std::mt19937_64 random(1);
  auto repeated = random_integers<Index>(random, rows, -1, rows - 1);
  std::vector<Index> distinct(rows);
  for (Index row = 0; row < rows; ++row) distinct[row] = row % 1000 == 0 ? -1 : row * 1'000'003 % rows;

  Context context(Kokkos::DefaultExecutionSpace{});
  const auto scatters_rightly = [&](Type type, std::vector<Index> targets, Index size, bool is_unique) {
    const Cargo cargo(context, {{8}}, rows, rows);
    scatter(context, Numbers(context, type, targets), cargo.from(), cargo.to(),
            {.unique = is_unique, .size = counter(context, size)});
    targets.resize(size);
    return cargo.was_copied(serial_scatter(targets, rows));
  };
  CHECK(scatters_rightly(Type::int32, repeated, rows, false));
  CHECK(scatters_rightly(Type::int64, repeated, rows / 3, false));
  CHECK(scatters_rightly(Type::int32, distinct, rows - 5000, true));
  repeated[5'000'000] = repeated[6'000'000] = rows;
  for (const bool is_unique : {false, true}) {
    check_error([&] { scatters_rightly(Type::int32, repeated, rows, is_unique); }, {"targets[5000000] is 8500001"});
  }
}

}  // namespace trommel::test
