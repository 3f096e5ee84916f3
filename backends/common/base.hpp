// What every shared rule builds on. The standard library's equivalents are not callable in device code.
#pragma once

#include <trommel/detail/base.hpp>

/// Before a template for both sides that is also given functors for the host alone.
#ifdef __NVCC__
#define TROMMEL_TAKES_ANY_FUNCTOR _Pragma("nv_exec_check_disable")
#else
#define TROMMEL_TAKES_ANY_FUNCTOR
#endif

namespace trommel {

template <class T>
TROMMEL_FUNCTION constexpr void swap_values(T& a, T& b) {
  const T first = a;
  a = b;
  b = first;
}

TROMMEL_FUNCTION constexpr Index round_up(Index value, Index multiple) { return ceil_div(value, multiple) * multiple; }

TROMMEL_FUNCTION constexpr char lower_case(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

/// The lowest `count` bits: none for 0 or less, all for 64 or more.
TROMMEL_FUNCTION constexpr std::uint64_t low_bits(Index count) {
  if (count <= 0) return 0;
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// The lowest bit that is set, alone.
template <class Word>
TROMMEL_HOT_FUNCTION Word lowest_bit(const Word& bits) {
  return bits & (Word(0) - bits);
}

TROMMEL_FUNCTION bool test_bit(const std::uint32_t* bitmap, Index bit) {
  return (bitmap[bit >> 5] >> (bit & 31) & 1) != 0;
}

/// `bits` must not be zero, here and in trailing_zeros.
TROMMEL_FUNCTION int leading_zeros(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(bits));
#else
  return __builtin_clzll(bits);
#endif
}

template <class Unsigned>
TROMMEL_FUNCTION int trailing_zeros(Unsigned bits) {
#ifdef __CUDA_ARCH__
  if constexpr (sizeof bits == 4) return __clz(static_cast<int>(__brev(bits)));
  return __clzll(static_cast<long long>(__brevll(bits)));
#else
  return __builtin_ctzll(bits);
#endif
}

/// The upper half of the 128-bit product.
TROMMEL_FUNCTION std::uint64_t multiply_high(std::uint64_t a, std::uint64_t b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(a) * b >> 64);
#endif
}

/// The lowest position at which a kernel met a fault. It starts with every byte set.
struct FirstFault {
  std::uint64_t position;

  [[nodiscard]] TROMMEL_FUNCTION bool found() const { return position != ~std::uint64_t{0}; }
  [[nodiscard]] TROMMEL_FUNCTION Index index() const { return static_cast<Index>(position); }

  /// Tells whether this was the lowest so far, or nearly.
  template <class Atomics>
  TROMMEL_FUNCTION bool report(Index at) {
    // Looking first keeps an input that is all faults from queueing on one address.
    const auto candidate = static_cast<std::uint64_t>(at);
    if (candidate >= Atomics::load(&position)) return false;
    Atomics::min(&position, candidate);
    return true;
  }
};

/// A FirstFault with a flag in host memory, so that a call without a fault has nothing to clear or to fetch.
struct Alarm {
  FirstFault* first;
  std::uint32_t* is_raised;

  template <class Atomics>
  TROMMEL_HOT_FUNCTION void raise(Index at) const {
    if (first->report<Atomics>(at)) Atomics::store(is_raised, 1U);
  }
};

}  // namespace trommel
