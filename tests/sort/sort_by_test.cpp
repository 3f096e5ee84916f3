#include <trommel/sort_by.hpp>

#include "sort/serial_sort.hpp"

namespace trommel::test {
namespace {

struct Particle {
  double energy;
  std::int32_t cell;
  std::int32_t id;

  bool operator==(const Particle&) const = default;
};

struct EnergyOf {
  KOKKOS_FUNCTION double operator()(const Particle& particle) const { return particle.energy; }
};

struct CellOf {
  KOKKOS_FUNCTION std::int32_t operator()(const Particle& particle) const { return particle.cell; }
};

struct IsOdd {
  Index* calls;

  KOKKOS_FUNCTION bool operator()(int value) const {
    Kokkos::atomic_inc(calls);
    return value % 2 != 0;
  }
};

struct Sample {
  Keys energies;
  Keys cells;
  std::vector<Particle> particles;

  explicit Sample(Index size)
      : energies(draw("normal numbers", Type::float64, size)), cells(draw("around zero", Type::int32, size)) {
    for (std::int32_t id = 0; id < size; ++id) {
      particles.push_back({std::bit_cast<double>(energies.words[id]), static_cast<std::int32_t>(cells.words[id]), id});
    }
  }

  [[nodiscard]] std::vector<Particle> in_order(const Sources& sources) const {
    std::vector<Particle> result = particles;
    for (Index row = 0; row < std::ssize(sources); ++row) result[row] = particles[sources[row]];
    return result;
  }
};

constexpr std::array<Index, 4> sizes{0, 1, 1000, 50'003};

}  // namespace

TEST_CASE("sort takes a key functor", "[sort]") {
  for (const Index size : sizes) {
    CAPTURE(size);
    const Sample sample(size);
    const auto expected = sample.in_order(serial_sort(sample.energies, {.descending = true}, {0, size}));
    on_every_backend([&](Context& context) {
      const Elements particles(context, sample.particles, 1);
      with_space(context,
                 [&](const auto& exec) { sort(context, particles.view(exec), EnergyOf(), {.descending = true}); });
      CHECK(same(particles.values(), expected));
    });
  }
}

TEST_CASE("sort_by_key takes a key functor, with a range of bits and a size", "[sort]") {
  for (const Index size : sizes) {
    CAPTURE(size);
    const Sample sample(size + 10);
    SortOptions options{.first_bit = 2, .bits = 7};
    const Sources sources = serial_sort(sample.cells, options, {0, size});
    on_every_backend([&](Context& context) {
      const Elements particles(context, sample.particles);
      const Cargo cargo(context, usual_shapes(), 0, particles.size);
      const Numbers taking_part = counter(context, size);
      options.size = taking_part;
      with_space(context,
                 [&](const auto& exec) { sort_by_key(context, particles.view(exec), CellOf(), cargo.to(), options); });
      CHECK(same(particles.values(), sample.in_order(sources)));
      CHECK(cargo.was_rearranged(sources));
    });
  }
}

TEST_CASE("argsort takes a key functor", "[sort]") {
  for (const Index size : sizes) {
    CAPTURE(size);
    const Sample sample(size);
    const Sources sources = serial_sort(sample.cells, {}, {0, size});
    on_every_backend([&](Context& context) {
      const Elements particles(context, sample.particles);
      const Numbers order = blank(context, Type::int32, size);
      with_space(context, [&](const auto& exec) {
        argsort(context, particles.view(exec), CellOf(), order);
        CHECK(same(values_of<Index>(context, argsort(context, particles.view(exec), CellOf())), sources));
      });
      CHECK(same(order.values(), sources));
      CHECK(same(particles.values(), sample.particles));
    });
  }
}

TEST_CASE("A key functor is evaluated once for each element that takes part", "[sort]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Elements<int> values(context, {7, 4, 1, 6, 3, 2, 0});
  const Numbers calls = counter(context, 0);
  sort(exec, values.view(exec), IsOdd{calls.as<Index>()}, {.size = counter(context, 6)});
  CHECK(values.values() == std::vector{4, 6, 2, 7, 1, 3, 0});
  CHECK(calls.values() == std::vector<Index>{6});
}

TEST_CASE("Sorts with a key functor name their faults", "[sort]") {
  const Kokkos::DefaultExecutionSpace exec;
  Context context(exec);
  const Kokkos::View<Particle*> particles("particles", 3);
  const Numbers two = blank(context, Type::int32, 2);
  check_error([&] { sort(context, particles, EnergyOf(), {.bits = 8}); }, {"trommel::sort", "are for integers"});
  check_error([&] { sort_by_key(context, particles, CellOf(), {two}); }, {"trommel::sort_by_key", "values has 3 rows"});
  check_error([&] { sort_by_key(context, particles, CellOf(), {particles}); }, {"values", "overlaps", "columns[0]"});
  check_error([&] { argsort(context, particles, CellOf(), two); }, {"trommel::argsort", "order has 2 rows"});
}

}  // namespace trommel::test
