// Sorts a batch on the chip. A row's position between the tile's least and greatest code picks one of 8,192 bins, which
// rows enter in any order. That leaves so little to do that comparisons finish the list, however wide the keys. Where
// bins are crowded, digit passes sort the tile instead, or for short segments, counting.
#pragma once

#include "cuda/sort_list.cuh"
#include "cuda/sort_positions.cuh"
#include "cuda/sort_tasks.cuh"

namespace trommel::cuda::sorting {

template <class Word>
class BatchSort {
 public:
  /// `segments` is null for a batch that is sorted as one.
  __device__ BatchSort(const KeyOrder& order, const Tile<Word>& tile, const TileSegments* segments)
      : order_(order), tile_(tile), segments_(segments) {}

  /// Puts the tile's list in order. A barrier has to follow.
  __device__ void run() const {
    counters().clear();
    Code codes[most_items]{};
    const Bounds<Code> bounds = load(codes);
    const int bits = bit_width(bounds.greatest - bounds.least);
    if (bits == 0) return tile_.list_in_order();
    const bool is_one_digit = bits <= most_digit_bits && segments_ == nullptr;
    if (!is_one_digit && sort_by_bins(codes, bounds, bits)) return;
    constexpr unsigned longest_to_count = 64;  // about where digit passes are quicker
    if (segments_ != nullptr && segments_->longest() <= longest_to_count) return sort_by_counting();
    sort_by_digits(bounds.least, bits);
  }

 private:
  using Code = CodeOf<Word>;

  // A position is the upper bits of a share, and a bin the upper bits of that.
  static constexpr int position_bits = 32 - row_bits;
  static constexpr int fraction_bits = position_bits - row_bits;

  __device__ static unsigned bin_of(unsigned share) { return rank_of(share) >> fraction_bits; }

  __device__ bool sort_by_bins(const Code (&codes)[most_items], const Bounds<Code>& bounds, int bits) const {
    unsigned shares[most_items]{};
    const auto share_by = [&](auto share_of) {
      tile_.for_each_item([&](int k, int) { shares[k] = share_of(codes[k]); });
    };
    const bool is_by_value = order_.is_float && ShareOfValue<Code>::suits(bounds);
    if (is_by_value) {
      share_by(ShareOfValue<Code>(bounds));
    } else {
      share_by(ShareOfCode<Code>{bounds.least, bits});
    }
    if (segments_ != nullptr) {
      tile_.for_each_item([&](int k, int row) { shares[k] = share_in_segment(shares[k], row); });
    }
    if (!list_by_bin(shares)) return false;
    const ListSort<Word> list(order_, tile_);
    list.sort_entries();
    const bool may_tie = is_by_value || bits > (segments_ != nullptr ? fraction_bits : position_bits);
    return !may_tie || list.settle_ties();
  }

  __device__ Bounds<Code> load(Code (&codes)[most_items]) const {
    Bounds<Code> bounds;
    order_.with_coder<Word>([&](const auto& coder) {
      tile_.for_each_item([&](int k, int row) { bounds.add(codes[k] = coder(tile_.keys[tile_.clamp(row)])); });
    });
    return bounds.of_block();
  }

  /// Each segment has a bin for each of its rows.
  [[nodiscard]] __device__ unsigned share_in_segment(unsigned share, int row) const {
    const auto [begin, end] = segments_->around(row);
    return ((begin << fraction_bits) + __umulhi(share, (end - begin) << fraction_bits)) << row_bits;
  }

  /// Lists the rows with their positions, and after them the greatest entry. Fails if a bin is long.
  __device__ bool list_by_bin(unsigned (&shares)[most_items]) const {
    constexpr int long_bin = 128;  // about where digit passes are quicker
    const int size = tile_.size;
    unsigned all = 0;
    tile_.for_each_item([&](int k, int row) {
      const unsigned earlier = Counters::add(counters().of_bins, bin_of(shares[k]), row < size ? 1 : 0);
      shares[k] = entry_of(rank_of(shares[k]), row_of(earlier));  // the row's number is known without it
      all |= earlier;
    });
    if (any_in_block(row_of(all) >= long_bin)) return false;
    scan_bins();
    __syncthreads();
    tile_.for_each_item([&](int k, int row) {
      const int place = counters().of_bins[bin_of(shares[k])] + row_of(shares[k]);
      tile_.entry(row < size ? place : row) = row < size ? entry_of(rank_of(shares[k]), row) : ~0U;
    });
    __syncthreads();
    return true;
  }

