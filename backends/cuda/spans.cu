#include "cuda/runtime.cuh"
#include "cuda/spans.hpp"

namespace trommel::cuda {
namespace {

/// A SpanTile in shared memory.
struct StagedTile {
  Cut first;
  int spans;
  int size;
  const std::uint16_t* ends;
  const Index* shifts;

  [[nodiscard]] __device__ int end(int span) const { return ends[span]; }
  [[nodiscard]] __device__ Index shift(int span) const { return shifts[span]; }
};

template <class Work>
__global__ void __launch_bounds__(block_size, most_blocks_per_processor)
    make_tile(Work work, const Index* offsets, const Cut* cuts) {
  constexpr int most_spans = Work::tile_cost / Work::span_cost + 2;
  __shared__ std::uint16_t ends[most_spans];
  __shared__ Index shifts[most_spans];
  const SpanTile tile(work.starts, offsets, cuts[blockIdx.x], cuts[blockIdx.x + 1]);
  for (int span = thread_in_block(); span < tile.spans; span += block_size) {
    ends[span] = static_cast<std::uint16_t>(tile.end(span));
    shifts[span] = tile.shift(span);
  }
  __syncthreads();
  const StagedTile staged{tile.first, tile.spans, tile.size, ends, shifts};
  for (int item = thread_in_block(); item < work.items(staged); item += block_size) work.make_item(staged, item);
}

}  // namespace

template <class Work>
void make_tiles(const Queue& queue, const Work& work, const Tiling& tiling, const Cut* cuts) {
  launch(queue, make_tile<Work>, tiling.tiles(), work, tiling.offsets, cuts);
}

template void make_tiles(const Queue&, const CopyBytes&, const Tiling&, const Cut*);
template void make_tiles(const Queue&, const ListPairs<std::int32_t>&, const Tiling&, const Cut*);
template void make_tiles(const Queue&, const ListPairs<Index>&, const Tiling&, const Cut*);

}  // namespace trommel::cuda
