#include <trommel/custom_scan.hpp>

#include "scan/keys.hpp"
#include "support/guarded.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

/// Maps x -> scale x + shift, each modulo the size of a word. They do not commute.
template <class Word, int Count = 1>
struct Maps {
  Word scale[Count];
  Word shift[Count];

  bool operator==(const Maps&) const = default;
};

struct Compose {
  template <class Word, int Count>
  KOKKOS_FUNCTION Maps<Word, Count> operator()(Maps<Word, Count> first, const Maps<Word, Count>& second) const {
    for (int m = 0; m < Count; ++m) {
      const std::uint64_t scale = second.scale[m];
      first.scale[m] = static_cast<Word>(scale * first.scale[m]);
      first.shift[m] = static_cast<Word>(scale * first.shift[m] + second.shift[m]);
    }
    return first;
  }
};

template <class Map>
std::vector<Map> random_maps(std::mt19937_64& random, Index size) {
  std::vector<Map> maps(size);
  for (Map& map : maps) {
    for (auto& scale : map.scale) scale = random() | 1;  // an odd scale forgets nothing
    for (auto& shift : map.shift) shift = random();
  }
  return maps;
}

template <class Map>
void check_exclusive(Context& context, Index size) {
  CAPTURE(sizeof(Map), size);
  std::mt19937_64 random(size);
  // The last element is to receive the total.
  const auto maps = random_maps<Map>(random, size + 1);
  const Map initial = maps.back();
  std::vector<Map> expected{initial};
  for (Index row = 0; row < size; ++row) expected.push_back(Compose()(expected.back(), maps[row]));

  const Elements<Map> values(context, maps, size % 3);
  with_space(context, [&](const auto& exec) {
    const auto in = Kokkos::subview(values.view(exec), std::pair<Index, Index>(0, size));
    exclusive_scan(context, in, in, initial, Compose(), {.total = Kokkos::subview(values.view(exec), size)});
  });
  REQUIRE(same(values.values(), expected));
}

/// What is known of a stretch of numbers. No value stands for the empty stretch.
struct Stretch {
  int first;
  int last;
  Index descents;

  Stretch() = default;
  KOKKOS_FUNCTION explicit Stretch(int only) : first(only), last(only), descents(0) {}
  bool operator==(const Stretch&) const = default;
};

struct Join {
  KOKKOS_FUNCTION Stretch operator()(Stretch left, const Stretch& right) const {
    left.descents += right.descents + (left.last > right.first ? 1 : 0);
    left.last = right.last;
    return left;
  }
};

struct Add {
  KOKKOS_FUNCTION float operator()(float left, float right) const { return left + right; }
};

using Map = Maps<std::uint32_t>;

}  // namespace

TEST_CASE("A scan keeps the order of an operator that does not commute", "[scan]") {
  on_every_backend([](Context& context) {
    for (const Index size : scan_sizes()) {
      check_exclusive<Map>(context, size);
      check_exclusive<Maps<std::uint16_t>>(context, size);
    }
    check_exclusive<Map>(context, very_many_tiles / 2);
  });
}

TEST_CASE("A scan takes values of any size", "[scan]") {
  on_every_backend([](Context& context) {
    for (const Index size : boundary_sizes()) {
      check_exclusive<Maps<std::uint8_t, 3>>(context, size);
      check_exclusive<Maps<std::uint32_t, 17>>(context, size);
    }
  });
}

TEST_CASE("A scan converts its elements, and needs no identity", "[scan]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : scan_sizes()) {
      const auto numbers = random_integers(random, size, -1000, 1000);
      const Elements<int> in(context, numbers);
      for (const bool has_initial : {false, true}) {
        CAPTURE(size, has_initial);
        const Stretch initial(5000);
        std::optional<Stretch> so_far;
        if (has_initial) so_far = initial;
        std::vector<Stretch> expected(size + 1);
        for (Index row = 0; row < size; ++row) {
          expected[row] = so_far ? Join()(*so_far, Stretch(numbers[row])) : Stretch(numbers[row]);
          so_far = expected[row];
        }

        const Elements<Stretch> out(context, std::vector<Stretch>(size + 1));
        Stretch total(-1);
        with_space(context, [&](const auto& exec) {
          if (has_initial) {
            inclusive_scan(context, in.view(exec), out.view(exec), initial, Join(), {.total = total});
          } else {
            inclusive_scan(context, in.view(exec), out.view(exec), Join(), {.total = total});
          }
        });
        REQUIRE(same(out.values(), expected));
        REQUIRE(total == so_far.value_or(Stretch{}));
      }
    }
  });
}

