// A thread block copies the text of some rows into shared memory, where reading it a byte at a time is cheap. Each warp
// then takes 32 rows of one column, so that its lanes run one type's code and store adjacent values.
#include <algorithm>

#include "cuda/csv.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

using namespace csv;

// Small enough that registers, not shared memory, limit how many thread blocks a multiprocessor holds.
constexpr std::uint32_t stage_bytes = 24 << 10;
// A quarter of the stage is spare for rows longer than the mean.
constexpr Index mean_tile_bytes = Index{stage_bytes} / 4 * 3;
constexpr Index most_tile_rows = 1024;
constexpr int warps = block_size / warp_size;

/// Copies bytes `begin` to `end` of the text. `begin` is a multiple of 16.
__device__ void stage_text(const char* text, std::uint32_t begin, std::uint32_t end, char* stage) {
  const std::uint32_t vectors = (end - begin) / sizeof(uint4);
  for (std::uint32_t i = threadIdx.x; i < vectors; i += block_size) {
    reinterpret_cast<uint4*>(stage)[i] = reinterpret_cast<const uint4*>(text + begin)[i];
  }
  const std::uint32_t straggler = vectors * sizeof(uint4) + threadIdx.x;
  if (begin + straggler < end) stage[straggler] = text[begin + straggler];
}

/// Clears the bits `nulls`, counted from bit `first`, which may be anywhere in a word.
__device__ void clear_bits(std::uint32_t* validity, Index first, unsigned nulls) {
  const auto share = static_cast<unsigned>(std::uint64_t{nulls} << first % 32 >> 32 * (lane() % 2));
  if (lane() < 2 && share != 0) atomicAnd(validity + first / 32 + lane(), ~share);
}

__device__ __forceinline__ void convert_rows(const Batch& batch, Index first, int rows, const char* copy,
                                             std::uint32_t copied_from) {
  const unsigned groups = (rows + warp_size - 1) / warp_size;
  for (unsigned item = threadIdx.x / warp_size; item < groups * batch.columns; item += warps) {
    const unsigned column = item / groups;
    const Index group_first = first + Index{item % groups} * warp_size;
    const Index row = group_first + lane();
    const bool is_null = row < first + rows && batch.convert<Atomics>(row, column, copy, copied_from);
    const unsigned nulls = __ballot_sync(all_lanes, is_null);
    if (nulls != 0) clear_bits(batch.sinks[column].validity, batch.first_row + group_first, nulls);
  }
}

__global__ void __launch_bounds__(block_size, 4) convert_tile(const __grid_constant__ Batch batch, Index tile_rows) {
  __shared__ alignas(16) char stage[stage_bytes];

  const FieldIndex& index = batch.index;
  const Index first = blockIdx.x * tile_rows;
  const auto rows = static_cast<int>(min_of(tile_rows, batch.rows - first));
  const std::uint32_t begin = index.start_of(batch.record_of(first)) / sizeof(uint4) * sizeof(uint4);
  const std::uint32_t end = index.start_of(batch.record_of(first + rows - 1) + 1) - 1;

  // Two calls, so that the compiler knows in each which memory it reads.
  if (end - begin <= stage_bytes) {
    stage_text(index.text.data, begin, end, stage);
    __syncthreads();
    convert_rows(batch, first, rows, stage, begin);
  } else {
    convert_rows(batch, first, rows, index.text.data, 0);
  }
}

}  // namespace

void convert_cells(const Queue& queue, const Batch& batch) {
  const Index fitting_rows = mean_tile_bytes * batch.rows / batch.index.text.end;
  const Index tile_rows = std::clamp<Index>(fitting_rows / warp_size * warp_size, warp_size, most_tile_rows);
  launch(queue, convert_tile, ceil_div(batch.rows, tile_rows), batch, tile_rows);
}

}  // namespace trommel::cuda
