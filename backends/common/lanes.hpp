// Rules that are templates over their word type run on one value, or on a vector of them with the same operators. They
// choose with `select`, and branch only on `any`, to pass over work that no lane needs. These are the scalar forms.
#pragma once

#include <cstring>

#include "common/base.hpp"

namespace trommel {

template <class Word>
struct LaneTypes {
  using Narrow = std::uint32_t;  // for values that fit it, since a GPU is twice as fast on them
  using Flag = bool;
};

template <class Word>
using NarrowOf = typename LaneTypes<Word>::Narrow;
template <class Word>
using FlagOf = typename LaneTypes<Word>::Flag;

template <class T, class U>
TROMMEL_HOT_FUNCTION auto select(bool flag, T if_so, U if_not) {
  return flag ? if_so : if_not;
}

TROMMEL_HOT_FUNCTION bool any(bool flag) { return flag; }
TROMMEL_HOT_FUNCTION std::uint32_t one_if(bool flag) { return flag ? 1 : 0; }
TROMMEL_HOT_FUNCTION std::uint32_t at_most(std::uint32_t value, std::uint32_t most) { return min_of(value, most); }

/// The whole product of narrow factors.
TROMMEL_HOT_FUNCTION std::uint64_t times(std::uint32_t a, std::uint32_t b) { return std::uint64_t{a} * b; }

/// table[index].
TROMMEL_HOT_FUNCTION std::uint64_t look_up(const std::uint64_t* table, std::uint32_t index) { return table[index]; }

/// How many bytes lie below the lowest that has a bit set; 8 if none has.
TROMMEL_HOT_FUNCTION std::uint32_t trailing_zero_bytes(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return static_cast<std::uint32_t>(trailing_zeros(bits)) / 8;  // which gives 64 for none
#else
  return bits == 0 ? 8 : static_cast<std::uint32_t>(trailing_zeros(bits)) / 8;
#endif
}

/// The bits of a / b, as doubles.
TROMMEL_HOT_FUNCTION std::uint64_t double_quotient(std::uint32_t a, std::uint32_t b) {
  const double quotient = static_cast<double>(a) / static_cast<double>(b);
  std::uint64_t bits = 0;
  memcpy(&bits, &quotient, sizeof bits);
  return bits;
}

}  // namespace trommel
