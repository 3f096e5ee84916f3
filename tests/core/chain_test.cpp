// Counts that stay in the space's memory, from one call to the next.
#include "support/moves.hpp"
#include "support/serial_rows.hpp"

namespace trommel::test {
namespace {

constexpr std::array both_checks{Check::now, Check::later};

/// Keeps some of the numbers 0, 1 and so on, removes some of those, sums the rest and groups the sums.
class Chain {
 public:
  static constexpr Index rows = 50'000;
  static constexpr Index ways = 5;

  Chain(Context& context, int percent_kept)
      : context_(context),
        keep_(context, Type::boolean, random_mask(random_, rows, percent_kept)),
        remove_(context, Type::boolean, random_mask(random_, rows, 30)),
        ranks_(context, Type::int8, random_integers<Index>(random_, rows, -1, ways - 1)),
        numbers_(context, Type::int32, ascending(rows)),
        kept_(blank(context, Type::int32, rows)),
        sums_(blank(context, Type::int64, rows)),
        grouped_(blank(context, Type::int64, rows)),
        offsets_(blank(context, Type::int64, ways + 1)),
        count_(counter(context)) {}

  void run(Check check) const {
    const Output count = count_;
    CHECK(compact(context_, keep_, {numbers_}, {kept_}, {.count = count, .check = check}) == count_not_fetched);
    CHECK(remove_if(context_, remove_, {kept_}, {.size = count, .count = count, .check = check}) == count_not_fetched);
    inclusive_scan(context_, kept_, sums_, {.size = count, .check = check});
    partition_by(context_, ranks_, ways, {sums_}, {grouped_}, offsets_, {.size = count, .check = check});
    // The last offset counts the rows that were not dropped.
    gather(context_, numbers_, {grouped_}, {sums_}, {.size = rows_of(offsets_, ways, 1), .check = check});
  }

  void check_results() const {
    const auto kept = serial_compact(keep_.values());
    const auto remove = remove_.values();
    std::vector<Index> sums;
    for (std::size_t row = 0; row < kept.size(); ++row) {
      if (remove[row] == 0) sums.push_back(kept[row] + (sums.empty() ? 0 : sums.back()));
    }
    CHECK(count_.values().front() == std::ssize(sums));

    auto ranks = ranks_.values();
    ranks.resize(sums.size());
    const Groups groups = serial_partition(ranks, ways);
    CHECK(offsets_.values() == groups.offsets);
    auto expected = padded(sums, rows);
    std::ranges::transform(groups.sources, expected.begin(), [&](Index row) { return sums[row]; });
    CHECK(same(sums_.values(), expected));
  }

