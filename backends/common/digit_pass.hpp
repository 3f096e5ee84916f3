// One stable pass that groups rows by a digit of their keys. Each tile of rows counts its digits. The counts lie digit
// by digit, so that their scan gives every tile its place in every group.
#pragma once

#include "common/base.hpp"

namespace trommel {

/// More would leave a tile too few rows of each to write whole lines.
constexpr std::uint32_t most_digits = 1024;

struct Digits {
  const void* keys;
  Index key_width;
  std::uint32_t count;  // of different digits, and the digit of a row that is dropped
  int shift = 0;
  std::uint32_t mask = ~0U;
  std::uint64_t greatest_key = ~std::uint64_t{0};  // as unsigned; those above are dropped
  bool is_signed = false;                          // so that -1 is dropped without a fault
  Alarm out_of_range{};

  [[nodiscard]] TROMMEL_FUNCTION bool drops_none() const { return greatest_key == ~std::uint64_t{0}; }

  /// Calls `body` with the keys as unsigned integers.
  TROMMEL_TAKES_ANY_FUNCTOR
  template <class Body>
  TROMMEL_HOT_FUNCTION void with_keys(Body body) const {
    if (key_width == 4) return body(static_cast<const std::uint32_t*>(keys));
    if (key_width == 8) return body(static_cast<const std::uint64_t*>(keys));
    if (key_width == 2) return body(static_cast<const std::uint16_t*>(keys));
    body(static_cast<const std::uint8_t*>(keys));
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t of(std::uint64_t key) const {
    return key <= greatest_key ? static_cast<std::uint32_t>(key >> shift) & mask : count;
  }

  template <class Atomics, class Key>
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t checked(Index row, Key key) const {
    if (key > greatest_key && !(is_signed && key == static_cast<Key>(-1))) out_of_range.raise<Atomics>(row);
    return of(key);
  }
};

struct DigitPass {
  Digits digits;
  Extent extent;
  Index capacity;  // of the outputs; nothing moves unless all fits
  Index tile_rows;
  Index tiles;
  Index* starts;            // first counts, then their scan and the total
  Index* places = nullptr;  // if wanted, gets where each row goes, or no_row

  [[nodiscard]] TROMMEL_FUNCTION Index& start(Index digit, Index tile) const { return starts[digit * tiles + tile]; }
  [[nodiscard]] TROMMEL_FUNCTION Index& total() const { return start(digits.count, 0); }
  [[nodiscard]] TROMMEL_FUNCTION bool fits() const { return total() <= capacity; }

  [[nodiscard]] TROMMEL_FUNCTION int rows_in(Index tile) const {
    return static_cast<int>(max_of<Index>(0, min_of(tile_rows, extent.size() - tile * tile_rows)));
  }
};

}  // namespace trommel