  __device__ void scan_bins() const {
    constexpr int pairs_per_thread = most_items / 2;
    constexpr unsigned to_both = 0x10001;
    uint4* mine = counters().of_threads[thread()];
    unsigned pairs[pairs_per_thread] = {mine[0].x, mine[0].y, mine[0].z, mine[0].w,
                                        mine[1].x, mine[1].y, mine[1].z, mine[1].w};
    unsigned sums = 0;
    for (const unsigned pair : pairs) sums += pair;
    unsigned start = sum_in_block(sums * to_both >> 16).before;
    for (unsigned& pair : pairs) {
      const unsigned both = pair * to_both >> 16;
      pair = start * to_both + (pair << 16);
      start += both;
    }
    mine[0] = {pairs[0], pairs[1], pairs[2], pairs[3]};
    mine[1] = {pairs[4], pairs[5], pairs[6], pairs[7]};
  }

  /// Each row counts those of its segment that come before it.
  __device__ void sort_by_counting() const {
    std::uint16_t* places = counters().of_bins;
    const auto count_by = [&](auto code_of) {
      for (int row = thread(); row < tile_.size; row += threads) {
        const auto [begin, end] = segments_->around(row);
        const auto own = stable_code(code_of(row), row);
        int place = begin;
#pragma unroll 4
        for (int other = begin; other < end; ++other) {
          place += stable_code(code_of(other), other) < own ? 1 : 0;
        }
        places[row] = place;
      }
    };
    if constexpr (sizeof(Code) > sizeof(unsigned)) {
      order_.with_coder<Word>([&](const auto& coder) { count_by([&](int row) { return coder(tile_.keys[row]); }); });
    } else {
      unsigned* codes = &tile_.entry(0);  // they fit where the list will be
      order_.with_coder<Word>([&](const auto& coder) {
        for (int row = thread(); row < tile_.size; row += threads) codes[row] = coder(tile_.keys[row]);
      });
      __syncthreads();
      count_by([&](int row) { return codes[row]; });
      __syncthreads();
    }
    for (int row = thread(); row < tile_.size; row += threads) tile_.entry(places[row]) = entry_of(0, row);
  }

  /// Least significant digit first: those of the codes, and then those of the segments' starts. It is one loop, since
  /// each copy of a pass is much code.
  __device__ void sort_by_digits(Code least, int bits) const {
    bool guesses = true;
    bool is_by_segment = false;
    for (int shift = 0;;) {
      const bool is_first = shift == 0 && !is_by_segment;
      tile_.sort_by_digit(1 << min_of(bits - shift, most_digit_bits), guesses, [&](auto list) {
        const auto list_by = [&](auto code_of) {
          list([&](int place) {
            const int row = is_first ? place : row_of(tile_.entry(place));
            return entry_of(static_cast<unsigned>(code_of(row) >> shift) % most_ways, row);
          });
        };
        if (is_by_segment) return list_by([&](int row) { return segments_->around(row).begin; });
        order_.with_coder<Word>(
            [&](const auto& coder) { list_by([&](int row) { return coder(tile_.keys[row]) - least; }); });
      });
      shift += most_digit_bits;
      if (shift < bits) continue;
      shift = 0;
      const bool repeats = guesses && !(bits <= most_digit_bits ? tile_.entries_rise() : is_sorted());
      guesses = false;
      if (repeats) continue;
      if (is_by_segment || segments_ == nullptr) return;
      is_by_segment = true;
      bits = row_bits;
    }
  }

  [[nodiscard]] __device__ bool is_sorted() const {
    return order_.with_coder<Word>(
        [&](const auto& coder) { return tile_.holds_at_all([&](int place) { return tile_.follows(coder, place); }); });
  }

  const KeyOrder& order_;
  const Tile<Word>& tile_;
  const TileSegments* segments_;
};

template <class Word>
__device__ void sort_batches(const Agenda& agenda) {
  __shared__ TileSegments segments;
  work_through<Word, Taking::before_writing>(
      agenda, this_round().batches, &Tally::batches_taken, [&](int number) { return agenda.batches[number]; },
      [&](const Batch& batch) {
        if (batch.segments > 1) segments.mark(agenda.job.segments, batch);
      },
      [&](const Batch& batch, const Tile<Word>& tile) {
        BatchSort<Word>(agenda.job.order, tile, batch.segments > 1 ? &segments : nullptr).run();
        const Index begin = batch.rows.begin;
        const int to_line = static_cast<int>(-begin & (warp_size - 1));  // so that warps write whole ones
        return destination(agenda.job.result, to_line, [begin](unsigned, int place) { return begin + place; });
      });
}

}  // namespace trommel::cuda::sorting
