// One step of a particle code: move the particles, drop those that leave the box, and group the rest by the rank that
// owns them, ready to be sent. The host waits once, at the end.
#include <iostream>
#include <trommel/select_if.hpp>
#include <trommel/trommel.hpp>

namespace {

using trommel::Index;
using Space = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;

constexpr Index capacity = 100'000;
constexpr int ranks = 4;  // each owns a slab of the box, which spans x from 0 to 1

struct Particles {
  using Field = Kokkos::View<double*>;
  Field x{"x", capacity}, y{"y", capacity}, z{"z", capacity};
  Field vx{"vx", capacity}, vy{"vy", capacity}, vz{"vz", capacity};
  Field mass{"mass", capacity}, charge{"charge", capacity}, weight{"weight", capacity}, age{"age", capacity};
  Kokkos::View<int*> id{"id", capacity};

  template <class Column>
  [[nodiscard]] std::vector<Column> columns() const {
    return {x, y, z, vx, vy, vz, mass, charge, weight, age, id};
  }
};

/// Spreads the particles evenly, flying away from the middle.
void launch(const Space& exec, const Particles& p) {
  Kokkos::parallel_for(
      "launch", Rows(exec, 0, capacity), KOKKOS_LAMBDA(Index i) {
        p.x(i) = (static_cast<double>(i) + 0.5) / capacity;
        p.vx(i) = p.x(i) - 0.5;
        p.id(i) = static_cast<int>(i);
      });
}

void step(const Space& exec, const Particles& p, double dt) {
  const Particles outgoing;
  const Kokkos::View<int*> owner("owner", capacity);
  const Kokkos::View<Index> count("count");
  const Kokkos::View<Index*> offsets("offsets", ranks + 1);
  trommel::Context context(exec);  // a time loop keeps all of these, and then allocates nothing

  Kokkos::parallel_for(
      "move", Rows(exec, 0, capacity), KOKKOS_LAMBDA(Index i) {
        p.x(i) += dt * p.vx(i);
        p.y(i) += dt * p.vy(i);
        p.z(i) += dt * p.vz(i);
        p.age(i) += dt;
      });

  // The number left stays on the device, where the kernel and the call that follow read it.
  const auto has_left = KOKKOS_LAMBDA(Index i) { return p.x(i) < 0 || p.x(i) >= 1; };
  trommel::remove_if(context, has_left, p.columns<trommel::Output>(), {.count = count, .check = trommel::Check::later});

  Kokkos::parallel_for(
      "find_owners", Rows(exec, 0, capacity), KOKKOS_LAMBDA(Index i) {
        if (i < count()) owner(i) = static_cast<int>(p.x(i) * ranks);
      });
  trommel::partition_by(context, owner, ranks, p.columns<trommel::Input>(), outgoing.columns<trommel::Output>(),
                        offsets, {.size = count, .check = trommel::Check::later});

  const auto starts = Kokkos::create_mirror_view(offsets);
  Kokkos::deep_copy(exec, starts, offsets);
  context.fence();
  context.check();  // throws if an owner was out of range

  std::cout << starts(ranks) << " of " << capacity << " particles stay in the box\n";
  for (int rank = 0; rank < ranks; ++rank) {
    std::cout << "rank " << rank << " gets " << starts(rank + 1) - starts(rank) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Space exec;
  const Particles particles;
  launch(exec, particles);
  step(exec, particles, 0.25);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