 private:
  Context& context_;
  std::mt19937_64 random_{1};
  Numbers keep_, remove_, ranks_, numbers_, kept_, sums_, grouped_, offsets_, count_;
};

}  // namespace

TEST_CASE("Each call of a chain takes its size from the last one's count", "[core]") {
  on_every_backend([](Context& context) {
    for (const int percent_kept : {0, 5, 60, 100}) {
      for (const Check check : both_checks) {
        CAPTURE(percent_kept, check);
        const Chain chain(context, percent_kept);
        chain.run(check);
        context.check();
        chain.check_results();
      }
    }
  });
}

TEST_CASE("Rows beyond the size take no part, whatever their indices hold", "[core]") {
  on_every_backend([](Context& context) {
    for (const Index size : {0, 1, 63, 64, 4096, 4097, 16'385, 40'000}) {
      CAPTURE(size);
      for (const Move& move : moves()) REQUIRE(moves_rightly(context, move, {{8}, {3}}, 40'000, size));
    }
    for (const Move& move : moves()) REQUIRE(moves_rightly(context, move, {{300}}, 500, 123));
  });
}

TEST_CASE("A sum stops at the size, and so does its total", "[core]") {
  on_every_backend([](Context& context) {
    for (const Index size : {0, 1, 7936, 32'769, 70'000}) {
      CAPTURE(size);
      std::vector<Index> terms(70'000, std::numeric_limits<int>::max());
      std::fill_n(terms.begin(), size, 1);
      const Numbers out = blank(context, Type::int32, size);  // it needs room only for those rows
      int total = -1;
      exclusive_scan(context, Numbers(context, Type::int32, terms), out,
                     {.total = total, .size = counter(context, size)});
      CHECK(same(out.values(), ascending(size)));
      CHECK(total == size);
    }
  });
}

TEST_CASE("A size out of range is an error, and no row moves", "[core]") {
  on_every_backend([](Context& context) {
    const Cargo cargo(context, {{8}}, 100, 100);
    const Numbers terms = blank(context, Type::uint8, 100);
    const Numbers sums = blank(context, Type::int64, 100);
    for (const Index size : {Index{-1}, Index{101}, Index{1} << 32}) {
      const std::string fault = size < 0 ? "size is negative" : "size is " + std::to_string(size);
      for (const Move& move : moves()) {
        CAPTURE(move.call, move.variant);
        check_error([&] { move.run(context, {cargo.from(), cargo.to(), 100, size}); }, {move.call, fault});
        CHECK(cargo.is_intact());
      }
      check_error([&] { exclusive_scan(context, terms, sums, {.size = counter(context, size)}); }, {fault});
      check_error([&] { unique(context, terms, {}, {}, {.size = counter(context, size)}); }, {fault});
      CHECK(sums.values() == padded({}, 100));
    }
  });
}

TEST_CASE("A size or a count is one 64-bit integer, in a View of rank 0 or 1", "[core]") {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<bool*> mask("mask", 10);
  const Kokkos::View<Index> count("count");
  const Kokkos::View<Index*> size("size", 1);
  Kokkos::deep_copy(mask, true);
  Kokkos::deep_copy(size, 7);
  compact(exec, mask, {}, {}, {.size = size, .count = count});
  CHECK(compact(exec, mask, {}, {}, {.size = count}) == 7);

  check_error([&] { compact(exec, mask, {}, {}, {.size = Kokkos::View<int>("int")}); }, {"size", "one 64-bit integer"});
  check_error([&] { compact(exec, mask, {}, {}, {.count = Kokkos::View<Index*>("two", 2)}); }, {"count", "one 64-bit"});
  check_error([&] { compact(exec, mask, {}, {}, {.count = Kokkos::View<double>("real")}); }, {"count", "integer"});
}

TEST_CASE("After an output too short, the next call of a chain gets no rows", "[core]") {
  on_every_backend([](Context& context) {
    const Numbers ones(context, Type::int32, {1, 1, 1});
    const Numbers tight = blank(context, Type::int32, 2);
    const Numbers count = counter(context);
    compact(context, ones, {ones}, {tight}, {.count = count, .check = Check::later});
    CHECK(count.values() == std::vector<Index>{0});
    check_error([&] { context.check(); }, {"needs 3"});
    for (const Index ways : {2, 2000}) {
      const auto offsets = partition_by(context, ones, ways, {ones}, {tight}, {.check = Check::later});
      CHECK(offsets == std::vector<Index>(ways + 1));
      check_error([&] { context.check(); }, {"needs 3"});
    }
    check_error([&] { gather(context, ones, {ones}, {tight}, {.size = counter(context, 3)}); },
                {"to[0] has 2 rows", "needs 3"});
  });
}

TEST_CASE("A View that was never allocated is no place for a number", "[core]") {
  const Kokkos::DefaultExecutionSpace exec;
  const Kokkos::View<Index*> values("values", 10);
  const Kokkos::View<Index> none;
  check_error([&] { compact(exec, values, {}, {}, {.size = none}); }, {"size", "not allocated"});
  check_error([&] { compact(exec, values, {}, {}, {.count = none}); }, {"count", "not allocated"});
  check_error([&] { exclusive_scan(exec, values, values, {.total = none}); }, {"total", "not allocated"});
  const Kokkos::View<float*> floats("floats", 10);
  check_error([&] { exclusive_scan(exec, floats, floats, {.initial = 1e300}); }, {"initial", "float cannot hold"});
}

}  // namespace trommel::test
