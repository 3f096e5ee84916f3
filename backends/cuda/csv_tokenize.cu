// A thread takes one block of text, and a warp one strip. No warp waits for another.
#include <cub/device/device_scan.cuh>

#include "common/byte_planes.hpp"
#include "common/csv_marking.hpp"
#include "cuda/csv.hpp"
#include "cuda/runtime.cuh"
#include "cuda/warp.cuh"

namespace trommel::cuda {
namespace {

using namespace csv;

static_assert(strip_blocks == warp_size);

/// The maps of this lane's block and all before it in the strip.
__device__ StateMap scan_lanes(StateMap map) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const StateMap before{__shfl_up_sync(all_lanes, map.exits, distance)};
    if (lane() >= distance) map = before.then(map);
  }
  return map;
}

/// Lets the strip's first quotes overrule a guess.
__device__ State overrule(const Block& masks, State guess) {
  const unsigned with_quotes = __ballot_sync(all_lanes, masks.quotes != 0);
  if (with_quotes == 0) return guess;
  const bool is_first = lane() == __ffs(static_cast<int>(with_quotes)) - 1;
  return __any_sync(all_lanes, is_first && seems_quoted(masks, State::unquoted)) ? State::quoted : guess;
}

/// As StripMarker.
template <bool IsGuess, bool IsPlain>
__device__ __forceinline__ void mark_blocks(const Marks& marks, std::uint32_t strip, State entry) {
  const BlockMarker<BytePlanes, IsPlain> marker(marks);
  const std::uint32_t block = strip * strip_blocks + lane();
  const Block masks = marker.classify(block);
  StateMap so_far{};
  if (IsPlain && __all_sync(all_lanes, masks.quotes == 0 && ~masks.blanks != 0)) {
    so_far = StateMap::without_quotes(split_at_quotes(masks, State::unquoted).exit());
  } else {
    if (IsGuess && strip > 0) entry = overrule(masks, entry);
    so_far = scan_lanes(marker.map(masks));
  }
  const auto left = static_cast<State>(__shfl_up_sync(all_lanes, static_cast<unsigned>(so_far(entry)), 1));
  const auto [mine, oddities, exit] = marker.mark(block, masks, lane() == 0 ? entry : left);

  // No count of a strip needs more than 12 bits.
  const unsigned ends = warp_sum(mine.fields | mine.records << 16);
  const unsigned others = warp_sum(mine.dropped | mine.lines << 12 | mine.odd_blocks << 24);
  if (others >> 24 != 0) marks.oddities[block] = oddities;
  if (lane() == warp_size - 1) {
    marks.counts[strip] = {ends & 0xffff, ends >> 16, others & 0xfff, others >> 12 & 0xfff, others >> 24};
    marks.entries[strip] = entry;
    if (IsGuess) marks.maps[strip] = so_far;
  }
}

template <bool IsGuess>
__device__ __noinline__ void mark_unusual_blocks(const Marks& marks, std::uint32_t strip, State entry) {
  mark_blocks<IsGuess, false>(marks, strip, entry);
}

template <bool IsGuess>
__device__ __forceinline__ void mark_strip(const Marks& marks, std::uint32_t strip, State entry) {
  if (is_plain(marks, strip)) return mark_blocks<IsGuess, true>(marks, strip, entry);
  mark_unusual_blocks<IsGuess>(marks, strip, entry);
}

__global__ void __launch_bounds__(block_size, 5) guess_strip(const __grid_constant__ Marks marks) {
  const auto strip = static_cast<std::uint32_t>(warp_index());
  if (strip < marks.strips) {
    mark_strip<true>(marks, strip, likely_state(marks.text, marks.dialect, strip * strip_bytes));
  }
}

/// A warp checks 32 strips, and marks again those that were guessed wrong.
__global__ void __launch_bounds__(block_size, 5) correct_strip(const __grid_constant__ Marks marks) {
  const auto mine = static_cast<std::uint32_t>(thread_index());
  for (unsigned wrong = __ballot_sync(all_lanes, mine < marks.strips && marks.is_misguessed(mine)); wrong != 0;
       wrong &= wrong - 1) {
    const std::uint32_t strip = mine - lane() + trailing_zeros(wrong);
    mark_strip<false>(marks, strip, marks.true_entry(strip));
  }
}

constexpr int listed_strips = 4;

struct BlockEnds {
  std::uint64_t fields;
  std::uint64_t records;
  std::uint32_t fields_before;  // the strip
  std::uint32_t records_before;
};

__global__ void list_strip(const __grid_constant__ RecordLister lister) {
  const Marks& marks = lister.marks;
  const auto load = [&](Index block) {
    const Counts& before = marks.counts[block / strip_blocks];
    return BlockEnds{marks.field_end_words[block], marks.record_end_words[block], before.fields, before.records};
  };
  for_each_loaded<listed_strips>(Index{marks.strips} * strip_blocks, load, [&](Index block, const BlockEnds& ends) {
    const unsigned mine = count_ones(ends.fields) | count_ones(ends.records) << 16;
    const unsigned before = warp_inclusive_sum(mine) - mine;
    lister.list_block<Atomics>(block, ends.fields, ends.records, ends.fields_before + (before & 0xffff),
                               ends.records_before + (before >> 16));
  });
}

template <class T, class Operator>
void scan_in_place(const Queue& queue, T* values, Index size, Operator combine, T identity) {
  run_cub(queue, [&](void* storage, std::size_t& bytes) {
    return cub::DeviceScan::ExclusiveScan(storage, bytes, values, values, combine, identity, static_cast<int>(size),
                                          queue.stream);
  });
}

}  // namespace

void guess_strips(const Queue& queue, const Marks& marks) {
  launch(queue, guess_strip, blocks_for(Index{marks.strips} * warp_size), marks);
}

void scan_maps(const Queue& queue, const Marks& marks) {
  scan_in_place(queue, marks.maps, marks.strips, Compose(), StateMap::of_nothing());
}

void correct_strips(const Queue& queue, const Marks& marks) {
  launch(queue, correct_strip, blocks_for(marks.strips), marks);
}

void scan_counts(const Queue& queue, const Marks& marks) {
  scan_in_place(queue, marks.counts, Index{marks.strips} + 1, ::cuda::std::plus<>(), Counts{});
}

void list_records(const Queue& queue, const RecordLister& lister) {
  launch(queue, list_strip, blocks_for<listed_strips>(Index{lister.marks.strips} * strip_blocks), lister);
}

}  // namespace trommel::cuda
