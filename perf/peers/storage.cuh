// Device memory that a peer gets ready-made.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#ifdef THRUST_CUB_WRAPPED_NAMESPACE
namespace THRUST_CUB_WRAPPED_NAMESPACE {}
using namespace THRUST_CUB_WRAPPED_NAMESPACE;
#endif

namespace trommel::perf::cccl {

inline std::shared_ptr<void> allocate(std::size_t bytes) {
  void* memory = nullptr;
  if (cudaMalloc(&memory, bytes) != cudaSuccess) throw std::bad_alloc();
  return {memory, cudaFree};
}

template <class T>
std::shared_ptr<T> allocate_array(std::int64_t size) {
  return std::static_pointer_cast<T>(allocate(size * sizeof(T)));
}

inline std::int64_t fetch(cudaStream_t stream, const std::int64_t* number) {
  std::int64_t fetched = 0;
  cudaMemcpyAsync(&fetched, number, sizeof fetched, cudaMemcpyDeviceToHost, stream);
  cudaStreamSynchronize(stream);
  return fetched;
}

template <class Algorithm>
std::function<void()> with_storage(const Algorithm& algorithm) {
  std::size_t bytes = 0;
  algorithm(nullptr, bytes);
  return [algorithm, bytes, storage = allocate(bytes)]() mutable { algorithm(storage.get(), bytes); };
}

}  // namespace trommel::perf::cccl
