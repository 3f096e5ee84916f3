#pragma once

#include "common/base.hpp"

namespace trommel {

/// An integer on its way to decimal digits.
struct IntegerText {
  static constexpr int longest = 20;

  std::uint64_t magnitude;
  bool negative;

  TROMMEL_FUNCTION IntegerText(std::uint64_t word, bool negative)
      : magnitude(negative ? 0 - word : word), negative(negative) {}

  [[nodiscard]] TROMMEL_FUNCTION int length() const {
    int digits = 1;
    for (std::uint64_t power = 10; digits < longest && magnitude >= power; power *= 10) ++digits;
    return digits + (negative ? 1 : 0);
  }

  /// Writes it so that it ends just before `end`, and returns where it starts.
  TROMMEL_FUNCTION char* write_before(char* end) const {
    std::uint64_t rest = magnitude;
    do {
      *--end = static_cast<char>('0' + rest % 10);
      rest /= 10;
    } while (rest != 0);
    if (negative) *--end = '-';
    return end;
  }
};

}  // namespace trommel
