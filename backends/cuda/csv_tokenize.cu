// A thread takes one block of text, and a thread block one tile. No thread block waits for another.
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_scan.cuh>

#include "cuda/csv.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

using namespace csv;

static_assert(csv_tile_blocks == block_size);

/// A block's bytes in sixteen registers. A GPU's words have 32 bits, and it has a dot product of bytes to pack flags.
class RegisterBytes {
 public:
  /// `bytes` is aligned to 16.
  __device__ explicit RegisterBytes(const char* bytes) {
#pragma unroll
    for (int i = 0; i < 4; ++i) vectors_[i] = reinterpret_cast<const uint4*>(bytes)[i];
  }

  [[nodiscard]] __device__ std::uint64_t equal_to(char byte) const {
    const unsigned pattern = static_cast<unsigned char>(byte) * 0x01010101U;
    const unsigned low = sixteen_flags(vectors_[0], pattern) | sixteen_flags(vectors_[1], pattern) << 16;
    const unsigned high = sixteen_flags(vectors_[2], pattern) | sixteen_flags(vectors_[3], pattern) << 16;
    return std::uint64_t{high} << 32 | low;
  }

 private:
  /// 0x80 in each byte that matches.
  __device__ static unsigned matches(unsigned word, unsigned pattern) {
    const unsigned difference = word ^ pattern;
    return ~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference) & 0x80808080;
  }

  __device__ static unsigned eight_flags(unsigned first, unsigned second, unsigned pattern) {
    return __dp4a(matches(second, pattern), 0x80402010U, __dp4a(matches(first, pattern), 0x08040201U, 0U));
  }

  __device__ static unsigned sixteen_flags(const uint4& vector, unsigned pattern) {
    return (eight_flags(vector.x, vector.y, pattern) + (eight_flags(vector.z, vector.w, pattern) << 8)) >> 7;
  }

  uint4 vectors_[4];
};

__device__ Summary summary_of(const Block& block) {
  Summary summary = Summary::of_nothing();
  summary.append(block);
  return summary;
}

__global__ void summarise_tile(Text text, Dialect dialect, Block* blocks, Summary* summaries) {
  // This variant keeps the order of its operands.
  using Reduce = cub::BlockReduce<Summary, block_size, cub::BLOCK_REDUCE_WARP_REDUCTIONS>;
  __shared__ Reduce::TempStorage storage;

  const Index block = thread_index();
  Summary mine = Summary::of_nothing();
  if (block < text.blocks()) {
    const Block masks = classify<RegisterBytes>(text, dialect, block);
    blocks[block] = masks;
    mine = summary_of(masks);
  }
  const Summary tile = Reduce(storage).Reduce(mine, Compose());
  if (threadIdx.x == 0) summaries[blockIdx.x] = tile;
}

__global__ void list_tile(FieldIndex index, const Block* blocks, const Summary* prefixes) {
  using Scan = cub::BlockScan<Summary, block_size, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;

  const Index block = thread_index();
  const bool exists = block < index.text.blocks();
  const Block masks = exists ? blocks[block] : Block{};
  Summary before{};
  Scan(storage).ExclusiveScan(summary_of(masks), before, Summary::of_nothing(), Compose());
  if (exists) index.list_block(block, masks, before.move(prefixes[blockIdx.x].move({})));
}

}  // namespace

void summarise_tiles(const Queue& queue, const Text& text, Dialect dialect, Block* blocks, Summary* prefixes) {
  // One tile more, which is empty, so that the exclusive scan leaves the total in its place.
  const Index tiles = blocks_for(text.blocks()) + 1;
  launch(queue, summarise_tile, tiles, text, dialect, blocks, prefixes);
  run_cub(queue, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, prefixes, prefixes, Compose(), Summary::of_nothing(),
                                          static_cast<int>(tiles), queue.stream);
  });
}

void list_fields(const Queue& queue, const FieldIndex& index, const Block* blocks, const Summary* prefixes) {
  launch(queue, list_tile, blocks_for(index.text.blocks()), index, blocks, prefixes);
}

}  // namespace trommel::cuda
