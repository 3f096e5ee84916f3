// Sorts a tile's list by comparing its entries, which hold positions that never fall as the rows' codes rise. The list
// is nearly in order: no entry is further from its place than its bin is long.
#pragma once

#include "cuda/sort_tile.cuh"

namespace trommel::cuda::sorting {

/// Adjacent entries of the list, in a thread's registers.
template <class Word>
class Window {
 public:
  static constexpr int size = most_items;

  __device__ explicit Window(int first) : first_(first) {
#pragma unroll
    for (int k = 0; k < size; k += 4) *reinterpret_cast<uint4*>(at + k) = four_at(k);
  }

  __device__ void store() const {
#pragma unroll
    for (int k = 0; k < size; k += 4) four_at(k) = *reinterpret_cast<const uint4*>(at + k);
  }

  /// Batcher's odd-even networks.
  template <int First = 0, int Size = size>
  __device__ void sort() {
    if constexpr (Size > 1) {
      sort<First, Size / 2>();
      sort<First + Size / 2, Size / 2>();
      merge_halves<First, Size>();
    }
  }

  template <int First = 0, int Size = size, int Step = 1>
  __device__ void merge_halves() {
    if constexpr (2 * Step < Size) {
      merge_halves<First, Size, 2 * Step>();
      merge_halves<First + Step, Size, 2 * Step>();
#pragma unroll
      for (int k = First + Step; k + Step < First + Size; k += 2 * Step) order(at[k], at[k + Step]);
    } else {
      order(at[First], at[First + Step]);
    }
  }

  alignas(uint4) unsigned at[size];

 private:
  __device__ static void order(unsigned& first, unsigned& second) {
    const unsigned lesser = min_of(first, second);
    second = max_of(first, second);
    first = lesser;
  }

  [[nodiscard]] __device__ uint4& four_at(int k) const {
    return reinterpret_cast<uint4&>(Tile<Word>::entry(first_ + k));
  }

  int first_;
};

template <class Word>
class ListSort {
 public:
  __device__ ListSort(const KeyOrder& order, const Tile<Word>& tile)
      : order_(order), tile_(tile), own_(thread() * window) {}

  /// Each thread sorts a window. Then the windows are moved by a half, to and fro, until all that lie across two are in
  /// order too.
  __device__ void sort_entries() const {
    if (own_ < tile_.size) {
      Window<Word> entries(own_);
      entries.sort();
      entries.store();
    }
    bool merges = true;
    for (int offset = window / 2; any_in_block(merges); offset ^= window / 2) {
      const int middle = own_ + offset + window / 2;
      merges = middle < tile_.size && tile_.entry(middle - 1) > tile_.entry(middle);
      if (!merges) continue;
      Window<Word> entries(own_ + offset);
      entries.merge_halves();
      entries.store();
    }
  }

  /// Rows at one position may differ in their codes. A thread sorts each such run by insertion. That is too slow for
  /// long ones, so this fails unless those are in order, as runs of equal keys are. A barrier has to follow.
  [[nodiscard]] __device__ bool settle_ties() const {
    const unsigned mine = own_ties();
    ties()[thread()] = mine;
    const unsigned triples = mine & mine >> 1 & mine >> 2;
    const bool has_long_runs = any_in_block((triples & triples >> 3) != 0);
    return order_.with_coder<Word>([&](const auto& coder) {
      const auto follows = [&](int place) { return tile_.follows(coder, place); };
      if (has_long_runs) return tile_.holds_at_all([&](int place) { return !is_tied(place) || follows(place); });
      const unsigned after_ties = mine << 1 | (own_ > 0 && is_tied(own_ - 1) ? 1 : 0);
      for (unsigned seconds = mine & ~after_ties; seconds != 0; seconds &= seconds - 1) {
        const int first = own_ + trailing_zeros(seconds) - 1;
        for (int next = first + 1; next < tile_.size && is_tied(next); ++next) {
          for (int at = next; at > first && !follows(at); --at) swap_values(tile_.entry(at - 1), tile_.entry(at));
        }
      }
      return true;
    });
  }

 private:
  static constexpr int window = Window<Word>::size;

  /// A bit for each entry whose position is that of the one before.
  __device__ static std::uint16_t* ties() { return counters().of_bins; }
  __device__ static bool is_tied(unsigned place) { return (ties()[place / window] >> place % window & 1) != 0; }

  [[nodiscard]] __device__ unsigned own_ties() const {
    if (own_ >= tile_.size) return 0;
    const Window<Word> entries(own_);
    unsigned bits = own_ > 0 && rank_of(tile_.entry(own_ - 1) ^ entries.at[0]) == 0 ? 1 : 0;
#pragma unroll
    for (int k = 1; k < window; ++k) bits |= rank_of(entries.at[k - 1] ^ entries.at[k]) == 0 ? 1U << k : 0;
    return bits & static_cast<unsigned>(low_bits(tile_.size - own_));
  }

  const KeyOrder& order_;
  const Tile<Word>& tile_;
  int own_;  // the first place of this thread's window
};

}  // namespace trommel::cuda::sorting
