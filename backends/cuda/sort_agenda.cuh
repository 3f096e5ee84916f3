// The work that a sort has left, in device memory: ranges, which are to be split, and batches, which fit a tile.
#pragma once

#include "common/bisect.hpp"
#include "cuda/sort_tile.cuh"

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

/// Divides the codes within some bounds into equal parts, whose numbers are the digits.
class Split {
 public:
  Split() = default;

  __device__ Split(const Bounds<std::uint64_t>& bounds, int ways)
      : least_(bounds.least), shift_(max_of(bit_width(bounds.greatest - least_) - step_bits, 0)) {
    steps_ = step_of(bounds.greatest) + 1;
    ways_ = static_cast<int>(min_of<unsigned>(ways, steps_));
    scale_ = ways_ == steps_ ? one : (ways_ * one - 1) / steps_;
  }

  [[nodiscard]] __device__ int ways() const { return ways_; }
  [[nodiscard]] __device__ bool covers(const Bounds<std::uint64_t>& codes) const {
    return codes.least >= least_ && (codes.greatest - least_) >> shift_ < steps_;
  }
  [[nodiscard]] __device__ bool has_one_code_each() const { return scale_ == one; }

  /// Below most_ways, even for a code that is not covered.
  template <class Code>
  [[nodiscard]] __device__ unsigned digit_of(Code code) const {
    return step_of(code) * scale_ / one;
  }

  /// Those of the codes within `all` that have the digit. There has to be one.
  [[nodiscard]] __device__ Bounds<std::uint64_t> codes_with(unsigned digit, const Bounds<std::uint64_t>& all) const {
    return {digit == digit_of(all.least) ? all.least : least_with(digit),
            digit == digit_of(all.greatest) ? all.greatest : least_with(digit + 1) - 1};
  }

 private:
  static constexpr int step_bits = 20;
  static constexpr unsigned one = 1U << (32 - most_digit_bits);  // in fixed point

  template <class Code>
  [[nodiscard]] __device__ unsigned step_of(Code code) const {
    return static_cast<unsigned>((code - static_cast<Code>(least_)) >> shift_);
  }

  [[nodiscard]] __device__ std::uint64_t least_with(unsigned digit) const {
    return least_ + (std::uint64_t{(digit * one - 1) / scale_ + 1} << shift_);
  }

  std::uint64_t least_;
  int shift_;
  unsigned steps_;
  unsigned scale_;
  int ways_;
};

/// How much a range's size differs from its neighbours', as a share of it. The same is expected of its parts.
constexpr float unknown_roughness = -1;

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
  // For each digit, the rows that have a lesser one in the range, and the same one earlier in the range and the
  // stretch.
  Index (*before_digit)[most_ways];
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
    const Split split(bounds, ways_for(rows.size, span, roughness));
    ranges_of(round)[before.ranges()] = {rows, split, {}, before.tiles(), span == 0};
  }

 private:
  /// Fewer ways write longer runs and leave fuller batches, but a part that turns out too long costs a round.
  [[nodiscard]] __device__ int ways_for(Index size, std::uint64_t span, float roughness) const {
    constexpr float few_ways = 128;
    if (span < most_ways) return most_ways;
    const float parts = static_cast<float>(size) / static_cast<float>(capacity);
    if (roughness > 1.0F / 16) return parts > few_ways ? most_ways : most_ways / 2;
    float ways = max_of(2 * parts, few_ways);
    if (parts > most_ways) {
      ways = max_of(sqrtf(parts * 17 / 16), few_ways);
      if (ways > most_ways) ways = 2 * few_ways;  // a further round is certain
    } else if (roughness != unknown_roughness) {
      // Parts vary more than the range by the root of their number, and by one code where they have few.
      ways = parts * (1 + 4 * roughness * sqrtf(parts) + parts / static_cast<float>(span));
    }
    return static_cast<int>(min_of<float>(ceilf(ways + 0.01F), most_ways));
  }
};

/// When a block takes its next task. Neighbouring tiles of a range write the two parts of a sector, and if they are far
/// apart in time, the first part costs a read of its own. So those are taken as late as can be.
enum class Taking : std::uint8_t { before_writing, after_writing };

/// For a whole block: takes tasks in the order of their numbers until none is left. A task's rows are staged during
/// `prepare`. Then `sort` orders their list, and returns their Destination.
template <class Word, Taking When, class TaskAt, class Prepare, class Sort>
__device__ void work_through(const Agenda& agenda, const int& count, unsigned Tally::* taken, TaskAt task_at,
                             Prepare prepare, Sort sort) {
  using Task = decltype(task_at(0));
  __shared__ Uninitialised<Task> current;
  __shared__ bool exists;
  const auto fetch = [&](int number) {
    exists = number < count;
    if (number < count) current[0] = task_at(number);
  };
  const auto take_next = [&](Taking now) {
    if (now != When || thread() != threads - 1) return;
    fetch(count <= blocks() ? count : blocks() + atomicAdd(&(agenda.tally(this_round().number).*taken), 1));
  };
  if (thread() == 0) fetch(block());
  for (__syncthreads(); exists; __syncthreads()) {
    const Task& task = current[0];
    const Tile<Word> tile(agenda.job, agenda.capacity, agenda.sides[task.rows.side], task.rows.begin,
                          static_cast<int>(task.rows.size));
    prepare(task);
    tile.wait_for_keys();
    __syncthreads();
    const auto destination = sort(task, tile);
    tile.wait_for_values();
    __syncthreads();
    take_next(Taking::before_writing);
    tile.write(destination);
    take_next(Taking::after_writing);
  }
}

}  // namespace trommel::cuda::sorting
