// The three steps that split every range of a round by its most significant digit. The grid waits between them.
#pragma once

#include <cub/block/block_scan.cuh>

#include "cuda/sort_tasks.cuh"

namespace trommel::cuda::sorting {

template <class Word>
class RangeSteps {
 public:
  __device__ explicit RangeSteps(const Agenda& agenda) : agenda_(agenda), round_(this_round()) {}

  /// Counts each tile's digits, and finds each range's least and greatest code.
  __device__ void count() const {
    int tile = block() * round_.tiles_per_block;
    const int end = min_of(tile + round_.tiles_per_block, round_.tiles);
    if (tile >= end) return;
    for (int range = range_with(tile); tile < end; ++range) {
      const int last = min_of(end, end_tile(range));
      for (int at = tile + thread(); at < last; at += threads) agenda_.range_of_tile[at] = range;
      if (!ranges()[range].is_constant) count_stretch(range, tile, last);
      tile = last;
    }
  }

  /// Chooses what to do with each range, and puts its parts on the next round's agenda.
  __device__ void plan() const {
    for (int number = block(); number < round_.ranges; number += blocks()) {
      const Range& range = ranges()[number];
      const Action action = action_for(range);
      if (action == Action::split) plan_split(number);
      if (thread() == 0) {
        ranges()[number].action = action;
        if (action == Action::none) {
          agenda_.add(round_.number + 1, range.rows, range.found);
        } else {
          agenda_.tally(round_.number).has_moves = true;
        }
      }
      __syncthreads();
    }
  }

  __device__ void move() const {
    __shared__ Index bases[most_ways];  // for each digit, what turns a place in the tile into one in the output
    const int digit = thread();
    Index before_digit = 0;
    Index before_stretch = 0;
    unsigned before_tile = 0;
    work_through<Word, Taking::after_writing>(
        agenda_, round_.tiles, &Tally::tiles_taken, [&](int tile) { return task_for(tile); },
        [&](const Task& task) {
          if (task.action != Action::split || digit >= task.split.ways()) return;
          before_digit = agenda_.before_stretch[task.first_stretch][digit];
          before_stretch = task.stretch == task.first_stretch ? 0 : agenda_.before_stretch[task.stretch][digit];
          before_tile = agenda_.before_tile[task.tile][digit];
        },
        [&](const Task& task, const Tile<Word>& tile) {
          if (task.action == Action::split) {
            const int start = list_by_digit(tile, task.split);
            bases[digit] = before_digit + before_stretch + before_tile - start;
          } else {
            tile.list_in_order();
            bases[digit] = task.rows.begin;
          }
          return destination(agenda_.sides[task.action == Action::split ? side_after(task.rows.side) : result], 0,
                             [](unsigned entry, int place) { return bases[rank_of(entry)] + place; });
        });
  }

 private:
  using Code = CodeOf<Word>;

  struct Task {
    Rows rows;
    Split split;
    int first_stretch;
    int stretch;
    int tile;
    Action action;
  };

  __device__ static Side side_after(Side side) { return side == spare ? result : spare; }

  [[nodiscard]] __device__ int end_tile(int range) const {
    return range + 1 < round_.ranges ? ranges()[range + 1].first_tile : round_.tiles;
  }

  [[nodiscard]] __device__ Range* ranges() const { return agenda_.ranges_of(round_.number); }

  [[nodiscard]] __device__ int stretch_of(int range, int tile) const { return range + tile / round_.tiles_per_block; }

  [[nodiscard]] __device__ int range_with(int tile) const {
    return first_where(round_.ranges - 1, [&](int range) { return ranges()[range + 1].first_tile > tile; });
  }