TEST_CASE("A scan with an operator that rounds repeats bit for bit, on a bare instance", "[scan]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  std::mt19937_64 random(2);
  std::vector<float> terms(4 * many_tiles);
  for (float& term : terms) term = std::uniform_real_distribution<float>(-1, 1)(random);
  const Elements<float> in(context, terms);
  const Elements<float> out(context, terms);
  inclusive_scan(exec, in.view(exec), out.view(exec), Add());
  const auto first = out.values();
  CHECK(std::abs(first.back() - std::accumulate(terms.begin(), terms.end(), 0.0)) < 0.5);
  for (int run = 0; run < 10; ++run) {
    inclusive_scan(exec, in.view(exec), out.view(exec), Add());
    REQUIRE(same(out.values(), first));
  }
}

TEST_CASE("Scans and reductions by key keep an operator's order within each run", "[scan]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(3);
    for (const Index size : scan_sizes()) {
      for (const Index mean_length : run_scales) {
        CAPTURE(size, mean_length);
        const auto keys = random_runs(random, size, mean_length);
        const auto maps = random_maps<Map>(random, size);
        const Map initial{{3}, {4}};
        std::vector<Map> before(size);
        std::vector<Map> through(size);
        std::vector<Map> totals;
        for (const auto& [first, end] : runs_of(keys)) {
          std::exclusive_scan(maps.begin() + first, maps.begin() + end, before.begin() + first, initial, Compose());
          std::partial_sum(maps.begin() + first, maps.begin() + end, through.begin() + first, Compose());
          totals.push_back(through[end - 1]);
        }

        const Numbers placed(context, Type::int16, keys);
        const Numbers unique_keys = blank(context, Type::int16, std::ssize(totals));
        const Elements<Map> values(context, maps);
        const Elements<Map> scanned(context, maps);
        const Elements<Map> reduced(context, std::vector<Map>(totals.size()));
        with_space(context, [&](const auto& exec) {
          const auto in = values.view(exec);
          REQUIRE(reduce_by_key(context, placed, unique_keys, in, reduced.view(exec), Compose()) == reduced.size);
          scan_by_key(context, placed, in, scanned.view(exec), Compose());
          scan_by_key(context, placed, in, in, initial, Compose());
        });
        REQUIRE(same(unique_keys.values(), unique_of(keys)));
        REQUIRE(same(reduced.values(), totals));
        REQUIRE(same(scanned.values(), through));
        REQUIRE(same(values.values(), before));
      }
    }
  });
}

TEST_CASE("A scan with an operator stops at the size given", "[scan]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(4);
    const auto maps = random_maps<Map>(random, 50'000);
    const Map initial{{3}, {4}};
    for (const Index size : {0, 1, 3840, 20'001}) {
      CAPTURE(size);
      auto expected = maps;
      std::exclusive_scan(maps.begin(), maps.begin() + size, expected.begin(), initial, Compose());
      const Elements<Map> values(context, maps);
      Map total{};
      with_space(context, [&](const auto& exec) {
        const auto in = values.view(exec);
        exclusive_scan(context, in, in, initial, Compose(), {.total = total, .size = counter(context, size)});
      });
      CHECK(same(values.values(), expected));
      CHECK(total == std::accumulate(maps.begin(), maps.begin() + size, initial, Compose()));
    }
  });
}

TEST_CASE("The calls with an operator name what is wrong, and stay within a short output", "[scan]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, ascending(9000));
    const Numbers unique_keys = blank(context, Type::int32, 9000);
    const Elements<Map> values(context, std::vector<Map>(9000));
    const Elements<Map> few(context, std::vector<Map>(10));
    with_space(context, [&](const auto& exec) {
      const auto in = values.view(exec);
      const auto tight = few.view(exec);
      const auto head = Kokkos::subview(in, std::pair(0, 10));
      const auto shifted = Kokkos::subview(in, std::pair(1, 11));
      int total = 0;
      check_error([&] { exclusive_scan(context, in, tight, Map{}, Compose()); },
                  {"trommel::exclusive_scan", "out has 10 rows", "needs 9000"});
      check_error([&] { exclusive_scan(context, head, shifted, Map{}, Compose()); }, {"out overlaps in"});
      check_error([&] { exclusive_scan(context, in, in, Map{}, Compose(), {.total = total}); }, {"total"});
      check_error([&] { scan_by_key(context, keys, tight, in, Compose()); }, {"trommel::scan_by_key", "9000", "10"});
      check_error([&] { reduce_by_key(context, keys, unique_keys, in, tight, Compose()); },
                  {"trommel::reduce_by_key", "has 10 rows", "needs 9000"});
      check_error([&] { reduce_by_key(context, keys, unique_keys, in, in, Compose()); }, {"overlaps"});
    });
    CHECK_NOTHROW(few.bytes());
  });
}

}  // namespace trommel::test
