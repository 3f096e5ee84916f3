#include "scan/keys.hpp"
#include "support/cargo.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

void for_each_keys(const std::function<void(Context&, const std::vector<Index>&, const Numbers&)>& body) {
  on_every_backend([&](Context& context) {
    std::mt19937_64 random(1);
    for (const Index size : scan_sizes()) {
      for (const Index mean_length : run_scales) {
        const Type type = integer_types.at(random() % integer_types.size());
        CAPTURE(size, mean_length, name_of(type));
        const auto keys = random_runs(random, size, mean_length);
        body(context, keys, Numbers(context, type, keys, size % 3));
      }
    }
  });
}

std::vector<Index> random_terms(Index size) {
  std::mt19937_64 random(size);
  return random_integers<Index>(random, size, -100, 100);
}

std::vector<Index> sums_of_runs(const std::vector<Index>& keys, const std::vector<Index>& terms) {
  std::vector<Index> sums;
  for (const auto& [first, end] : runs_of(keys)) {
    sums.push_back(std::reduce(terms.begin() + first, terms.begin() + end));
  }
  return sums;
}

Sources heads_of(const std::vector<Index>& keys) {
  Sources heads;
  for (const auto& run : runs_of(keys)) heads.push_back(run.first);
  return heads;
}

/// The same numbers, seen as rows of that many components.
template <class T, class Layout>
Output as_matrix(const Context& context, const Output& array, Index components) {
  return with_space(context, [&]<class Space>(const Space&) -> Output {
    return Kokkos::View<T**, Layout, typename Space::memory_space>(array.as<T>(), array.size / components, components);
  });
}

