#include <thrust/iterator/counting_iterator.h>

#include <cub/device/device_select.cuh>

#include "cuda/runtime.cuh"
#include "cuda/select.hpp"

namespace trommel::cuda {

void list_kept(const Queue& queue, Mask mask, Index size, Index* kept, Index* count) {
  const CUB_WRAPPED_NAMESPACE::thrust::counting_iterator<Index> rows(0);
  run_cub(queue, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceSelect::If(storage, bytes, rows, kept, count, size, mask, queue.stream);
  });
}

}  // namespace trommel::cuda
