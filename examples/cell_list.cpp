// A cell list in a time loop: sort the particles by the cell that they lie in, then find each one's neighbours in the
// 27 cells around it. The loop allocates nothing, and the host waits once a step, for the count that it prints.
#include <iostream>
#include <trommel/trommel.hpp>

namespace {

using trommel::Index;
using Space = Kokkos::DefaultExecutionSpace;
using Rows = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>;
using Vectors = Kokkos::View<double* [3]>;

// The box spans 0 to 1 on each axis, and is periodic.
constexpr int lattice_side = 32;
constexpr Index particle_count = Index{lattice_side} * lattice_side * lattice_side;
constexpr double spacing = 1.0 / lattice_side;
constexpr double cutoff = 1.2 * spacing;
constexpr int grid_side = static_cast<int>(1 / cutoff);  // so that no cell is narrower than the cutoff
constexpr int cell_count = grid_side * grid_side * grid_side;

struct Particles {
  Vectors position{"position", particle_count};
  Vectors velocity{"velocity", particle_count};
  Kokkos::View<int*> cell{"cell", particle_count};
};

/// The cell that holds particle i, or one that lies a number of cells from it along each axis.
KOKKOS_FUNCTION int cell_near(const Vectors& position, Index i, Kokkos::Array<int, 3> shift = {}) {
  int cell = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int place = static_cast<int>(position(i, axis) * grid_side) + shift[axis];
    cell = cell * grid_side + (place + grid_side) % grid_side;
  }
  return cell;
}

KOKKOS_FUNCTION bool are_neighbours(const Vectors& position, Index i, Index j) {
  double square = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double apart = position(i, axis) - position(j, axis);
    const double to_nearest_image = apart - Kokkos::round(apart);
    square += to_nearest_image * to_nearest_image;
  }
  return square < cutoff * cutoff;
}

/// A cubic lattice in which every other layer slides along x, by one spacing in unit time.
void launch(const Space& exec, const Particles& p) {
  Kokkos::parallel_for(
      "launch", Rows(exec, 0, particle_count), KOKKOS_LAMBDA(Index i) {
        const Index layer = i / lattice_side / lattice_side;
        p.position(i, 0) = spacing * static_cast<double>(i % lattice_side);
        p.position(i, 1) = spacing * static_cast<double>(i / lattice_side % lattice_side);
        p.position(i, 2) = spacing * static_cast<double>(layer);
        p.velocity(i, 0) = layer % 2 == 0 ? 0 : spacing;
      });
}

void move(const Space& exec, const Particles& p, double dt) {
  Kokkos::parallel_for(
      "move", Rows(exec, 0, particle_count), KOKKOS_LAMBDA(Index i) {
        for (int axis = 0; axis < 3; ++axis) {
          const double moved = p.position(i, axis) + dt * p.velocity(i, axis);
          p.position(i, axis) = moved - Kokkos::floor(moved);
        }
        p.cell(i) = cell_near(p.position, i);
      });
}

Index count_pairs(const Space& exec, const Vectors& position, const Kokkos::View<int*>& starts) {
  Index pairs = 0;
  Kokkos::parallel_reduce(
      "count_pairs", Rows(exec, 0, particle_count),
      KOKKOS_LAMBDA(Index i, Index & found) {
        for (int around = 0; around < 27; ++around) {
          const int cell = cell_near(position, i, {around / 9 - 1, around / 3 % 3 - 1, around % 3 - 1});
          for (Index j = starts(cell); j < starts(cell + 1); ++j) {
            if (j > i && are_neighbours(position, i, j)) ++found;
          }
        }
      },
      pairs);
  return pairs;
}

void simulate(const Space& exec, const Particles& p) {
  const Kokkos::View<int*> starts("starts", cell_count + 1);
  trommel::Context context(exec);
  context.reserve(trommel::sort_scratch_bytes(particle_count, sizeof(int), 3 * sizeof(double)));

  for (int step = 1; step <= 4; ++step) {
    move(exec, p, 0.5);
    trommel::bin_by(context, p.cell, cell_count, {p.position, p.velocity}, starts, {.check = trommel::Check::later});
    const Index pairs = count_pairs(exec, p.position, starts);
    context.check();  // throws if a cell was out of range
    std::cout << "step " << step << ": " << pairs << " pairs\n";
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Space exec;
  const Particles particles;
  launch(exec, particles);
  simulate(exec, particles);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
