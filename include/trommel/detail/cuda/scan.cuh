// A scan in one pass. A tile waits for its prefix in shared memory, so that enough of them are resident to keep the
// memory busy meanwhile.
#pragma once

#include <trommel/detail/cuda/kernels.hpp>
#include <trommel/detail/cuda/look_back.cuh>

namespace trommel::cuda {

/// Eight tiles fit an H100's shared memory. An odd count puts neighbouring threads' elements in different banks.
template <class Value>
constexpr int scanned_per_thread = max_of<int>(0, 112 / max_of<int>(4, sizeof(Value)) - 1) | 1;

/// Caps the registers, as far as an operator on such values is likely to bear.
template <class Value>
constexpr int scans_per_processor = min_of(most_blocks_per_processor, 2 + 24 / max_of<int>(4, sizeof(Value)));

/// A warp's share of a tile. It is loaded and stored across the lanes, and scanned with adjacent elements in each.
/// Past the end of the input, it holds copies of the last element.
template <class Scan, bool IsWhole>
__device__ void scan_share(const Scan& scan, const LookBack<typename Scan::Value>& look_back, Index tile, Index size,
                           typename Scan::Value* all_shares, typename Scan::Value* total) {
  using Value = typename Scan::Value;
  constexpr int items = scanned_per_thread<Value>;
  const int offset = warp_in_block() * warp_size * items;
  const Index first = tile * block_size * items + offset + lane();
  Value* share = all_shares + offset;
  Value* mine = share + lane() * items;

  Value loaded[items];
#pragma unroll
  for (int k = 0; k < items; ++k) {
    loaded[k] = scan.load(IsWhole ? first + k * warp_size : min_of(first + k * warp_size, size - 1));
  }
#pragma unroll
  for (int k = 0; k < items; ++k) share[k * warp_size + lane()] = loaded[k];
  __syncwarp();

  Value through = mine[0];
#pragma unroll
  for (int k = 1; k < items; ++k) through = scan.combine(through, mine[k]);
  through = through_lane(scan, through);
  const Maybe<Value> prefix = before_warp(scan, look_back, tile, through);

  const Value lanes_before = from_lane(through, lane() - 1);
  mine[0] = through =
      append(scan, lane() == 0 ? prefix : Maybe<Value>{append(scan, prefix, lanes_before), true}, mine[0]);
#pragma unroll
  for (int k = 1; k < items; ++k) mine[k] = through = scan.combine(through, mine[k]);
  __syncwarp();

#pragma unroll
  for (int k = 0; k < items; ++k) {
    const int at = k * warp_size + lane();
    const Index i = first + k * warp_size;
    if (IsWhole || i < size) scan.store(i, at == 0 ? prefix.value : share[at - 1], share[at]);
    if (!IsWhole && i == size - 1 && total != nullptr) *total = share[at];
  }
}

template <class Scan>
__global__ void __launch_bounds__(block_size, scans_per_processor<typename Scan::Value>)
    scan_tile(Scan scan, LookBack<typename Scan::Value> look_back, Extent extent, typename Scan::Value* total) {
  constexpr int tile_size = block_size * scanned_per_thread<typename Scan::Value>;
  __shared__ Uninitialised<typename Scan::Value, tile_size> shares;
  const Index tile = look_back.take_tile();
  const Index size = extent.size();
  if constexpr (requires { scan.input(); }) prefetch_later_tile(scan.input(), size, tile, tile_size);
  if ((tile + 1) * tile_size < size) {
    scan_share<Scan, true>(scan, look_back, tile, size, &shares[0], total);
  } else if (tile * tile_size < size) {
    scan_share<Scan, false>(scan, look_back, tile, size, &shares[0], total);
  } else if (tile == 0 && threadIdx.x == 0 && total != nullptr) {
    *total = scan.initial().value;
  }
}

template <class Scan>
void scan(const Queue& queue, const Scan& scan, Extent extent, typename Scan::Value* total) {
  using Value = typename Scan::Value;
  const Index tiles = max_of<Index>(1, ceil_div(extent.most, block_size * scanned_per_thread<Value>));
  launch(queue, scan_tile<Scan>, tiles, scan, LookBack<Value>(queue, tiles), extent, total);
}

}  // namespace trommel::cuda
