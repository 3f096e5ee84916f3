#include <cub/device/device_radix_sort.cuh>

#include "cuda/runtime.cuh"
#include "cuda/sort.hpp"

namespace trommel::cuda {

std::uint64_t* sort_keys(const Queue& queue, std::uint64_t* keys, std::uint64_t* spare, Index size, int bits) {
  cub::DoubleBuffer<std::uint64_t> buffers(keys, spare);
  run_cub(queue, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortKeys(storage, bytes, buffers, size, 0, bits, queue.stream);
  });
  return buffers.Current();
}

}  // namespace trommel::cuda
