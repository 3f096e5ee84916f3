// The distributions of keys. Each key is a function of its row.
#pragma once

#include "support/arrays.hpp"

namespace trommel::perf {

enum class Shape : std::uint8_t {
  uniform,
  normal,
  morton,
  zipf,
  few_distinct,
  nearly_sorted,
  all_equal,
  cells,
  sparse_bits
};

constexpr int cell_bits = 20;

/// Of a point in one of 256 round clusters, whose radii are from 1/16 to 1/2,048 of a periodic box.
KOKKOS_INLINE_FUNCTION std::uint64_t morton_code(Index row) {
  constexpr int bits = 21;
  const auto cluster = static_cast<Index>(noise(~row) % 256);
  const double radius = 1.0 / (16 << cluster % 8);
  std::uint64_t code = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double position = 1 + fraction(3 * cluster + axis) + radius * normal(3 * row + axis);
    const auto cell = static_cast<std::uint64_t>(position * (1 << bits));
    for (int bit = 0; bit < bits; ++bit) code |= (cell >> bit & 1) << (3 * bit + axis);
  }
  return code;
}

template <class Key>
struct MakeKeys {
  Key* keys;
  Index rows;
  Shape shape;

  KOKKOS_FUNCTION void operator()(Index row) const { keys[row] = key_of(row); }

  [[nodiscard]] KOKKOS_FUNCTION Key key_of(Index row) const {
    switch (shape) {
      case Shape::uniform:
        return std::is_floating_point_v<Key> ? static_cast<Key>(fraction(row)) : static_cast<Key>(noise(row));
      case Shape::normal:
        return static_cast<Key>(normal(row));
      case Shape::morton:
        return static_cast<Key>(morton_code(row));
      case Shape::zipf:  // k, up to the number of rows, has a chance of about 1 / k
        return static_cast<Key>(Kokkos::pow(static_cast<double>(rows), fraction(row)));
      case Shape::few_distinct:
        return static_cast<Key>(noise(static_cast<Index>(noise(row) % 16)));
      case Shape::nearly_sorted:  // one row in a hundred has another's key
        return static_cast<Key>((noise(row) % 100 == 0 ? noise(~row) % rows : row) * (~std::uint64_t{0} / rows) >>
                                (64 - 8 * sizeof(Key)));
      case Shape::cells:
        return static_cast<Key>(noise(row) >> (64 - cell_bits));
      case Shape::sparse_bits:
        return static_cast<Key>(noise(row) & noise(~row) & noise(rows + row));
      case Shape::all_equal:
        break;
    }
    return static_cast<Key>(noise(0));
  }
};

template <class Key, class Space>
Kokkos::View<Key*, Space> make_keys(const Space& exec, Index rows, Shape shape) {
  const auto keys = blank<Key>(exec, rows);
  Kokkos::parallel_for(detail::range(exec, rows), MakeKeys<Key>{keys.data(), rows, shape});
  return keys;
}

}  // namespace trommel::perf
