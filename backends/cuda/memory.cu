#include <trommel/detail/cuda/launch.cuh>

#include "cuda/memory.hpp"

namespace trommel::cuda {

Index free_bytes(int device) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaSetDevice(device));
  check(cudaMemGetInfo(&free, &total));
  return static_cast<Index>(free);
}

}  // namespace trommel::cuda