  [[nodiscard]] __device__ Task task_for(int tile) const {
    const int number = agenda_.range_of_tile[tile];
    const Range& range = ranges()[number];
    const Index first = Index{tile - range.first_tile} * agenda_.tile_rows;
    const Index size = range.action == Action::none ? 0 : min_of<Index>(agenda_.tile_rows, range.rows.size - first);
    return {{range.rows.begin + first, size, range.rows.side},
            range.split,
            stretch_of(number, range.first_tile),
            stretch_of(number, tile),
            tile,
            range.action};
  }

  [[nodiscard]] __device__ int list_by_digit(const Tile<Word>& tile, const Split& split) const {
    for (bool guesses = true;; guesses = false) {
      const int start = tile.sort_by_digit(split.ways(), guesses, [&](auto list) {
        agenda_.job.order.with_coder<Word>([&](const auto& coder) {
          list([&, split](int row) { return entry_of(split.digit_of(Code{coder(tile.keys[row])}), row); });
        });
      });
      if (!guesses || tile.entries_rise()) return start;
    }
  }

  __device__ void count_stretch(int number, int first_tile, int end_tile) const {
    Range& range = ranges()[number];
    const Split split = range.split;
    const int digit = thread();
    const Index first = Index{first_tile - range.first_tile} * agenda_.tile_rows;
    const Word* keys = static_cast<const Word*>(agenda_.sides[range.rows.side].keys) + range.rows.begin + first;
    Index left = range.rows.size - first;
    unsigned* counts = counters().pairs;  // two sets, used in turn, spare a barrier
    counts[digit] = counts[most_ways + digit] = 0;
    __syncthreads();

    Bounds<Code> found;
    unsigned total = 0;
    for (int tile = first_tile; tile < end_tile; ++tile) {
      const int size = static_cast<int>(min_of<Index>(agenda_.tile_rows, left));
      unsigned* of_tile = counts + (tile % 2 == 0 ? 0 : most_ways);
      const int own = thread();
      Word loaded[most_items]{};
#pragma unroll
      for (int k = 0; k < most_items; ++k) {
        if (k * threads < size - own) loaded[k] = (keys + own)[k * threads];
      }
      keys += size;
      left -= size;
      agenda_.job.order.with_coder<Word>([&](const auto& coder) {
#pragma unroll
        for (int k = 0; k < most_items; ++k) {
          if (k * threads >= size - own) break;
          const Code code = coder(loaded[k]);
          found.add(code);
          atomicAdd(of_tile + split.digit_of(code), 1);
        }
      });
      __syncthreads();
      if (digit < split.ways()) agenda_.before_tile[tile][digit] = total;
      total += of_tile[digit];
      of_tile[digit] = 0;
    }
    if (digit < split.ways()) agenda_.before_stretch[number + block()][digit] = total;
    found = found.of_block();
    if (thread() == 0) {
      Atomics::min<std::uint64_t>(&range.found.least, found.least);
      Atomics::max<std::uint64_t>(&range.found.greatest, found.greatest);
    }
  }

  /// A range whose codes turn out to exceed its digits, or to take up few, is counted again within their own bounds.
  __device__ static Action action_for(const Range& range) {
    const auto [least, greatest] = range.found;
    if (range.is_constant || least == greatest) return range.rows.side == result ? Action::none : Action::copy;
    if (!range.split.covers(range.found)) return Action::none;
    const unsigned used = range.split.digit_of(greatest) - range.split.digit_of(least) + 1;
    return !range.split.has_one_code_each() && (used - 1) * 8 < range.split.ways() ? Action::none : Action::split;
  }

  __device__ void plan_split(int number) const {
    using BlockScan = cub::BlockScan<Index, threads, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename BlockScan::TempStorage storage;
    const Range& range = ranges()[number];
    const int digit = thread();
    const Index size = scan_stretches(number, digit);
    Index begin = 0;
    BlockScan(storage).ExclusiveSum(size, begin);
    begin += range.rows.begin;
    agenda_.before_stretch[stretch_of(number, range.first_tile)][digit] = begin;

    const Rows rows{begin, size, side_after(range.rows.side)};
    if (range.split.has_one_code_each() && rows.side == result) return;
    auto* begins = reinterpret_cast<Index*>(counters().pairs);
    begins[digit] = begin;
    if (digit == 0) begins[most_ways] = range.rows.begin + range.rows.size;
    const bool is_small = 2 * size <= agenda_.capacity;
    add_small_parts(rows, is_small, begins);
    if (!any_in_block(!is_small)) return;
    const float roughness = roughness_of(digit, range.split.ways(), begins);
    if (!is_small) agenda_.add(round_.number + 1, rows, range.split.codes_with(digit, range.found), roughness);
  }

