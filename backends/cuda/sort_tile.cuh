// A tile of rows in shared memory. Sorting it orders a list of its row numbers; keys and values stay where they were
// staged until they are written out.
#pragma once

#include <cuda_pipeline.h>

#include "cuda/sort_block.cuh"

namespace trommel::cuda::sorting {

/// An element of the list: a row's number, below what it is sorted by.
__device__ inline unsigned entry_of(unsigned rank, int row) { return rank << row_bits | row; }
__device__ inline int row_of(unsigned entry) { return static_cast<int>(entry % most_tile_rows); }
__device__ inline unsigned rank_of(unsigned entry) { return entry >> row_bits; }

/// An integer that orders rows as a stable sort does.
template <class Word>
__device__ auto stable_code(Word code, unsigned row) {
  return std::conditional_t<sizeof(Word) == 8, __uint128_t, std::uint64_t>{code} << 32 | row;
}

/// A thread has this many rows in flight. Tiles are handled, and sized, in a warp's share of them.
constexpr int items_at_once = 4;
constexpr int group_rows = items_at_once * warp_size;

/// Shared memory for tiles of `rows`, besides the counters.
constexpr int tile_bytes(int rows, int row_width) { return rows * (row_width + 4) + 2 * 16; }

template <class TargetOf>
struct Destination {
  KeyedRows arrays;
  int first_place;     // that the first thread takes
  TargetOf target_of;  // a row, given its entry and its place
};

template <class TargetOf>
__device__ Destination<TargetOf> destination(const KeyedRows& arrays, int first_place, TargetOf target_of) {
  return {arrays, first_place, target_of};
}

template <class Word>
class Tile {
 public:
  /// Starts the rows on their way to shared memory.
  __device__ Tile(const SortJob& job, int capacity, const KeyedRows& from, Index begin, int size)
      : size(size), value_width_(job.value_width) {
    char* room = reinterpret_cast<char*>(&entry(0) + capacity);
    keys = stage(room, static_cast<const Word*>(from.keys) + begin, size);
    __pipeline_commit();
    room += capacity * sizeof(Word) + 16;
    values_ = room;
    with_value_type([&]<class Value>(Value) {
      if (from.values != nullptr) {
        values_ = stage(room, static_cast<const Value*>(from.values) + begin, size);
      } else {
#pragma unroll 1
        for (int row = thread(); row < size; row += threads) reinterpret_cast<Value*>(room)[row] = begin + row;
      }
    });
    __pipeline_commit();
  }

  /// A barrier has to follow these.
  __device__ static void wait_for_keys() { __pipeline_wait_prior(1); }
  __device__ static void wait_for_values() { __pipeline_wait_prior(0); }

  /// The list. Fours of entries are shuffled, so that threads that each take 16 adjacent ones use different banks.
  __device__ static unsigned& entry(int place) {
    extern __shared__ uint4 memory[];
    return reinterpret_cast<unsigned*>(memory)[place ^ (place >> 3 & 12)];
  }

  __device__ void list_in_order() const {
#pragma unroll 1
    for (int row = thread(); row < size; row += threads) entry(row) = entry_of(0, row);
  }

  /// Calls `body` with the number and the place of each of a thread's items. A warp takes adjacent places, and whole
  /// groups of them, so that some may be beyond the size.
  template <class Body>
  __device__ void for_each_item(Body body) const {
    const int share = (size + warps * group_rows - 1) / (warps * group_rows) * group_rows;
    const int begin = warp() * share;
    const int rows = min_of(share, size - begin);
    const int first = begin | lane();
#pragma unroll
    for (int group = 0; group < most_items; group += items_at_once) {
      if (group * warp_size >= rows) continue;
#pragma unroll
      for (int k = group; k < group + items_at_once; ++k) body(k, first + k * warp_size);
    }
  }

  [[nodiscard]] __device__ int clamp(int place) const { return min_of(place, size - 1); }

  /// Whether the row at a place comes after that at the place before, in a stable sort.
  template <class Coder>
  [[nodiscard]] __device__ bool follows(const Coder& coder, int place) const {
    const int row = row_of(entry(place));
    const int before = row_of(entry(place - 1));
    return stable_code(coder(keys[before]), before) < stable_code(coder(keys[row]), row);
  }

  /// For a whole block, and every place but the first.
  template <class Predicate>
  [[nodiscard]] __device__ bool holds_at_all(Predicate holds) const {
    bool has_held = true;
#pragma unroll 2
    for (int place = thread() + 1; place < size; place += threads) has_held &= holds(place);
    return !any_in_block(!has_held);
  }

  /// For a whole block: whether each entry is above the one before.
  [[nodiscard]] __device__ bool entries_rise() const {
    bool rises = true;
    for (int first = 4 * thread(); first < size; first += 4 * threads) {
      const uint4 four = reinterpret_cast<const uint4&>(entry(first));
      const int left = size - first;
      rises &= (left <= 1 || four.x < four.y) && (left <= 2 || four.y < four.z) && (left <= 3 || four.z < four.w) &&
               (left <= 4 || four.w < entry(first + 4));
    }
    return !any_in_block(!rises);
  }

