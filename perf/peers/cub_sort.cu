#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "sorts.hpp"
#include "storage.cuh"

namespace trommel::perf::cccl {
namespace {

/// An array with a second of its size, between which CUB sorts fastest.
template <class T>
struct Doubled {
  T* array;
  std::shared_ptr<void> second;

  Doubled(T* data, std::int64_t size) : array(data), second(allocate(data != nullptr ? size * sizeof(T) : 0)) {}

  [[nodiscard]] cub::DoubleBuffer<T> buffers() const { return {array, static_cast<T*>(second.get())}; }
};

template <class Key>
std::function<void()> sort_arrays(cudaStream_t stream, Key* key_array, const SortArrays& arrays, int bits) {
  const Doubled keys(key_array, arrays.size);
  const Doubled values(arrays.values, arrays.size);
  const auto size = static_cast<std::uint32_t>(arrays.size);  // CUB is no slower with narrow offsets
  return with_storage([=](void* storage, std::size_t& bytes) {
    auto key_buffers = keys.buffers();
    auto value_buffers = values.buffers();
    if (values.array == nullptr) {
      cub::DeviceRadixSort::SortKeys(storage, bytes, key_buffers, size, 0, bits, stream);
    } else {
      cub::DeviceRadixSort::SortPairs(storage, bytes, key_buffers, value_buffers, size, 0, bits, stream);
    }
  });
}

}  // namespace

std::function<void()> radix_sort(cudaStream_t stream, const SortArrays& arrays, int bits) {
  return std::visit([&](auto* keys) { return sort_arrays(stream, keys, arrays, bits); }, arrays.keys);
}

std::function<void()> segmented_sort(cudaStream_t stream, const SortArrays& arrays, SegmentOffsets segments) {
  const Doubled keys(std::get<std::uint32_t*>(arrays.keys), arrays.size);
  const Doubled values(arrays.values, arrays.size);
  return with_storage([=](void* storage, std::size_t& bytes) {
    auto key_buffers = keys.buffers();
    auto value_buffers = values.buffers();
    cub::DeviceSegmentedSort::StableSortPairs(storage, bytes, key_buffers, value_buffers, arrays.size, segments.count,
                                              segments.offsets, segments.offsets + 1, stream);
  });
}

std::function<void()> lower_bound(cudaStream_t stream, const SearchArrays& arrays) {
  return [=] {
    thrust::lower_bound(thrust::cuda::par_nosync.on(stream), arrays.sorted, arrays.sorted + arrays.size, arrays.queries,
                        arrays.queries + arrays.query_count, arrays.positions);
  };
}

}  // namespace trommel::perf::cccl