  /// For a whole block: the mean of all parts, unless this one stands out. Those at the ends may be cut short.
  __device__ static float roughness_of(int digit, int ways, const Index* begins) {
    constexpr float unit = 1 << 20;
    const auto size_of = [&](int part) { return static_cast<float>(begins[part + 1] - begins[part]); };
    const float own =
        digit < ways ? fabsf(size_of(digit > 0 ? digit - 1 : 1) - size_of(digit)) / (size_of(digit) + 1) : 0;
    const bool is_typical = digit > ways / 16 && digit < ways - 1 - ways / 16;
    const unsigned sum = sum_in_block(is_typical ? static_cast<unsigned>(min_of(own, 1.0F) * unit) : 0).of_all;
    return max_of(own / 4, static_cast<float>(sum) / unit * 8 / 7 / static_cast<float>(ways));
  }

  /// For a whole warp: turns the counts of a digit in a range's stretches into their scan, and returns their sum.
  [[nodiscard]] __device__ Index scan_stretches(int range, int digit) const {
    constexpr int in_flight = 16;
    const int ways = ranges()[range].split.ways();
    if (digit - lane() >= ways) return 0;
    const int first = stretch_of(range, ranges()[range].first_tile);
    const int count = stretch_of(range, end_tile(range) - 1) + 1 - first;
    auto* stretches = agenda_.before_stretch + first;
    Index sum = 0;
    for (int left = count; left > 0; left -= in_flight, stretches += in_flight) {
      const int own = digit < ways ? left : 0;
      unsigned counts[in_flight];
#pragma unroll
      for (int k = 0; k < in_flight; ++k) counts[k] = k < own ? static_cast<unsigned>(stretches[k][digit]) : 0;
      __syncwarp();  // or the compiler moves each load down to its use
#pragma unroll
      for (int k = 0; k < in_flight; ++k) {
        if (k < own) stretches[k][digit] = sum;
        sum += counts[k];
      }
    }
    return sum;
  }

  /// For a whole block, with a part for each thread. Neighbours that start in one window of rows form a batch.
  __device__ void add_small_parts(const Rows& rows, bool is_small, const Index* begins) const {
    __shared__ unsigned heads[warps];
    const int digit = thread();
    Bounds<unsigned> sizes;
    sizes.add(is_small ? static_cast<unsigned>(rows.size) : 0);
    const auto window = min_of<unsigned>(agenda_.capacity - sizes.of_block().greatest, agenda_.batch_rows);

    const Index previous = digit > 0 ? begins[digit - 1] : 0;
    const bool is_head = digit == 0 || !is_small || 2 * (rows.begin - previous) > agenda_.capacity ||
                         static_cast<unsigned>(rows.begin) % window < rows.begin - previous;
    unsigned later = __ballot_sync(all_lanes, is_head);
    if (lane() == 0) heads[warp()] = later;
    __syncthreads();
    if (!is_head || !is_small) return;
    int word = warp();
    for (later &= ~1U << lane(); later == 0 && ++word < warps;) later = heads[word];
    const Index end = begins[word * warp_size + (later == 0 ? 0 : trailing_zeros(later))];
    agenda_.add_batch(round_.number + 1, {{rows.begin, end - rows.begin, rows.side}});
  }

  const Agenda& agenda_;
  const Round& round_;
};

}  // namespace trommel::cuda::sorting
