// A radix sort from the most significant digit, in one cooperative launch. Each round splits every range of rows that
// is too long for shared memory by a digit chosen from its own least and greatest key, and sorts on the chip what the
// round before left short enough. So a sort takes as many passes as its keys need, and the host never has to look.
#include <cooperative_groups.h>

#include "cuda/sort.hpp"
#include "cuda/sort_batch.cuh"
#include "cuda/sort_ranges.cuh"

namespace trommel::cuda {
namespace {

using namespace sorting;

/// One block computes while the other waits for memory.
constexpr int blocks_per_processor = 2;

/// Fewer would occupy more blocks on small input, but take longer to plan for.
constexpr int least_tile_rows = 2048;

constexpr int batches_put_off = 4;

/// A single block has an ordinary launch, which is quicker.
__device__ void wait_for_grid() {
  if (blocks() == 1) return __syncthreads();
  cooperative_groups::this_grid().sync();
}

/// For one block. Keys that a sample finds close together would be counted twice: the first time, only to learn that.
template <class Word>
__device__ void add_all_rows(const Agenda& agenda) {
  constexpr Index least_rows_to_sample = Index{1} << 19;
  const Rows rows{0, agenda.job.extent.size(), agenda.first_side()};
  Bounds<std::uint64_t> bounds = agenda.all_codes();
  if (rows.size >= least_rows_to_sample) {
    CodeOf<Word> codes[1];
    const auto [least, greatest] = sample_codes<Word>(agenda.job, codes);
    const std::uint64_t margin = (greatest - least) / 64 + 1;
    if (greatest - least < bounds.greatest / 8) {
      bounds = {least - min_of<std::uint64_t>(margin, least), greatest + min_of(margin, bounds.greatest - greatest)};
    }
  }
  if (thread() == 0) agenda.add(0, rows, bounds);
}

/// The segments that start in one window of rows form a batch, but for the last if it does not fit. A lane finds a
/// window's first segment, and takes the next window's from its neighbour.
__device__ void add_segments(const Agenda& agenda) {
  constexpr int windows_per_warp = warp_size - 1;
  const Segments& segments = agenda.job.segments;
  const Index size = agenda.job.extent.size();
  const auto rows_of = [&](Index first, Index end) {
    return Rows{segments.start(first), segments.start(end) - segments.start(first), agenda.first_side()};
  };
  const Index rows_per_warp = Index{windows_per_warp} * agenda.batch_rows;
  for (Index share = warp() * blocks() + block(); share * rows_per_warp < size; share += Index{warps} * blocks()) {
    const Index row = min_of(size, share * rows_per_warp + Index{lane()} * agenda.batch_rows);
    const Index first = segments.first_from(row);
    Index end = __shfl_down_sync(all_lanes, first, 1);  // the last lane gets its own
    if (rows_of(first, end).size > agenda.capacity) {
      --end;
      agenda.add(0, rows_of(end, end + 1), agenda.all_codes());
    }
    agenda.add_batch(0, {rows_of(first, end), first, end - first});
  }
}

/// For a whole block, once the grid has waited. Up to a few batches for each block are put off to a later round, so
/// that few rounds have to wait for their slowest.
__device__ void begin_round(const Agenda& agenda) {
  if (thread() == 0) {
    const int number = this_round().number + 1;
    const Tally& tally = agenda.tally(number);
    const int ranges = tally.ranges();
    const int tiles = tally.tiles();
    const auto batches = static_cast<int>(tally.batches);
    const unsigned put_off = ranges > 0 && batches < batches_put_off * blocks() ? batches : 0;
    if (block() == 0) agenda.tally(number + 1) = {.batches = put_off};
    this_round() = {number, ranges, tiles, (tiles + blocks() - 1) / blocks(), put_off > 0 ? 0 : batches};
  }
  __syncthreads();
}

template <class Word>
__global__ void __launch_bounds__(threads, blocks_per_processor) run_rounds(const __grid_constant__ Agenda agenda) {
  if (thread() == 0) this_round().number = -1;
  if (thread() == 0 && block() == 0) agenda.tally(0) = {};
  if (agenda.job.segments.are_given()) {
    wait_for_grid();
    add_segments(agenda);
  } else if (block() == 0) {
    add_all_rows<Word>(agenda);
  }
  wait_for_grid();
  const RangeSteps<Word> ranges(agenda);
  for (;;) {
    begin_round(agenda);
    if (this_round().batches > 0) sort_batches<Word>(agenda);
    if (this_round().ranges == 0) return;
    ranges.count();
    wait_for_grid();
    ranges.plan();
    const Tally& tally = agenda.tally(this_round().number);
    wait_for_grid();
    if (!tally.has_moves) continue;
    ranges.move();
    wait_for_grid();
  }
}

int attribute(const Queue& queue, cudaDeviceAttr which) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, queue.device));
  return value;
}

