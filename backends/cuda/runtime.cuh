// The few helpers that all compiled kernels share.
#pragma once

#include <cub/util_namespace.cuh>
#include <cuda/atomic>
#include <trommel/detail/cuda/launch.cuh>

#include "common/base.hpp"

namespace CUB_WRAPPED_NAMESPACE::cub {}

namespace trommel::cuda {

namespace cub = CUB_WRAPPED_NAMESPACE::cub;

template <class T>
T* take(const Queue& queue, Index count) {
  return static_cast<T*>(queue.take_scratch(count * Index{sizeof(T)}));
}

/// Runs a device-wide algorithm of CUB's, which is called once to size its storage and once to work.
template <class Algorithm>
void run_cub(const Queue& queue, Algorithm algorithm) {
  check(cudaSetDevice(queue.device));
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  check(algorithm(queue.take_scratch(static_cast<Index>(bytes)), bytes));
}

__device__ inline Index thread_index() { return Index{blockIdx.x} * block_size + threadIdx.x; }

/// Visits a block's share of `size` elements, `PerThread` to a thread, with all of a thread's loads in flight before
/// the first is used. Launch it on blocks_for<PerThread>(size) blocks.
template <int PerThread, class Load, class Use>
__device__ void for_each_loaded(Index size, Load load, Use use) {
  const Index first = Index{blockIdx.x} * block_size * PerThread + threadIdx.x;
  decltype(load(first)) loaded[PerThread];
#pragma unroll
  for (Index k = 0; k < PerThread; ++k) loaded[k] = load(min_of(first + k * block_size, size - 1));
#pragma unroll
  for (Index k = 0; k < PerThread; ++k) {
    if (first + k * block_size < size) use(first + k * block_size, loaded[k]);
  }
}

template <int PerThread = 1>
Index blocks_for(Index size) {
  return ceil_div(size, Index{block_size} * PerThread);
}

/// Relaxed atomic operations for the rules in backends/common, at the scope of one GPU.
struct Atomics {
  template <class T>
  __device__ static T load(T* address) {
    return at(address).load(::cuda::memory_order_relaxed);
  }
  template <class T>
  __device__ static void store(T* address, T value) {
    at(address).store(value, ::cuda::memory_order_relaxed);
  }
  template <class T>
  __device__ static T compare_and_swap(T* address, T expected, T desired) {
    at(address).compare_exchange_strong(expected, desired, ::cuda::memory_order_relaxed);
    return expected;
  }
  template <class T>
  __device__ static void min(T* address, T value) {
    at(address).fetch_min(value, ::cuda::memory_order_relaxed);
  }
  template <class T>
  __device__ static void max(T* address, T value) {
    at(address).fetch_max(value, ::cuda::memory_order_relaxed);
  }
  template <class T>
  __device__ static void add(T* address, T value) {
    at(address).fetch_add(value, ::cuda::memory_order_relaxed);
  }
  template <class T>
  __device__ static void bit_or(T* address, T bits) {
    at(address).fetch_or(bits, ::cuda::memory_order_relaxed);
  }
  template <class T>
  __device__ static void bit_and(T* address, T bits) {
    at(address).fetch_and(bits, ::cuda::memory_order_relaxed);
  }

 private:
  template <class T>
  __device__ static auto at(T* address) {
    return ::cuda::atomic_ref<T, ::cuda::thread_scope_device>(*address);
  }
};

}  // namespace trommel::cuda
