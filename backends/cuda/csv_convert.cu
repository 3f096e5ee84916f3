// A warp takes a group of rows, a lane each, and goes through the columns: its lanes run one type's code and store
// adjacent values. It first copies the group's text into shared memory, where scattered reads are cheap.
#include <cuda_pipeline.h>

#include "common/csv_convert.hpp"
#include "cuda/csv.hpp"
#include "cuda/runtime.cuh"
#include "cuda/warp.cuh"

namespace trommel::cuda {
namespace {

using namespace csv;

static_assert(group_rows == warp_size);

constexpr std::uint32_t vector_bytes = sizeof(uint4);
// The short cuts read around a cell, and ignore what they find there.
constexpr std::uint32_t stage_margin = 32;
// A thread block gets 48 KiB without asking, and with more, too few would fit a multiprocessor.
constexpr Index most_stage_bytes = (48 << 10) / warps_per_block;

/// A copy of some rows in shared memory, with margins.
struct StagedText : Excerpt {
  __device__ static bool is_roomy(std::uint32_t /*position*/) { return true; }
  __device__ static std::uint32_t or_harmless(bool /*is_wanted*/, std::uint32_t position) { return position; }
};

/// One lane's row. Lanes past the last row repeat it, which spares a branch, and are not counted.
template <class Text>
struct LaneRow {
  Text text;
  std::uint32_t row;
  bool counts;
  RowCursor cursor;

  template <class Converter>
  __device__ __forceinline__ void operator()(const Converter& converter) {
    const Tally mine = converter(text, row, converter.next_field(cursor));
    const Kinds kinds = warp_or(mine.kinds);
    if (!converter.has_news(kinds)) return;
    const unsigned characters = Converter::has_characters ? warp_sum(counts ? mine.characters : 0) : 0;
    const unsigned nulls = __ballot_sync(all_lanes, counts && has(mine.kinds, kind::null));
    if (row % group_rows == 0 && counts) converter.commit(row, {kinds, characters}, nulls);
  }
};

template <class Text>
__device__ __forceinline__ void convert_lane(const Batch& batch, std::uint32_t segment, LaneRow<Text> lane_row) {
  for_each_column<Atomics>(batch, segment, lane_row);
}

/// Copies the bytes `part` of the text, whose first is at a multiple of 16.
__device__ void stage_text(const Text& text, Span part, char* stage) {
  for (std::uint32_t at = part.begin + lane() * vector_bytes; at < part.end; at += warp_size * vector_bytes) {
    __pipeline_memcpy_async(stage + (at - part.begin), text.data + at, vector_bytes);
  }
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncwarp();
}

__global__ void __launch_bounds__(block_size, 4)
    convert_group(const __grid_constant__ Batch batch, std::uint32_t stage_bytes) {
  extern __shared__ uint4 stages[];

  const auto [first, segment] = batch.share_of<group_rows>(warp_index());
  if (first >= batch.rows) return;
  const std::uint32_t last = min_of(first + group_rows, batch.rows) - 1;
  const std::uint32_t row = min_of(first + lane(), last);
  const bool counts = row == first + lane();
  const auto cursor = cursor_of<Atomics>(batch, row);

  const Text& text = batch.marks.text;
  const Span part{batch.record_starts[batch.record_of(first)] / vector_bytes * vector_bytes,
                  batch.record_starts[batch.record_of(last) + 1]};
  const bool fits =
      part.size() + 2 * stage_margin <= stage_bytes && part.begin >= text.begin && part.end + vector_bytes <= text.end;
  // Two calls, so that the compiler knows in each which memory it reads.
  if (fits) {
    char* stage = reinterpret_cast<char*>(stages) + Index{warp_in_block()} * stage_bytes;
    stage_text(text, part, stage + stage_margin);
    convert_lane<StagedText>(batch, segment, {{{stage, part.begin - stage_margin}}, row, counts, cursor});
  } else {
    convert_lane<WholeText>(batch, segment, {WholeText(text), row, counts, cursor});
  }
}

}  // namespace

void convert_rows(const Queue& queue, const Batch& batch, Index row_bytes) {
  // An eighth is spare for groups longer than the mean. Staging is no gain where a warp reads only part of each row.
  const Index wanted = round_up(row_bytes * group_rows * 9 / 8 + 256, vector_bytes);
  const Index stage_bytes =
      batch.segments() > 1 || row_bytes * group_rows > most_stage_bytes ? 0 : min_of(wanted, most_stage_bytes);
  launch_with_shared(queue, convert_group, blocks_for(batch.shares<group_rows>() * warp_size),
                     stage_bytes * warps_per_block, batch, static_cast<std::uint32_t>(stage_bytes));
}

}  // namespace trommel::cuda