struct Resources {
  int shared_bytes;  // for a block's tile
  int resident_blocks;
};

/// Also lets the kernel have that much shared memory.
Resources resources_for(const Queue& queue, const void* kernel) {
  cudaFuncAttributes needs{};
  check(cudaFuncGetAttributes(&needs, kernel));
  const int of_processor = attribute(queue, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  const int per_processor = of_processor >= 160 << 10 ? blocks_per_processor : 1;
  const int bytes = of_processor / per_processor - attribute(queue, cudaDevAttrReservedSharedMemoryPerBlock) -
                    static_cast<int>(needs.sharedSizeBytes);
  if (needs.maxDynamicSharedSizeBytes != bytes) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  }
  return {bytes, per_processor * attribute(queue, cudaDevAttrMultiProcessorCount)};
}

Agenda make_agenda(const Queue& queue, const SortJob& job, int capacity, Index blocks) {
  const Index rows = job.extent.most;
  const Index share = ceil_div(rows, blocks);
  const auto tile_rows = min_of<Index>(max_of<Index>(round_up(share, threads), least_tile_rows), capacity);
  const auto batch_rows = min_of<Index>(max_of<Index>(share, threads), capacity - capacity / 32);
  const Index ranges = rows / capacity;
  const Index tiles = rows / tile_rows + ranges + 1;
  // A batch starts with a range, at or after a part of half the capacity, or in a window of that or of a block's share.
  const Index batches = 7 * (ranges + 1) + (2 + batches_put_off) * blocks;
  const KeyedRows spare{take<char>(queue, rows * job.order.width), take<char>(queue, rows * job.value_width)};
  return {.job = job,
          .sides = {job.source, spare, job.result},
          .capacity = capacity,
          .tile_rows = static_cast<int>(tile_rows),
          .batch_rows = static_cast<int>(batch_rows),
          .tallies = take<Tally>(queue, 3),
          .ranges = {take<Range>(queue, ranges), take<Range>(queue, ranges)},
          .batches = take<Batch>(queue, batches),
          .range_of_tile = take<int>(queue, tiles),
          .before_stretch = take<Index[most_ways]>(queue, ranges + blocks),
          .before_tile = take<unsigned[most_ways]>(queue, tiles)};
}

const void* kernel_for(int key_width) {
  if (key_width == 8) return reinterpret_cast<const void*>(run_rounds<std::uint64_t>);
  if (key_width == 4) return reinterpret_cast<const void*>(run_rounds<std::uint32_t>);
  if (key_width == 2) return reinterpret_cast<const void*>(run_rounds<std::uint16_t>);
  return reinterpret_cast<const void*>(run_rounds<std::uint8_t>);
}

}  // namespace

void sort_in_rounds(const Queue& queue, const SortJob& job) {
  check(cudaSetDevice(queue.device));
  const void* kernel = kernel_for(job.order.width);
  const Resources resources = resources_for(queue, kernel);
  const int row_width = job.order.width + job.value_width;
  int capacity = most_tile_rows;
  while (tile_bytes(capacity, row_width) > resources.shared_bytes) capacity -= group_rows;
  const int bytes = tile_bytes(capacity, row_width);

  const Index rows = job.extent.most;
  Index blocks = rows <= capacity ? 1 : min_of<Index>(resources.resident_blocks, ceil_div(rows, threads));
  Agenda agenda = make_agenda(queue, job, capacity, blocks);
  void* arguments[] = {&agenda};
  // A context may have only a part of the GPU.
  for (; blocks > 1; blocks = blocks * 3 / 4) {
    const cudaError_t status = cudaLaunchCooperativeKernel(kernel, blocks, threads, arguments, bytes, queue.stream);
    if (status != cudaErrorCooperativeLaunchTooLarge) return check(status);
    cudaGetLastError();
  }
  check(cudaLaunchKernel(kernel, 1, threads, arguments, bytes, queue.stream));
}

}  // namespace trommel::cuda
