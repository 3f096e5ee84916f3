// The shape of a block that sorts, and what its threads do together.
#pragma once

#include "common/hash.hpp"
#include "common/sort_job.hpp"
#include "cuda/warp.cuh"

namespace trommel::cuda::sorting {

constexpr int threads = 512;
constexpr int warps = threads / warp_size;
constexpr int most_items = 16;  // rows for each thread
constexpr int row_bits = 13;
constexpr int most_tile_rows = threads * most_items;
constexpr int most_digit_bits = 9;
constexpr int most_ways = 1 << most_digit_bits;
static_assert(most_tile_rows == 1 << row_bits && most_ways == threads);

/// The compiler would otherwise compute what every step derives from these once, for the whole kernel, and spill it.
__device__ inline int thread() {
  int number = 0;
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(number));
  __builtin_assume(number >= 0 && number < threads);
  return number;
}
__device__ inline int block() {
  int number = 0;
  asm volatile("mov.u32 %0, %%ctaid.x;" : "=r"(number));
  return number;
}
__device__ inline int blocks() { return static_cast<int>(gridDim.x); }
__device__ inline int warp() { return thread() / warp_size; }

template <class Word>
using CodeOf = std::conditional_t<sizeof(Word) == 8, std::uint64_t, std::uint32_t>;

template <class Code>
__device__ int bit_width(Code code) {
  return code == 0 ? 0 : 64 - leading_zeros(code);
}

/// Counters of 16 bits, cleared and scanned 16 bytes at a time.
union Counters {
  std::uint16_t of_warps[warps][most_ways];
  std::uint16_t of_bins[most_tile_rows];
  unsigned pairs[most_tile_rows / 2];
  uint4 of_threads[threads][2];

  /// Returns what was there, below some other bits.
  __device__ static unsigned add(std::uint16_t* counters, unsigned which, unsigned amount) {
    const unsigned half = which % 2 * 16;
    return atomicAdd(reinterpret_cast<unsigned*>(counters) + which / 2, amount << half) >> half;
  }

  /// Those of the calling warp.
  __device__ void clear() {
    uint4* mine = of_threads[thread() - lane()];
    mine[lane()] = mine[warp_size + lane()] = uint4{};
  }
};

__device__ inline Counters& counters() {
  __shared__ Counters memory;
  return memory;
}

/// A barrier too.
__device__ inline bool any_in_block(bool holds) { return __syncthreads_or(holds ? 1 : 0) != 0; }

struct Sums {
  unsigned before;
  unsigned of_all;
};

/// For a whole block, with a barrier between two calls. So is Bounds::of_block.
__device__ inline Sums sum_in_block(unsigned value) {
  __shared__ unsigned of_warps[warps];
  const unsigned through = warp_inclusive_sum(value);
  if (lane() == warp_size - 1) of_warps[warp()] = through;
  __syncthreads();
  const unsigned of_warp = lane() < warps ? of_warps[lane()] : 0;
  return {warp_sum(lane() < warp() ? of_warp : 0) + through - value, warp_sum(of_warp)};
}

template <class Code>
struct Bounds {
  Code least = ~Code{0};
  Code greatest = 0;

  __device__ void add(Code code) {
    least = min_of(least, code);
    greatest = max_of(greatest, code);
  }

  [[nodiscard]] __device__ Bounds of_warp() const { return {~warp_max(~least), warp_max(greatest)}; }

  [[nodiscard]] __device__ Bounds of_block() const {
    __shared__ Uninitialised<Bounds, warps> of_warps;
    const Bounds mine = of_warp();
    if (lane() == 0) of_warps[warp()] = mine;
    __syncthreads();
    return of_warps[lane() % warps].of_warp();
  }
};

/// For a whole block: the bounds of a sample of the job's codes, of which each thread keeps its own.
template <class Word, int Count>
__device__ Bounds<CodeOf<Word>> sample_codes(const SortJob& job, CodeOf<Word> (&codes)[Count]) {
  Bounds<CodeOf<Word>> bounds;
#pragma unroll
  for (int k = 0; k < Count; ++k) {
    const std::uint64_t row = multiply_high(hash(k * threads + thread()), job.extent.size());
    bounds.add(codes[k] = job.order.code(static_cast<const Word*>(job.source.keys)[row]));
  }
  return bounds.of_block();
}

}  // namespace trommel::cuda::sorting
