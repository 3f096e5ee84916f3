// The work that a sort has left, in device memory: ranges, which are to be split, and batches, which fit a tile.
#pragma once

#include "cuda/sort_split.cuh"

namespace trommel::cuda::sorting {

/// Which arrays some rows are in at the moment.
enum Side : std::uint8_t { source, spare, result };

struct Rows {
  Index begin;
  Index size;
  Side side;
};

struct Batch {
  Rows rows;
  Index first_segment = 0;
  Index segments = 0;  // if there are several, each is sorted by itself
};

enum class Action : std::uint8_t { none, copy, split };

struct Range {
  Rows rows;
  Split split;
  Bounds<std::uint64_t> found;  // by counting
  int first_tile;
  bool is_constant;  // known before counting
  Action action;     // chosen after it
};

/// The counters of one round.
struct Tally {
  unsigned long long ranges_and_tiles;  // in one word, so that ranges lie in the order of their tiles
  unsigned batches;
  unsigned batches_taken;
  unsigned tiles_taken;
  bool has_moves;

  [[nodiscard]] __device__ int ranges() const { return static_cast<int>(ranges_and_tiles >> 32); }
  [[nodiscard]] __device__ int tiles() const { return static_cast<int>(ranges_and_tiles & 0xffffffff); }
};

/// A block's copy of what a round starts with. In registers, it would be spilled by the steps.
struct Round {
  int number;
  int ranges;
  int tiles;
  int tiles_per_block;
  int batches;
};

__device__ inline Round& this_round() {
  __shared__ Round round;
  return round;
}

/// For counting, a block takes adjacent tiles. Those of them that are in one range are a stretch, and since both rise
/// along the tiles, the numbers of the block and of the range add up to one for the stretch.
struct Agenda {
  SortJob job;
  KeyedRows sides[3];
  int capacity;    // of shared memory, in rows
  int tile_rows;   // of the tiles of a range: fewer, if that occupies more blocks
  int batch_rows;  // that short parts and segments are gathered up to, likewise

  Tally* tallies;  // of three rounds: one is cleared while the other two may be in use
  Range* ranges[2];
  Batch* batches;
  int* range_of_tile;
  // For each digit, the rows with it in earlier stretches of the range, and in earlier tiles of the stretch. A range's
  // first stretch has none before it, and holds the row where the digit's part starts instead.
  Index (*before_stretch)[most_ways];
  unsigned (*before_tile)[most_ways];

  [[nodiscard]] __device__ Tally& tally(int round) const { return tallies[round % 3]; }
  [[nodiscard]] __device__ Range* ranges_of(int round) const { return ranges[round % 2]; }
  [[nodiscard]] __device__ int tiles_in(const Rows& rows) const {
    return static_cast<int>(ceil_div(rows.size, tile_rows));
  }

  [[nodiscard]] __device__ Bounds<std::uint64_t> all_codes() const { return {0, low_bits(job.order.bits)}; }

  /// Of every row, before any has moved.
  [[nodiscard]] __device__ Side first_side() const { return job.is_in_place() ? result : source; }

  __device__ void add_batch(int round, const Batch& batch) const {
    if (batch.rows.size == 0 || (batch.rows.size == 1 && batch.rows.side == result)) return;
    batches[atomicAdd(&tally(round).batches, 1)] = batch;
  }

  /// Rows that are sorted as one, and whose codes are within the bounds, or likely to be.
  __device__ void add(int round, const Rows& rows, const Bounds<std::uint64_t>& bounds,
                      float roughness = unknown_roughness) const {
    const std::uint64_t span = bounds.greatest - bounds.least;
    if (span == 0 && rows.side == result) return;
    if (rows.size <= capacity) return add_batch(round, {rows});
    const Tally before{atomicAdd(&tally(round).ranges_and_tiles, (1ULL << 32) + tiles_in(rows))};
    const Split split(bounds, ways_for(rows.size, capacity, span, roughness));
    ranges_of(round)[before.ranges()] = {rows, split, {}, before.tiles(), span == 0};
  }
};

}  // namespace trommel::cuda::sorting
