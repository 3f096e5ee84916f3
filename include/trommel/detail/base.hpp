// What the kernels in these headers share with those in the compiled library. No Kokkos.
#pragma once

#include <trommel/types.hpp>

#if defined(__CUDACC__) || defined(__HIPCC__)
#define TROMMEL_FUNCTION __host__ __device__ inline
#else
#define TROMMEL_FUNCTION inline
#endif

/// For the body of a hot loop, whatever the compiler makes of its size.
#define TROMMEL_HOT_FUNCTION __attribute__((always_inline)) TROMMEL_FUNCTION

/// For rare cases, whose code and stack would otherwise burden the loop that calls them.
#define TROMMEL_COLD_FUNCTION __attribute__((noinline)) TROMMEL_FUNCTION

namespace trommel {

template <class T>
TROMMEL_FUNCTION constexpr T min_of(T a, T b) {
  return b < a ? b : a;
}

template <class T>
TROMMEL_FUNCTION constexpr T max_of(T a, T b) {
  return a < b ? b : a;
}

TROMMEL_FUNCTION constexpr Index ceil_div(Index value, Index divisor) { return (value + divisor - 1) / divisor; }

TROMMEL_FUNCTION int count_ones(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

/// A number of rows that the host may know only a bound on. Launches cover the bound.
struct Extent {
  Index most;
  const Index* actual = nullptr;  // in the space's memory, and from 0 to `most`; null if it is `most`

  /// In a kernel.
  [[nodiscard]] TROMMEL_FUNCTION Index size() const { return actual != nullptr ? *actual : most; }
};

/// Some of a call's rows: a bit for each, and for each word the count of bits before it.
struct RowSet {
  const std::uint64_t* bits;
  const Index* ranks;
  Index rows;  // the bound; bits beyond the actual size are clear

  /// There is a word for `rows` itself, so that it has a rank.
  TROMMEL_FUNCTION static Index words_for(Index rows) { return rows / 64 + 1; }

  [[nodiscard]] TROMMEL_FUNCTION bool has(Index row) const { return (bits[row >> 6] >> (row & 63) & 1) != 0; }

  /// How many of the rows before this one are selected.
  [[nodiscard]] TROMMEL_FUNCTION Index rank(Index row) const {
    return ranks[row >> 6] + count_ones(bits[row >> 6] & ~(~std::uint64_t{0} << (row & 63)));
  }

  [[nodiscard]] TROMMEL_FUNCTION Index count() const { return rank(rows); }
};

}  // namespace trommel