template <class Layout>
void check_vector_sums(Context& context) {
  std::mt19937_64 random(2);
  const auto keys = random_runs(random, 20'000, 7);
  const std::vector<std::vector<Index>> terms{random_terms(20'000), ascending(20'000), padded({}, 20'000)};
  const std::vector sums{sums_of_runs(keys, terms[0]), sums_of_runs(keys, terms[1]), sums_of_runs(keys, terms[2])};
  const auto laid_out = [](const std::vector<std::vector<Index>>& components) {
    const Index rows = std::ssize(components[0]);
    std::vector<Index> all(3 * rows);
    for (Index i = 0; i < 3 * rows; ++i) {
      all[i] = std::is_same_v<Layout, Kokkos::LayoutLeft> ? components[i / rows][i % rows] : components[i % 3][i / 3];
    }
    return all;
  };
  const Index runs = std::ssize(sums[0]);
  const Numbers from(context, Type::float32, laid_out(terms));
  const Numbers to = blank(context, Type::float64, 3 * runs);
  CHECK(reduce_by_key(context, Numbers(context, Type::int32, keys), blank(context, Type::int32, runs),
                      {as_matrix<float, Layout>(context, from, 3)},
                      {as_matrix<double, Layout>(context, to, 3)}) == runs);
  CHECK(same(to.values(), laid_out(sums)));
}

}  // namespace

TEST_CASE("unique copies the first row of each run", "[scan]") {
  for_each_keys([](Context& context, const std::vector<Index>& keys, const Numbers& placed) {
    const Sources heads = heads_of(keys);
    const Cargo cargo(context, {{8}, {3}}, placed.size, std::ssize(heads) + placed.size % 2);
    REQUIRE(unique(context, placed, cargo.from(), cargo.to()) == std::ssize(heads));
    REQUIRE(cargo.was_copied(heads));
  });
}

TEST_CASE("run_lengths gives each run's key and length", "[scan]") {
  for_each_keys([](Context& context, const std::vector<Index>& keys, const Numbers& placed) {
    const auto expected = sums_of_runs(keys, std::vector<Index>(keys.size(), 1));
    const Index room = std::ssize(expected) + placed.size % 2;
    const Numbers unique_keys = blank(context, placed.type, room);
    const Numbers lengths = blank(context, index_types.at(placed.size % 4), room);
    REQUIRE(run_lengths(context, placed, unique_keys, lengths) == std::ssize(expected));
    REQUIRE(same(unique_keys.values(), padded(unique_of(keys), room)));
    REQUIRE(same(lengths.values(), padded(expected, room)));
  });
}

TEST_CASE("reduce_by_key sums each run of each column", "[scan]") {
  for_each_keys([](Context& context, const std::vector<Index>& keys, const Numbers& placed) {
    const auto terms = random_terms(placed.size);
    const auto expected = sums_of_runs(keys, terms);
    const Index room = std::ssize(expected) + placed.size % 2;
    const Numbers unique_keys = blank(context, placed.type, room);
    const std::array sums{blank(context, Type::int64, room), blank(context, Type::int32, room, 1),
                          blank(context, Type::float64, room)};
    REQUIRE(reduce_by_key(context, placed, unique_keys,
                          {Numbers(context, Type::int8, terms), Numbers(context, Type::int32, terms),
                           Numbers(context, Type::float64, terms)},
                          {sums[0], sums[1], sums[2]}) == std::ssize(expected));
    REQUIRE(same(unique_keys.values(), padded(unique_of(keys), room)));
    for (const Numbers& column : sums) REQUIRE(same(column.values(), padded(expected, room)));
  });
}

TEST_CASE("reduce_by_key sums each component of a View of rank 2", "[scan]") {
  on_every_backend(check_vector_sums<Kokkos::LayoutRight>);
  on_every_backend(check_vector_sums<Kokkos::LayoutLeft>);
}

TEST_CASE("scan_by_key starts from zero in each run, in place or not", "[scan]") {
  for_each_keys([](Context& context, const std::vector<Index>& keys, const Numbers& placed) {
    const auto terms = random_terms(placed.size);
    std::vector<Index> before(terms.size());
    std::vector<Index> through(terms.size());
    for (const auto& [first, end] : runs_of(keys)) {
      std::exclusive_scan(terms.begin() + first, terms.begin() + end, before.begin() + first, Index{0});
      std::inclusive_scan(terms.begin() + first, terms.begin() + end, through.begin() + first);
    }
    const Numbers values(context, placed.size % 2 == 0 ? Type::int32 : Type::float32, terms);
    const Numbers wide = blank(context, placed.size % 2 == 0 ? Type::int64 : Type::float64, placed.size + 1);
    scan_by_key(context, placed, values, wide, Scan::inclusive);
    REQUIRE(same(wide.values(), padded(through, wide.size)));
    scan_by_key(context, placed, values, values, Scan::exclusive);
    REQUIRE(same(values.values(), before));
  });
}

// A compiler has been seen to leave the x87 registers full here, which turns the next long double into NaN.
TEST_CASE("A sum from an initial value works after scan_by_key", "[scan]") {
  on_every_backend([](Context& context) {
    const Numbers values(context, Type::int32, {1, 1, 1});
    scan_by_key(context, blank(context, Type::int32, 3), values, values, Scan::inclusive);
    exclusive_scan(context, values, values, {.initial = 10});
    CHECK(values.values() == std::vector<Index>{10, 11, 13});
  });
}

TEST_CASE("Keys of any width are equal only if every byte is", "[scan]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(3);
    const Index size = 3000;
    const Sources heads = heads_of(random_runs(random, size, 3));
    const Numbers rows(context, Type::int32, ascending(size));
    for (const Index width : {1, 2, 3, 4, 8, 12, 16, 17, 300}) {
      // Each run's key differs from the last one's in one bit.
      Bytes by_rows(size * width);
      Bytes by_components(size * width);
      Bytes key = random_bytes(random, width);
      for (Index row = 0; row < size; ++row) {
        if (std::ranges::binary_search(heads, row)) key[random() % width] ^= 1 << random() % 8;
        for (Index b = 0; b < width; ++b) by_rows[row * width + b] = by_components[b * size + row] = key[b];
      }
      const auto check = [&](const char* form, Input keys) {
        CAPTURE(width, form);
        const Numbers firsts = blank(context, Type::int32, std::ssize(heads));
        REQUIRE(unique(context, keys, {rows}, {firsts}) == firsts.size);
        REQUIRE(same(firsts.values(), heads));
      };
      check("unaligned structs", Guarded(context, by_rows, width, Type::opaque, 1));
      check("strings", as_matrix<char, Kokkos::LayoutRight>(context, Guarded(context, by_rows, 1), width));
      check("LayoutLeft", as_matrix<char, Kokkos::LayoutLeft>(context, Guarded(context, by_components, 1), width));
    }
  });
}

TEST_CASE("Among floating keys, zeros of either sign are equal, and no NaNs are", "[scan]") {
  on_every_backend([](Context& context) {
    const auto check = [&]<class T>(T nan) {
      const Elements<T> keys(context, {-0.0, 0.0, nan, nan, 1, 1});
      const Elements<T> unique_keys(context, std::vector<T>(4));
      const Numbers lengths = blank(context, Type::int32, 4);
      CHECK(run_lengths(context, keys, unique_keys, lengths) == 4);
      CHECK(lengths.values() == std::vector<Index>{2, 1, 1, 2});
      CHECK(unique(context, keys, unique_keys) == 4);
      CHECK(std::signbit(unique_keys.values().front()));
    };
    check(std::nanf(""));
    check(std::nan(""));

    // So too as components, here of the rows (0, 0), (-0, -0), (0, 0) or (0, -0), (0, -0), (0, 0).
    const Elements<double> zeros(context, {0.0, 0.0, -0.0, -0.0, 0.0, 0.0});
    CHECK(unique(context, as_matrix<double, Kokkos::LayoutRight>(context, zeros, 2), {}, {}) == 1);
    CHECK(unique(context, as_matrix<double, Kokkos::LayoutLeft>(context, zeros, 2), {}, {}) == 1);
  });
}

