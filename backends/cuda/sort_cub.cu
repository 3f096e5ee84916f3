// The sorts that are left to CUB, and how to tell them.
#include <cub/device/device_radix_sort.cuh>

#include "cuda/sort.hpp"
#include "cuda/sort_block.cuh"

namespace trommel::cuda {
namespace {

using namespace sorting;

// On an H100. Up to the first size, one launch beats CUB's on nearly any keys. From the second, rounds gain more on
// even keys than a look at them costs. Beyond the third, they need so many ways that their writes are slower.
constexpr Index most_rows_for_any_keys = 200'000;
constexpr Index least_rows_to_sample = Index{1} << 24;
constexpr Index most_bytes_to_sample = Index{5} << 30;

/// One block. Rounds suit keys that are spread evenly, or are so close together that two digits tell them apart.
__global__ void __launch_bounds__(threads) sample_integers(SortJob job, Index* suits_cub) {
  constexpr int samples_per_thread = 4;
  constexpr int bins = 32;
  constexpr int mean = threads * samples_per_thread / bins;
  __shared__ int counts[bins];
  if (threadIdx.x < bins) counts[threadIdx.x] = 0;
  std::uint32_t codes[samples_per_thread];
  const Bounds<std::uint32_t> bounds = sample_codes<std::uint32_t>(job, codes);
  const std::uint32_t span = bounds.greatest - bounds.least;
  bool is_crowded = false;
  for (const std::uint32_t code : codes) {
    is_crowded |= atomicAdd(counts + (code - bounds.least) / (span / bins + 1), 1) > mean * 7 / 4;
  }
  is_crowded = any_in_block(is_crowded);
  if (threadIdx.x == 0) *suits_cub = is_crowded && bit_width(span) > 2 * (most_digit_bits - 1) ? 1 : 0;
}

constexpr int floats_per_thread = 16;

/// CUB orders NaNs by their bits, and puts some first.
__global__ void __launch_bounds__(block_size) look_for_nan(const float* keys, Index size, Index* suits_cub) {
  bool has_nan = false;
  for_each_loaded<floats_per_thread>(
      size, [&](Index row) { return keys[row]; }, [&](Index, float key) { has_nan |= isnan(key); });
  if (any_in_block(has_nan) && threadIdx.x == 0) *suits_cub = 0;
}

__global__ void __launch_bounds__(block_size) copy_to_result(SortJob job) {
  const Index row = thread_index();
  if (row >= job.extent.most) return;
  static_cast<std::uint32_t*>(job.result.keys)[row] = static_cast<const std::uint32_t*>(job.source.keys)[row];
  if (job.value_width == 0) return;
  const Integers values{job.source.values, job.value_width == 8, false};
  store_integer(job.result.values, values.is_wide, row, job.numbers_rows() ? row : static_cast<Index>(values[row]));
}

template <class T>
cub::DoubleBuffer<T> with_spare(const Queue& queue, void* array, Index size) {
  return {static_cast<T*>(array), take<T>(queue, size)};
}

template <class T>
void copy_back(const Queue& queue, cub::DoubleBuffer<T>& buffers, Index size) {
  if (buffers.selector == 0) return;
  check(cudaMemcpyAsync(buffers.Alternate(), buffers.Current(), size * sizeof(T), cudaMemcpyDeviceToDevice,
                        queue.stream));
}

template <class Key, class Value>
void sort_result(const Queue& queue, const SortJob& job) {
  const auto size = static_cast<std::uint32_t>(job.extent.most);
  const Index value_count = job.value_width > 0 ? size : 0;
  auto keys = with_spare<Key>(queue, job.result.keys, size);
  auto values = with_spare<Value>(queue, job.result.values, value_count);
  const int first = job.order.first_bit;
  const int end = first + job.order.bits;
  run_cub(queue, [&](void* storage, std::size_t& bytes) {
    using Sort = cub::DeviceRadixSort;
    return job.order.descending
               ? Sort::SortPairsDescending(storage, bytes, keys, values, size, first, end, queue.stream)
               : Sort::SortPairs(storage, bytes, keys, values, size, first, end, queue.stream);
  });
  copy_back(queue, keys, size);
  if (value_count > 0) copy_back(queue, values, size);
}

template <class Key>
void sort_result(const Queue& queue, const SortJob& job) {
  if (job.value_width == 4) return sort_result<Key, std::uint32_t>(queue, job);
  if (job.value_width == 8) return sort_result<Key, std::uint64_t>(queue, job);
  sort_result<Key, cub::NullType>(queue, job);
}

}  // namespace

Choice choose_sort(const SortJob& job, bool may_wait) {
  const Index rows = job.extent.most;
  const bool takes_four_passes = job.order.width == 4 && job.order.bits > 24;
  if (!takes_four_passes || job.segments.are_given() || job.extent.actual != nullptr) return Choice::rounds;
  if (rows <= most_rows_for_any_keys || rows > UINT32_MAX) return Choice::rounds;
  if (job.order.is_float) return may_wait ? Choice::by_keys : Choice::rounds;
  const bool may_gain =
      rows >= least_rows_to_sample && rows * (job.order.width + job.value_width) <= most_bytes_to_sample;
  return may_wait && may_gain ? Choice::by_keys : Choice::cub;
}

void judge_keys(const Queue& queue, const SortJob& job, Index* suits_cub) {
  const Index rows = job.extent.most;
  if (job.order.is_float) {
    *suits_cub = 1;
    return launch(queue, look_for_nan, blocks_for<floats_per_thread>(rows), static_cast<const float*>(job.source.keys),
                  rows, suits_cub);
  }
  check(cudaSetDevice(queue.device));
  sample_integers<<<1, threads, 0, queue.stream>>>(job, suits_cub);
  check(cudaGetLastError());
}

void sort_with_cub(const Queue& queue, const SortJob& job) {
  if (!job.is_in_place()) launch(queue, copy_to_result, blocks_for(job.extent.most), job);
  if (job.order.is_float) return sort_result<float>(queue, job);
  if (job.order.is_signed) return sort_result<std::int32_t>(queue, job);
  sort_result<std::uint32_t>(queue, job);
}

}  // namespace trommel::cuda
