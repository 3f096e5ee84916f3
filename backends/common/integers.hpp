#pragma once

#include "common/base.hpp"

namespace trommel {

/// An array of 32- or 64-bit integers of either sign, read as 64-bit words. Every thread takes the same branch, so a
/// kernel that is bound by memory needs only one instantiation.
struct Integers {
  const void* data;
  bool is_wide;
  bool is_signed;

  TROMMEL_FUNCTION std::uint64_t operator[](Index i) const {
    if (is_wide) return static_cast<const std::uint64_t*>(data)[i];
    const std::uint32_t narrow = static_cast<const std::uint32_t*>(data)[i];
    return is_signed ? static_cast<std::uint64_t>(static_cast<std::int32_t>(narrow)) : narrow;
  }

  [[nodiscard]] TROMMEL_FUNCTION bool is_negative(std::uint64_t word) const { return is_signed && word >> 63 != 0; }
};

/// Writes element `i` of such an array.
TROMMEL_HOT_FUNCTION void store_integer(void* data, bool is_wide, Index i, Index value) {
  if (is_wide) {
    static_cast<Index*>(data)[i] = value;
  } else {
    static_cast<std::uint32_t*>(data)[i] = static_cast<std::uint32_t>(value);
  }
}

}  // namespace trommel
