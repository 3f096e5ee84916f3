#include <cub/device/device_scan.cuh>

#include "cuda/runtime.cuh"
#include "cuda/scan.hpp"

namespace trommel::cuda {

void exclusive_sum(const Queue& queue, std::uint32_t* counts, Index size) {
  check(cudaMemsetAsync(counts + size, 0, sizeof *counts, queue.stream));
  run_cub(queue, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveSum(storage, bytes, counts, counts, size + 1, queue.stream);
  });
}

}  // namespace trommel::cuda
