// An atomic that misses the L2 cache is five times slower than one that hits. So each tile of targets is first sorted,
// where it is, by the window of the output that they fall in, and the claims are then made a window at a time.
#include <bit>
#include <cub/block/block_scan.cuh>

#include "cuda/rows.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

constexpr int rows_per_thread = 16;
constexpr int row_bits = 12;
constexpr int tile_rows = 1 << row_bits;
static_assert(tile_rows == block_size * rows_per_thread);

constexpr int most_windows = block_size - 1;
constexpr int least_window_bits = 21;

struct SortedTiles {
  int window_bits;
  int windows;
  Index tiles;
  std::uint64_t* entries;  // a target, and below it the row in the tile
  std::uint16_t* starts;   // of each window in each tile, and then the end of the last

  [[nodiscard]] __device__ std::uint16_t& start(Index window, Index tile) const {
    return starts[window * tiles + tile];
  }
};

__global__ void __launch_bounds__(block_size, 4) sort_tile(RowIndices targets, Extent extent, SortedTiles sorted) {
  using BlockScan = cub::BlockScan<int, block_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ BlockScan::TempStorage storage;
  __shared__ int next[block_size];
  __shared__ std::uint64_t entries[tile_rows];
  const Index first = Index{blockIdx.x} * tile_rows;
  const Index rows = extent.size() - first;
  const auto row_of = [](int k) { return k * block_size + thread_in_block(); };

  Index mine[rows_per_thread];
#pragma unroll
  for (int k = 0; k < rows_per_thread; ++k) mine[k] = targets.values[min_of(first + row_of(k), extent.most - 1)];
  next[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll
  for (int k = 0; k < rows_per_thread; ++k) {
    mine[k] = row_of(k) < rows ? targets.check<Atomics>(first + row_of(k), mine[k]) : no_row;
    if (mine[k] != no_row) atomicAdd(next + (mine[k] >> sorted.window_bits), 1);
  }
  __syncthreads();

  int count = 0;
  BlockScan(storage).ExclusiveSum(next[threadIdx.x], next[threadIdx.x], count);
  if (thread_in_block() <= sorted.windows) sorted.start(threadIdx.x, blockIdx.x) = next[threadIdx.x];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < rows_per_thread; ++k) {
    if (mine[k] != no_row) {
      entries[atomicAdd(next + (mine[k] >> sorted.window_bits), 1)] = mine[k] << row_bits | row_of(k);
    }
  }
  __syncthreads();
  for (int k = thread_in_block(); k < count; k += block_size) sorted.entries[first + k] = entries[k];
}

/// A warp takes one tile's share of one window.
template <class Number>
__global__ void __launch_bounds__(block_size) claim_share(SortedTiles sorted, Number* winners) {
  const auto blocks_per_window = static_cast<unsigned>(ceil_div(sorted.tiles, warps_per_block));
  const unsigned window = blockIdx.x / blocks_per_window;
  const Index tile = Index{blockIdx.x % blocks_per_window} * warps_per_block + warp_in_block();
  if (tile >= sorted.tiles) return;
  for (int k = sorted.start(window, tile) + lane(), end = sorted.start(window + 1, tile); k < end; k += warp_size) {
    const std::uint64_t entry = __ldcs(sorted.entries + tile * tile_rows + k);
    Atomics::max(winners + (entry >> row_bits), static_cast<Number>(tile * tile_rows + entry % tile_rows));
  }
}

}  // namespace

template <class Number>
void claim_by_windows(const Queue& queue, const Claims<Number>& claims) {
  const auto last = static_cast<std::uint64_t>(claims.targets.rows - 1);
  const int window_bits = max_of<int>(least_window_bits, std::bit_width(last / most_windows));
  const int windows = static_cast<int>(last >> window_bits) + 1;
  const Index tiles = ceil_div(claims.extent.most, tile_rows);
  const SortedTiles sorted{window_bits, windows, tiles,
                           static_cast<std::uint64_t*>(queue.take_scratch(claims.extent.most * 8)),
                           static_cast<std::uint16_t*>(queue.take_scratch((windows + 1) * tiles * 2))};
  launch(queue, sort_tile, tiles, claims.targets, claims.extent, sorted);
  launch(queue, claim_share<Number>, windows * ceil_div(tiles, warps_per_block), sorted, claims.winners);
}

template void claim_by_windows(const Queue&, const Claims<std::int32_t>&);
template void claim_by_windows(const Queue&, const Claims<Index>&);

}  // namespace trommel::cuda
