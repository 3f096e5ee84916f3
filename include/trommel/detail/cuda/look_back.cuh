// How a tile learns what precedes it, within one launch.
//
// Tiles form groups of 32. A tile scans the totals of those before it in its group, and puts before them the nearest
// group prefix that is known, extended left to right by the totals of the groups since. Every prefix is so the same
// expression whoever is quickest, and an operator that rounds repeats exactly. A look also reaches back 1,024 tiles,
// so that the chain of prefixes never sets the pace.
#pragma once

#include <cstring>
#include <trommel/detail/cuda/launch.cuh>
#include <trommel/detail/operands.hpp>

namespace trommel::cuda {

using detail::append;
using detail::Maybe;

/// A value of any type, as the words that shuffles and atomic accesses move.
template <class Value>
struct Words {
  static constexpr int count = (sizeof(Value) + 3) / 4;
  std::uint32_t at[count];

  __device__ static Words of(const Value& value) {
    Words words{};
    memcpy(words.at, &value, sizeof value);
    return words;
  }

  [[nodiscard]] __device__ Value value() const {
    Value value;
    memcpy(static_cast<void*>(&value), at, sizeof value);
    return value;
  }
};

template <class Value>
__device__ Value from_lane(const Value& value, int source) {
  auto words = Words<Value>::of(value);
  for (std::uint32_t& word : words.at) word = __shfl_sync(all_lanes, word, source);
  return words.value();
}

/// The values of this lane and those before it, combined.
template <class Operator, class Value>
__device__ Value through_lane(const Operator& op, Value value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const Value before = from_lane(value, lane() - distance);
    if (lane() >= distance) value = op.combine(before, value);
  }
  return value;
}

/// A value that one block writes once, and others wait for. Each word travels with a flag of its own, so relaxed
/// accesses, which is what volatile ones are in PTX, need no fence.
template <class Value>
class Notice {
 public:
  __device__ void post(const Value& value) {
    const auto words = Words<Value>::of(value);
    for (int i = 0; i < words.count; ++i) parts_[i] = is_posted | words.at[i];
  }

  /// Tells whether the value is there yet.
  __device__ bool read(Value& value) const {
    Words<Value> words;
    std::uint64_t all = is_posted;
    for (int i = 0; i < words.count; ++i) {
      const std::uint64_t part = parts_[i];
      words.at[i] = static_cast<std::uint32_t>(part);
      all &= part;
    }
    value = words.value();
    return all != 0;
  }

 private:
  static constexpr std::uint64_t is_posted = std::uint64_t{1} << 32;

  volatile std::uint64_t parts_[Words<Value>::count];
};

template <class Value>
class LookBack {
 public:
  LookBack(const Queue& queue, Index tiles) {
    if (tiles == 1) return;
    const Index groups = ceil_div(tiles, warp_size);
    const Index bytes = counter_bytes + (warp_size + 2) * groups * Index{sizeof(Notice<Value>)};
    char* memory = static_cast<char*>(queue.take_scratch(bytes));
    check(cudaSetDevice(queue.device));
    check(cudaMemsetAsync(memory, 0, bytes, queue.stream));
    tiles_taken_ = reinterpret_cast<unsigned*>(memory);
    tile_totals_ = reinterpret_cast<Notice<Value>*>(memory + counter_bytes);
    group_totals_ = tile_totals_ + warp_size * groups;
    through_groups_ = group_totals_ + groups;
  }

  /// For a whole block. CUDA does not promise to start blocks in order; this way, those waited for have all started.
  [[nodiscard]] __device__ Index take_tile() const {
    if (tiles_taken_ == nullptr) return 0;
    __shared__ unsigned tile;
    if (threadIdx.x == 0) tile = atomicAdd(tiles_taken_, 1);
    __syncthreads();
    return tile;
  }

