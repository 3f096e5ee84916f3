#include "support/guarded.hpp"
#include "support/tiles.hpp"

namespace trommel::test {
namespace {

constexpr std::array both_kinds{Scan::exclusive, Scan::inclusive};

void sum(Context& context, Scan kind, Input in, Output out, const SumOptions& options = {}) {
  if (kind == Scan::exclusive) {
    exclusive_scan(context, in, out, options);
  } else {
    inclusive_scan(context, in, out, options);
  }
}

/// The whole numbers that a type holds exactly, as far as an Index does too.
std::pair<Index, Index> range_of(Type type) {
  if (type == Type::boolean) return {0, 1};
  // Half of what the mantissa allows, since the sum of a stretch may be twice any running sum.
  if (!is_integer(type)) return {-(1 << 23), 1 << 23};
  const bool is_signed = is_signed_integer(type);
  const Index greatest = std::numeric_limits<Index>::max() >> std::max(0, 63 + is_signed - 8 * width_of(type));
  return {is_signed ? -greatest - 1 : 0, greatest};
}

/// Terms whose running sums roam over all that `out` holds, and never leave it. The sum of a stretch of them may.
std::vector<Index> random_terms(Index size, Type in, Type out, Index initial) {
  std::mt19937_64 random(size);
  const auto [least_term, greatest_term] = range_of(in);
  const auto [least, greatest] = range_of(out);
  auto terms = random_integers(random, size, least_term, greatest_term);
  Index sum = initial;
  for (Index row = 0; row < size; ++row) {
    // Sums that only grow are paced, or they would end in the first tile.
    const Index ceiling = least_term < 0 ? greatest : greatest - (greatest / size * (size - 1 - row));
    Index next = 0;
    if (__builtin_add_overflow(sum, terms[row], &next) || next < least || next > ceiling) terms[row] = 0;
    sum += terms[row];
  }
  return terms;
}

void check_sums(Context& context, Type in_type, Type out_type, Index size) {
  CAPTURE(name_of(in_type), name_of(out_type), size);
  const Index initial = size % 2 * 5;
  const auto terms = random_terms(size, in_type, out_type, initial);
  std::vector<Index> sums{initial};
  for (const Index term : terms) sums.push_back(sums.back() + term);

  const Numbers in(context, in_type, terms, size % 3);
  for (const Scan kind : both_kinds) {
    CAPTURE(kind);
    const auto first = sums.begin() + (kind == Scan::inclusive ? 1 : 0);
    const std::vector<Index> expected(first, first + size);
    const Numbers out = blank(context, out_type, size + 2, size % 5);
    const Numbers total = blank(context, out_type, 1);
    sum(context, kind, in, out, {.initial = initial, .total = total});
    REQUIRE(same(out.values(), padded(expected, size + 2)));
    REQUIRE(total.values().front() == sums.back());
    if (in_type == out_type) {
      const Numbers in_place(context, in_type, terms, size % 3);
      sum(context, kind, in_place, in_place, {.initial = initial});
      REQUIRE(same(in_place.values(), expected));
    }
  }
}

}  // namespace

TEST_CASE("Sums are right around every tile's edge, in place or not", "[scan]") {
  on_every_backend([](Context& context) {
    for (const Index size : scan_sizes()) {
      check_sums(context, Type::int32, Type::int32, size);
      check_sums(context, Type::int64, Type::int64, size);
      check_sums(context, Type::uint8, Type::int64, size);
      check_sums(context, Type::float64, Type::float64, size);
    }
  });
}

TEST_CASE("Sums go from every type into every type as wide", "[scan]") {
  on_every_backend([](Context& context) {
    for (const Index size : {0, 1, 100, 131'073}) {
      for (const Type out : integer_types) {
        check_sums(context, Type::boolean, out, size);
        for (const Type in : integer_types) {
          if (width_of(in) <= width_of(out)) check_sums(context, in, out, size);
        }
      }
      check_sums(context, Type::float32, Type::float32, size);
      check_sums(context, Type::float32, Type::float64, size);
    }
  });
}

TEST_CASE("Sums span more tiles than one look back, and fill unaligned outputs too large for a cache", "[scan]") {
  std::mt19937_64 random(1);
  const auto terms = random_integers(random, very_many_tiles, -100, 200);
  std::vector<int> expected(terms.size());
  std::exclusive_scan(terms.begin(), terms.end(), expected.begin(), 0);
  on_every_backend([&](Context& context) {
    const Elements<int> in(context, terms, 1);
    const Elements<int> out(context, terms, 3);
    exclusive_scan(context, in, out);
    CHECK(same(out.values(), expected));
    exclusive_scan(context, in, in);
    CHECK(same(in.values(), expected));
  });
}

TEST_CASE("A sum's total goes into a variable, a View of rank 0, or the end of the offsets", "[scan]") {
  const Kokkos::DefaultExecutionSpace exec;
  const Index size = 10'000;
  const Kokkos::View<std::uint8_t*> counts("counts", size);
  const Kokkos::View<Index*> offsets("offsets", size + 1);
  Kokkos::deep_copy(counts, 200);
  const auto fetched = [](const auto& view) {
    Index value = 0;
    Kokkos::deep_copy(value, view);
    return value;
  };

  Index variable = 0;
  exclusive_scan(exec, counts, offsets, {.initial = -7, .total = variable});
  CHECK(variable == 1'999'993);

  const Kokkos::View<Index> scalar("scalar");
  inclusive_scan(exec, counts, offsets, {.total = scalar});
  CHECK(fetched(scalar) == 2'000'000);

  const Kokkos::View<Index, Kokkos::HostSpace> on_host("on_host");
  inclusive_scan(exec, counts, offsets, {.initial = 1, .total = on_host});
  exec.fence();
  CHECK(on_host() == 2'000'001);

  const auto end = Kokkos::subview(offsets, size);
  exclusive_scan(exec, counts, offsets, {.total = end});
  CHECK(fetched(Kokkos::subview(offsets, size - 1)) == 1'999'800);
  CHECK(fetched(end) == 2'000'000);

  exclusive_scan(exec, Kokkos::View<int*>(), Kokkos::View<Index*>(), {.initial = 3, .total = variable});
  CHECK(variable == 3);
}

TEST_CASE("A sum starts from any value that its output holds", "[scan]") {
  on_every_backend([](Context& context) {
    constexpr std::uint64_t greatest = std::numeric_limits<std::uint64_t>::max();
    const Elements<std::uint64_t> words(context, {1, 2});
    inclusive_scan(context, words, words, {.initial = greatest - 3});
    CHECK(words.values() == std::vector{greatest - 2, greatest});

    const Elements<double> halves(context, {0.5, 0.5});
    exclusive_scan(context, halves, halves, {.initial = 0.25});
    CHECK(halves.values() == std::vector{0.25, 0.75});

    const Numbers bytes(context, Type::uint8, {0});
    for (const double initial : {-1.0, 256.0, 0.5, std::nan("")}) {
      CAPTURE(initial);
      check_error([&] { exclusive_scan(context, bytes, bytes, {.initial = initial}); }, {"initial", "uint8"});
    }
  });
}

TEST_CASE("A sum that does not fit is an error that names its first row", "[scan]") {
  on_every_backend([](Context& context) {
    for (const Type type : integer_types) {
      const auto [least, greatest] = range_of(type);
      for (const Index row : {1, 7936, 45'678}) {
        CAPTURE(name_of(type));
        const std::string offender = "through in[" + std::to_string(row) + ']';
        const auto check = [&](Index first, Index culprit) {
          std::vector<Index> terms(50'000);
          terms[0] = first;
          terms[row] = culprit;
          // A signed sum comes back into range, which must not hide that it left.
          terms[row + 2] = is_signed_integer(type) ? -culprit : culprit;
          const Numbers in(context, type, terms);
          const Numbers out = blank(context, type, in.size);
          check_error([&] { inclusive_scan(context, in, out); },
                      {"trommel::inclusive_scan", offender, std::string(name_of(type))});
          check_error([&] { exclusive_scan(context, in, in); }, {"trommel::exclusive_scan", offender});
        };
        check(is_signed_integer(type) ? greatest : -1, 1);
        if (is_signed_integer(type)) check(least, -1);
      }
    }
  });
}

TEST_CASE("A sum is checked against the output's type, whatever the input's", "[scan]") {
  on_every_backend([](Context& context) {
    const auto check = [&](Type in, const std::vector<Index>& terms, Type out, Index initial, const char* offender) {
      CAPTURE(name_of(in), name_of(out));
      const Numbers sums = blank(context, out, std::ssize(terms));
      check_error([&] { inclusive_scan(context, Numbers(context, in, terms), sums, {.initial = initial}); },
                  {offender});
    };
    check(Type::int8, {5, -5, -1, 9}, Type::uint64, 0, "in[2]");
    check(Type::int64, {5, -5, -1, 9}, Type::uint64, 0, "in[2]");
    check(Type::uint32, {0, Index{1} << 31}, Type::int32, 0, "in[1]");
    check(Type::uint64, {1, -1}, Type::int64, 0, "in[1]");
    check(Type::boolean, std::vector<Index>(300, 1), Type::uint8, 0, "in[255]");
    check(Type::uint8, {1, 1, 1}, Type::int64, std::numeric_limits<Index>::max() - 2, "in[2]");

    // A term that the output's type cannot hold is no fault while the sums fit.
    const Numbers sums = blank(context, Type::int8, 1);
    inclusive_scan(context, Numbers(context, Type::uint8, {200}), sums, {.initial = -100});
    CHECK(sums.values().front() == 100);
  });
}

TEST_CASE("An exclusive sum whose total alone does not fit is an error only if the total is asked for", "[scan]") {
  on_every_backend([](Context& context) {
    const Numbers in(context, Type::uint8, {100, 155, 1});
    const Numbers out = blank(context, Type::uint8, 3);
    exclusive_scan(context, in, out);
    CHECK(out.values() == std::vector<Index>{0, 100, 255});
    std::uint8_t total = 0;
    check_error([&] { exclusive_scan(context, in, out, {.total = total}); }, {"through in[2]", "uint8"});

    // The same where the last row is set by a size.
    const Numbers longer(context, Type::uint8, {100, 155, 1, 9, 9});
    CHECK_NOTHROW(exclusive_scan(context, longer, longer, {.size = counter(context, 3)}));
  });
}

TEST_CASE("Sums of floats are close, and repeat bit for bit", "[scan]") {
  std::mt19937_64 random(2);
  std::vector<float> terms(many_tiles * 4);
  for (float& term : terms) term = std::uniform_real_distribution<float>(0, 1)(random);
  const double exact = std::accumulate(terms.begin(), terms.end(), 0.0);
  on_every_backend([&](Context& context) {
    const Elements<float> in(context, terms);
    const Elements<float> out(context, terms);
    inclusive_scan(context, in, out);
    const auto first = out.values();
    CHECK(std::abs(first.back() - exact) < 1e-4 * exact);
    for (int run = 0; run < 10; ++run) {
      inclusive_scan(context, in, out);
      REQUIRE(same(out.values(), first));
    }
  });
}

TEST_CASE("An infinite term spoils no sum before it", "[scan]") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  std::vector<double> terms(100, 1);
  terms[42] = infinity;
  std::vector<double> expected(terms.size());
  std::exclusive_scan(terms.begin(), terms.end(), expected.begin(), 0.0);
  on_every_backend([&](Context& context) {
    const Elements<double> values(context, terms);
    exclusive_scan(context, values, values);
    CHECK(same(values.values(), expected));
  });
}

TEST_CASE("Sums name what is wrong with their arguments", "[scan]") {
  on_every_backend([](Context& context) {
    const Numbers in = blank(context, Type::int32, 4);
    const Numbers out = blank(context, Type::int32, 4);
    for (const Scan kind : both_kinds) {
      const auto check = [&](Input from, Output to, const SumOptions& options, const std::vector<std::string>& parts) {
        check_error([&] { sum(context, kind, from, to, options); }, parts);
      };
      check(in, rows_of(out, 0, 3), {}, {"clusive_scan: out has 3 rows", "needs 4"});
      check(rows_of(in, 0, 3), rows_of(in, 1, 3), {}, {"out overlaps in"});
      check(Input(in.data, 4, 2, Type::int16, in.memory), in, {}, {"out overlaps in"});
      check(in, blank(context, Type::int16, 4), {}, {"int32", "int16"});
      check(in, blank(context, Type::float64, 4), {}, {"int32", "double"});
      check(blank(context, Type::float32, 4), out, {}, {"float", "int32"});
      check(blank(context, Type::float64, 4), blank(context, Type::float32, 4), {}, {"double", "float"});
      check(Numbers(context, Type::boolean, {1}), Numbers(context, Type::boolean, {1}), {}, {"bool"});
      check(Guarded(context, Bytes(4), 4), out, {}, {"opaque"});
      check(in, out, {.total = counter(context)}, {"total", "int32"});
      check(in, out, {.total = blank(context, Type::int32, 2)}, {"total"});
      check(in, out, {.total = rows_of(out, 3, 1)}, {"total", "overlaps"});
    }
    CHECK(out.values() == padded({}, 4));
  });
}

}  // namespace trommel::test
