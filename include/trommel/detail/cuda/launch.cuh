// Launching, error checks, and a thread's place in its block.
#pragma once

#include <cuda_runtime.h>

#include <stdexcept>
#include <string>
#include <trommel/detail/cuda/queue.hpp>

namespace trommel::cuda {

constexpr int warp_size = 32;
constexpr unsigned all_lanes = 0xffffffff;
constexpr int block_size = 256;
constexpr int warps_per_block = block_size / warp_size;

// More in __launch_bounds__ is an error.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int most_blocks_per_processor = 2048 / block_size;
#else
constexpr int most_blocks_per_processor = 1024 / block_size;
#endif

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(std::string("trommel: CUDA: ") + cudaGetErrorString(status));
}

template <class... Parameters, class... Arguments>
void launch_with_shared(const Queue& queue, void (*kernel)(Parameters...), Index blocks, Index shared_bytes,
                        const Arguments&... arguments) {
  if (blocks == 0) return;
  check(cudaSetDevice(queue.device));
  kernel<<<static_cast<unsigned>(blocks), block_size, shared_bytes, queue.stream>>>(arguments...);
  check(cudaGetLastError());
}

template <class... Parameters, class... Arguments>
void launch(const Queue& queue, void (*kernel)(Parameters...), Index blocks, const Arguments&... arguments) {
  launch_with_shared(queue, kernel, blocks, 0, arguments...);
}

__device__ inline int thread_in_block() { return static_cast<int>(threadIdx.x); }
__device__ inline int lane() { return static_cast<int>(threadIdx.x % warp_size); }
__device__ inline int warp_in_block() { return static_cast<int>(threadIdx.x / warp_size); }
__device__ inline unsigned lower_lanes() { return (1U << lane()) - 1; }

/// For a whole block: starts bytes on their way to the L2 cache, where they wait without holding a thread.
__device__ inline void prefetch(const void* data, Index bytes) {
  constexpr Index line = 128;
  for (Index at = threadIdx.x * line; at < bytes; at += block_size * line) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(data) + at));
  }
}

/// For shared memory, where no constructor may run.
template <class T, int Size = 1>
struct alignas(T) Uninitialised {
  char bytes[sizeof(T) * Size];

  __device__ T& operator[](int i) { return reinterpret_cast<T*>(bytes)[i]; }
};

}  // namespace trommel::cuda
