// The kernels that evaluate a predicate. A warp takes adjacent rows, 32 at a time, and votes on them.
#pragma once

#include <trommel/detail/cuda/kernels.hpp>
#include <trommel/detail/cuda/look_back.cuh>

namespace trommel::cuda {

constexpr int marked_per_thread = 16;

template <class Keep>
__global__ void __launch_bounds__(block_size) mark_tile(Keep keep, Extent extent, std::uint32_t* words, Index count) {
  const Index first_word = (Index{blockIdx.x} * warps_per_block + warp_in_block()) * marked_per_thread;
  const Index first = first_word * warp_size + lane();
  const Index size = extent.size();
  bool is_kept[marked_per_thread];
  // Without a branch between them, all of a thread's loads are in flight at once.
  if (first + (marked_per_thread - 1) * warp_size < size) {
#pragma unroll
    for (int k = 0; k < marked_per_thread; ++k) is_kept[k] = keep(first + k * warp_size);
  } else {
#pragma unroll
    for (int k = 0; k < marked_per_thread; ++k) {
      is_kept[k] = first + k * warp_size < size && keep(first + k * warp_size);
    }
  }
  std::uint32_t mine = 0;
#pragma unroll
  for (int k = 0; k < marked_per_thread; ++k) {
    const std::uint32_t word = __ballot_sync(all_lanes, is_kept[k]);
    if (lane() == k) mine = word;
  }
  if (lane() < marked_per_thread && first_word + lane() < count) words[first_word + lane()] = mine;
}

template <class Keep>
void mark(const Queue& queue, const Keep& keep, Extent extent, std::uint64_t* bits) {
  const Index words = 2 * RowSet::words_for(extent.most);
  launch(queue, mark_tile<Keep>, ceil_div(words, warps_per_block * marked_per_thread), keep, extent,
         reinterpret_cast<std::uint32_t*>(bits), words);
}

template <class T>
constexpr int copied_per_thread = 128 / max_of<int>(4, sizeof(T));

/// Packs the kept elements of a warp's share into `packed`, and returns how many they are.
template <bool IsWhole, class T, class Keep>
__device__ int pack_kept(const detail::CopyIf<T, Keep>& copy, Index first, Index size, T* packed) {
  constexpr int items = copied_per_thread<T>;
  Uninitialised<T, items> loaded;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    loaded[k] = copy.from[IsWhole ? first + k * warp_size : min_of(first + k * warp_size, size - 1)];
  }
  int count = 0;
#pragma unroll
  for (int k = 0; k < items; ++k) {
    const bool is_kept = (IsWhole || first + k * warp_size < size) && copy.keep(loaded[k]);
    const unsigned votes = __ballot_sync(all_lanes, is_kept);
    if (is_kept) packed[count + __popc(votes & lower_lanes())] = loaded[k];
    count += __popc(votes);
  }
  return count;
}

template <class T, class Keep>
__global__ void __launch_bounds__(block_size)
    copy_tile_if(detail::CopyIf<T, Keep> copy, LookBack<Index> look_back, Extent extent) {
  constexpr int share_size = warp_size * copied_per_thread<T>;
  constexpr int tile_size = warps_per_block * share_size;
  __shared__ Uninitialised<T, tile_size> shares;
  const Index tile = look_back.take_tile();
  const Index size = extent.size();
  if (tile * tile_size >= size) {
    if (tile == 0 && threadIdx.x == 0) *copy.count = 0;
    return;
  }

  prefetch_later_tile(copy.from, size, tile, tile_size);
  T* packed = &shares[warp_in_block() * share_size];
  const Index first = tile * tile_size + warp_in_block() * share_size + lane();
  const bool is_last = (tile + 1) * tile_size >= size;
  const int count = is_last ? pack_kept<false>(copy, first, size, packed) : pack_kept<true>(copy, first, size, packed);
  const Index before = before_warp(detail::Sum<Index>(), look_back, tile, Index{count}).value;
  if (is_last && threadIdx.x == block_size - 1) *copy.count = before + count;
  if (before + count > copy.capacity) return;

  // Each turn writes within one aligned line.
  T* to = copy.to + before;
  const int passed = static_cast<int>(reinterpret_cast<std::uintptr_t>(to) / sizeof(T) % warp_size);
  for (int k = lane() - passed; k < count; k += warp_size) {
    if (k >= 0) to[k] = packed[k];
  }
}

template <class T, class Keep>
void copy_if(const Queue& queue, const detail::CopyIf<T, Keep>& copy, Extent extent) {
  const Index tiles = max_of<Index>(1, ceil_div(extent.most, block_size * copied_per_thread<T>));
  launch(queue, copy_tile_if<T, Keep>, tiles, copy, LookBack<Index>(queue, tiles), extent);
}

}  // namespace trommel::cuda
