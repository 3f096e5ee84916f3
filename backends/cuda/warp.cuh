// Sums over the lanes of a warp, all of which must take part.
#pragma once

#include "cuda/runtime.cuh"

namespace trommel::cuda {

__device__ inline Index warp_index() { return Index{blockIdx.x} * warps_per_block + warp_in_block(); }

__device__ inline unsigned warp_inclusive_sum(unsigned value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const unsigned before = __shfl_up_sync(all_lanes, value, distance);
    if (lane() >= distance) value += before;
  }
  return value;
}

__device__ inline unsigned last_lanes(unsigned value) { return __shfl_sync(all_lanes, value, warp_size - 1); }

#if __CUDA_ARCH__ >= 800

__device__ inline unsigned warp_sum(unsigned value) { return __reduce_add_sync(all_lanes, value); }
__device__ inline unsigned warp_or(unsigned value) { return __reduce_or_sync(all_lanes, value); }
__device__ inline unsigned warp_max(unsigned value) { return __reduce_max_sync(all_lanes, value); }

#else

template <class Operator>
__device__ unsigned warp_reduce(unsigned value, Operator combine) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
  }
  return value;
}

__device__ inline unsigned warp_sum(unsigned value) {
  return warp_reduce(value, [](unsigned a, unsigned b) { return a + b; });
}
__device__ inline unsigned warp_or(unsigned value) {
  return warp_reduce(value, [](unsigned a, unsigned b) { return a | b; });
}
__device__ inline unsigned warp_max(unsigned value) { return warp_reduce(value, max_of<unsigned>); }

#endif

__device__ inline std::uint64_t warp_max(std::uint64_t value) {
  const unsigned high = warp_max(static_cast<unsigned>(value >> 32));
  return std::uint64_t{high} << 32 | warp_max(value >> 32 == high ? static_cast<unsigned>(value) : 0);
}

/// The lanes whose lowest `Bits` bits equal this one's. A vote for each bit is quicker than the instruction that
/// matches values, when they are many. In C++, the choice of the votes or their complement takes an instruction more.
template <int Bits>
__device__ unsigned lanes_alike(unsigned value) {
  unsigned alike = all_lanes;
#pragma unroll
  for (int bit = 0; bit < Bits; ++bit) {
    unsigned votes = 0;
    asm volatile(
        "{ .reg .pred is_set; setp.ne.u32 is_set, %1, 0; vote.sync.ballot.b32 %0, is_set, -1; "
        "@!is_set not.b32 %0, %0; }"
        : "=r"(votes)
        : "r"(value & 1U << bit));
    alike &= votes;
  }
  return alike;
}

}  // namespace trommel::cuda