  /// For a whole warp: posts the tile's total, and returns all that precedes the tile.
  template <class Operator>
  __device__ Maybe<Value> exchange(const Operator& op, Index tile, const Value& total) const {
    if (tiles_taken_ == nullptr) return op.initial();
    const Index group = tile / warp_size;
    const int place = static_cast<int>(tile % warp_size);
    if (lane() == 0) tile_totals_[tile].post(total);

    Value in_group = total;
    if (place < warp_size - 1 && group > 0) __nanosleep(first_pause);
    while (lane() < place && !tile_totals_[group * warp_size + lane()].read(in_group)) {
      __nanosleep(pause);
    }
    in_group = through_lane(op, in_group);
    const bool closes_group = place == warp_size - 1 && lane() == place;
    if (closes_group) group_totals_[group].post(in_group);

    const Maybe<Value> before = group == 0 ? op.initial() : Maybe<Value>{before_group(op, group), true};
    if (closes_group) through_groups_[group].post(append(op, before, in_group));
    return place == 0 ? before : Maybe<Value>{append(op, before, from_lane(in_group, place - 1)), true};
  }

 private:
  static constexpr Index counter_bytes = 256;
  // In nanoseconds. A look too early only delays the notices that it waits for; these gain 3% on an H100.
  static constexpr unsigned first_pause = 1000;
  static constexpr unsigned pause = 300;

  template <class Operator>
  __device__ Value before_group(const Operator& op, Index group) const {
    const Index mine = group - 1 - lane();
    Value through{};
    Value total{};
    int nearest = -1;
    for (unsigned lacking = 1; nearest < 0 || lacking != 0;) {
      const bool has_through = mine >= 0 && through_groups_[mine].read(through);
      const bool has_total = mine >= 0 && group_totals_[mine].read(total);
      nearest = __ffs(static_cast<int>(__ballot_sync(all_lanes, has_through))) - 1;
      lacking = __ballot_sync(all_lanes, lane() < nearest && !has_total);
      if (nearest < 0 || lacking != 0) __nanosleep(pause);
    }
    Value prefix = from_lane(through, nearest);
    while (nearest-- > 0) prefix = op.combine(prefix, from_lane(total, nearest));
    return prefix;
  }

  unsigned* tiles_taken_ = nullptr;  // null for a single tile
  Notice<Value>* tile_totals_ = nullptr;
  Notice<Value>* group_totals_ = nullptr;
  Notice<Value>* through_groups_ = nullptr;
};

/// For a whole block. A tile waits for the slowest load of all before it, which is sooner done if it finds its data in
/// the L2 cache. Much further ahead, the data would be pushed out again by the writes.
template <class T>
__device__ void prefetch_later_tile(const T* data, Index size, Index tile, int tile_size) {
  constexpr int tiles_ahead = 64;
  const Index first = (tile + tiles_ahead) * tile_size;
  if (first < size) prefetch(data + first, min_of<Index>(tile_size, size - first) * Index{sizeof(T)});
}

/// For a whole block: all that precedes this warp's share of a tile, given that share's total in its last lane.
template <class Operator, class Value>
__device__ Maybe<Value> before_warp(const Operator& op, const LookBack<Value>& look_back, Index tile,
                                    const Value& total) {
  __shared__ Uninitialised<Maybe<Value>, warps_per_block> of_warps;
  if (lane() == warp_size - 1) of_warps[warp_in_block()].value = total;
  __syncthreads();
  if (warp_in_block() == 0) {
    const Value through = through_lane(op, of_warps[min_of(lane(), warps_per_block - 1)].value);
    const Maybe<Value> prefix = look_back.exchange(op, tile, from_lane(through, warps_per_block - 1));
    const Value before = from_lane(through, lane() - 1);
    __syncwarp();
    if (lane() < warps_per_block) {
      of_warps[lane()] = lane() == 0 ? prefix : Maybe<Value>{append(op, prefix, before), true};
    }
  }
  __syncthreads();
  return of_warps[warp_in_block()];
}

}  // namespace trommel::cuda
