// The sorts that are left to CUB, and how to tell them.
#include <cub/device/device_radix_sort.cuh>

#include "cuda/sort.hpp"
#include "cuda/sort_block.cuh"

namespace trommel::cuda {
namespace {

using namespace sorting;

// On an H100. Up to the first size, one launch beats CUB's on nearly any keys. From the second, a look at the keys
// costs next to nothing. Beyond the third, narrow rows need so many ways that rounds gain nothing.
constexpr Index most_rows_for_any_keys = 200'000;
constexpr Index least_rows_to_sample = Index{1} << 24;
constexpr Index most_bytes_to_sample = Index{5} << 30;

constexpr int samples_per_thread = 4;
constexpr int samples = threads * samples_per_thread;

/// One block. Rounds suit keys that are spread evenly, or are so close together that two digits tell them apart.
__global__ void __launch_bounds__(threads) sample_narrow_keys(SortJob job, Index* suits_cub) {
  constexpr int bins = 32;
  __shared__ int counts[bins];
  if (thread() < bins) counts[thread()] = 0;
  std::uint32_t codes[samples_per_thread];
  const auto bounds = sample_codes<std::uint32_t>(job, codes);
  const std::uint32_t span = bounds.greatest - bounds.least;
  bool is_crowded = false;
  for (const std::uint32_t code : codes) {
    is_crowded |= atomicAdd(counts + (code - bounds.least) / (span / bins + 1), 1) > samples / bins * 7 / 4;
  }
  is_crowded = any_in_block(is_crowded);
  if (thread() == 0) *suits_cub = is_crowded && bit_width(span) > 2 * (most_digit_bits - 1) ? 1 : 0;
}

/// One block. Rounds suit any keys but those with many bits that seldom differ, such as sparse masks.
__global__ void __launch_bounds__(threads) sample_wide_keys(SortJob job, Index* suits_cub) {
  constexpr int bits = 64;
  __shared__ unsigned ones[bits];
  if (thread() < bits) ones[thread()] = 0;
  std::uint64_t codes[samples_per_thread];
  sample_codes<std::uint64_t>(job, codes);
  for (int bit = 0; bit < bits; ++bit) {
    unsigned count = 0;
    for (const std::uint64_t code : codes) count += code >> bit & 1;
    count = warp_sum(count);
    if (lane() == 0) atomicAdd(ones + bit, count);
  }
  __syncthreads();
  const auto rarer = thread() < bits ? min_of(ones[thread()], samples - ones[thread()]) : 0;
  const int seldom = __syncthreads_count(rarer > 0 && rarer < samples / 5 ? 1 : 0);
  if (thread() == 0) *suits_cub = seldom > bits * 2 / 3 ? 1 : 0;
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
  const auto copy = [row](const void* from, void* to, int width) {
    store_integer(to, width == 8, row,
                  from == nullptr ? row : static_cast<Index>(Integers{from, width == 8, false}[row]));
  };
  copy(job.source.keys, job.result.keys, job.order.width);
  if (job.value_width > 0) copy(job.source.values, job.result.values, job.value_width);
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

template <class Word>
void sort_integers(const Queue& queue, const SortJob& job) {
  if (job.order.is_signed) return sort_result<std::make_signed_t<Word>>(queue, job);
  sort_result<Word>(queue, job);
}

}  // namespace

Choice choose_sort(const SortJob& job, bool may_wait) {
  const KeyOrder& order = job.order;
  const Index rows = job.extent.most;
  const bool takes_all_passes = order.width >= 4 && order.bits > 8 * (order.width - 1);
  if (!takes_all_passes || job.segments.are_given() || job.extent.actual != nullptr) return Choice::rounds;
  if (rows <= most_rows_for_any_keys || rows > UINT32_MAX) return Choice::rounds;
  const bool may_sample = may_wait && rows >= least_rows_to_sample;
  if (order.width == 8) return may_sample && !order.is_float ? Choice::by_keys : Choice::rounds;
  if (order.is_float) return may_wait ? Choice::by_keys : Choice::rounds;
  return may_sample && rows * (order.width + job.value_width) <= most_bytes_to_sample ? Choice::by_keys : Choice::cub;
}

void judge_keys(const Queue& queue, const SortJob& job, Index* suits_cub) {
  const Index rows = job.extent.most;
  if (job.order.is_float) {
    *suits_cub = 1;
    return launch(queue, look_for_nan, blocks_for<floats_per_thread>(rows), static_cast<const float*>(job.source.keys),
                  rows, suits_cub);
  }
  check(cudaSetDevice(queue.device));
  const auto sample = job.order.width == 8 ? sample_wide_keys : sample_narrow_keys;
  sample<<<1, threads, 0, queue.stream>>>(job, suits_cub);
  check(cudaGetLastError());
}

void sort_with_cub(const Queue& queue, const SortJob& job) {
  if (!job.is_in_place()) launch(queue, copy_to_result, blocks_for(job.extent.most), job);
  if (job.order.is_float) return sort_result<float>(queue, job);
  if (job.order.width == 8) return sort_integers<std::uint64_t>(queue, job);
  sort_integers<std::uint32_t>(queue, job);
}

}  // namespace trommel::cuda