  template <class TargetOf>
  __device__ void write(const Destination<TargetOf>& to) const {
    const auto write_with = [&](auto write_value) {
      const int first = (thread() + to.first_place) % threads;
      const unsigned* own = &entry(first);
#pragma unroll 2
      for (int place = first; place < size; place += threads, own += threads) {
        const Index target = to.target_of(*own, place);
        const int row = row_of(*own);
        static_cast<Word*>(to.arrays.keys)[target] = keys[row];
        write_value(row, target);
      }
    };
    if (value_width_ == 0) write_with([](int, Index) {});
    with_value_type([&]<class Value>(Value) {
      write_with([&](int row, Index target) {
        static_cast<Value*>(to.arrays.values)[target] = static_cast<const Value*>(values_)[row];
      });
    });
  }

  /// One pass over the list. `with_entries` calls what it is given with a function from a place to its new entry: a
  /// digit below `ways`, and a row. Returns the place of the first row whose digit is this thread's number. The
  /// counters have to be free.
  ///
  /// The pass is stable, unless it `guesses`: then atomic additions rank the rows, at a fifth of the cost of votes.
  /// GPUs serve the lanes of a warp in order, but do not promise to, so the caller has to check.
  template <class WithEntries>
  __device__ int sort_by_digit(int ways, bool guesses, WithEntries with_entries) const {
    constexpr int entry_bits = row_bits + most_digit_bits;
    counters().clear();
    unsigned mine[most_items]{};  // an entry, below how many of the warp's earlier rows have its digit
    with_entries([&](auto entry_at) { for_each_item([&](int k, int place) { mine[k] = entry_at(clamp(place)); }); });
    __syncwarp();

    std::uint16_t* counts = counters().of_warps[warp()];
    if (guesses && !is_crowded(rank_of(mine[0]))) {
      for_each_item([&](int k, int place) {
        mine[k] += Counters::add(counts, rank_of(mine[k]), place < size ? 1 : 0) << entry_bits;
      });
    } else {
      for_each_item([&](int k, int place) {
        const unsigned digit = rank_of(mine[k]);
        const unsigned alike = lanes_alike<most_digit_bits>(digit) & __ballot_sync(all_lanes, place < size);
        const unsigned before = counts[digit] + __popc(alike & lower_lanes());
        __syncwarp();
        if (alike >> lane() == 1) counts[digit] = before + 1;
        __syncwarp();
        mine[k] += before << entry_bits;
      });
    }
    __syncthreads();
    const int start = scan_counts(ways);
    __syncthreads();
    for_each_item([&](int k, int place) {
      const unsigned listed = mine[k] % (1 << entry_bits);
      const int target = counts[rank_of(listed)] + static_cast<int>(mine[k] >> entry_bits);
      if (place < size) entry(target) = listed;
    });
    __syncthreads();
    return start;
  }

  int size;
  const Word* keys;

 private:
  /// Whether so many lanes share a digit that their additions would queue for longer than votes take.
  __device__ static bool is_crowded(unsigned digit) {
    return __popc(__ballot_sync(all_lanes, digit == __shfl_sync(all_lanes, digit, 0))) > warp_size / 2;
  }

  template <class Body>
  __device__ void with_value_type(Body body) const {
    if (value_width_ == 4) body(std::uint32_t{});
    if (value_width_ == 8) body(std::uint64_t{});
  }

  /// Copies in pieces of 16 bytes, to a place in `room` that lies in them as `from` does.
  template <class Unit>
  __device__ static const Unit* stage(char* room, const Unit* from, int count) {
    constexpr unsigned per_piece = 16 / sizeof(Unit);
    const auto skipped =
        static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(from)) / unsigned{sizeof(Unit)} % per_piece;
    Unit* to = reinterpret_cast<Unit*>(room) + skipped;
    const int head = static_cast<int>(-skipped % per_piece);
#pragma unroll 1
    for (int at = head + thread() * per_piece; at + int{per_piece} <= count; at += threads * per_piece) {
      __pipeline_memcpy_async(to + at, from + at, 16);
    }
    if (warp() > 0) return to;
    const int tail = max_of<int>(head, count - (skipped + count) % per_piece);
    const int edge = lane() < head ? lane() : tail + lane() - head;
    if (edge >= count) return to;
    if constexpr (sizeof(Unit) >= 4) {
      __pipeline_memcpy_async(to + edge, from + edge, sizeof(Unit));
    } else {
      to[edge] = from[edge];
    }
    return to;
  }

  /// Replaces each warp's count of each digit by the place of its first such row.
  __device__ static int scan_counts(int ways) {
    const int digit = thread();
    unsigned counts[warps]{};
    unsigned total = 0;
    if (digit < ways) {
#pragma unroll
      for (int w = 0; w < warps; ++w) total += counts[w] = counters().of_warps[w][digit];
    }
    const unsigned start = sum_in_block(total).before;
    if (digit < ways) {
      unsigned place = start;
#pragma unroll
      for (int w = 0; w < warps; ++w) {
        counters().of_warps[w][digit] = place;
        place += counts[w];
      }
    }
    return static_cast<int>(start);
  }

  const void* values_;
  int value_width_;
};

}  // namespace trommel::cuda::sorting