TEST_CASE("A sum that does not fit is an error only within a run", "[scan]") {
  on_every_backend([](Context& context) {
    const Numbers terms(context, Type::int8, {100, 100, 27, 100, 28});
    const Numbers keys(context, Type::int32, {1, 2, 2, 3, 3});
    const Numbers unique_keys = blank(context, Type::int32, 3);
    const Numbers out = blank(context, Type::int8, 5);
    check_error([&] { reduce_by_key(context, keys, unique_keys, {terms}, {out}); },
                {"trommel::reduce_by_key", "run 2 in from[0]", "int8"});
    check_error([&] { scan_by_key(context, keys, terms, out, Scan::inclusive); },
                {"trommel::scan_by_key", "out[4]", "int8"});

    scan_by_key(context, keys, terms, out, Scan::exclusive);
    CHECK(out.values() == std::vector<Index>{0, 0, 100, 0, 100});
  });
}

TEST_CASE("The calls on runs end the last one at the size given", "[scan]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, {5, 5, 6, 6, 6, 7});
    const Numbers terms(context, Type::int32, {1, 2, 3, 4, 5, 6});
    const auto check = [&](Index size, const std::vector<Index>& lengths, const std::vector<Index>& sums,
                           const std::vector<Index>& running) {
      CAPTURE(size);
      const Numbers given = counter(context, size);
      const Numbers count = counter(context);
      const Numbers unique_keys = blank(context, Type::int32, 2);
      const Numbers out = blank(context, Type::int32, 6);
      CHECK(unique(context, keys, {keys}, {unique_keys}, {.size = given}) == std::ssize(lengths));
      CHECK(run_lengths(context, keys, unique_keys, out, {.size = given}) == std::ssize(lengths));
      CHECK(out.values() == padded(lengths, 6));
      CHECK(reduce_by_key(context, keys, unique_keys, {terms}, {out}, {.size = given, .count = count}) ==
            count_not_fetched);
      CHECK(count.values().front() == std::ssize(sums));
      CHECK(out.values() == padded(sums, 6));
      scan_by_key(context, keys, terms, out, Scan::inclusive, {.size = given});
      CHECK(out.values() == padded(running, 6));
    };
    check(0, {}, {}, {});
    check(4, {2, 2}, {3, 7}, {1, 3, 3, 7});
  });
}

TEST_CASE("The calls on runs name what is wrong, and stay within a short output", "[scan]") {
  on_every_backend([](Context& context) {
    const Numbers keys(context, Type::int32, ascending(9000));
    const Numbers roomy = blank(context, Type::int32, 9000);
    const Numbers other = blank(context, Type::int32, 9000);
    const Numbers tight = blank(context, Type::int32, 10);
    check_error([&] { unique(context, keys, tight); }, {"trommel::unique", "has 10 rows", "needs 9000"});
    check_error([&] { run_lengths(context, keys, tight, roomy); }, {"unique_keys has 10 rows", "needs 9000"});
    check_error([&] { run_lengths(context, keys, roomy, tight); }, {"lengths has 10 rows", "needs 9000"});
    check_error([&] { reduce_by_key(context, keys, tight, {keys}, {roomy}); }, {"unique_keys has 10", "needs 9000"});
    check_error([&] { reduce_by_key(context, keys, roomy, {keys}, {tight}); }, {"sums[0] has 10 rows", "needs 9000"});
    check_error([&] { scan_by_key(context, keys, keys, tight, Scan::inclusive); }, {"out has 10 rows", "needs 9000"});
    CHECK_NOTHROW(tight.bytes());

    const Numbers shorts = blank(context, Type::int16, 9000);
    check_error([&] { unique(context, keys, keys); }, {"overlaps"});
    check_error([&] { unique(context, keys, {tight}, {roomy}); }, {"keys has 9000 rows", "10"});
    check_error([&] { run_lengths(context, keys, roomy, roomy); }, {"overlaps"});
    check_error([&] { run_lengths(context, keys, roomy, shorts); }, {"lengths", "int16"});
    check_error([&] { run_lengths(context, keys, shorts, roomy); }, {"unique_keys", "int16"});
    check_error([&] { reduce_by_key(context, keys, roomy, {keys}, {shorts}); }, {"int32", "int16"});
    check_error([&] { reduce_by_key(context, keys, roomy, {keys}, {}); }, {"from has 1 column"});
    check_error([&] { reduce_by_key(context, keys, roomy, {tight}, {other}); }, {"9000", "10"});
    check_error([&] { reduce_by_key(context, keys, roomy, {keys}, {roomy}); }, {"overlaps"});
    check_error([&] { reduce_by_key(context, keys, roomy, {other}, {other}); }, {"overlaps"});
    check_error([&] { scan_by_key(context, keys, tight, roomy, Scan::inclusive); }, {"9000", "10"});
  });
}

}  // namespace trommel::test
