// The keys by which a round of a sort tells apart rows that are tied so far.
#pragma once

#include "common/key_column.hpp"

namespace trommel {

TROMMEL_HOT_FUNCTION std::uint64_t reverse_bytes(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return std::uint64_t{__byte_perm(word, 0, 0x0123)} << 32 | __byte_perm(word >> 32, 0, 0x0123);
#else
  return __builtin_bswap64(word);
#endif
}

/// How far tied rows have been compared.
struct Progress {
  Index depth;  // the bytes of a string that are behind
  int level;
};

/// Orders strings against a pivot from among them. A key has the string's rank: which side of the pivot it is on and
/// how long it agrees with it. Then come its next 6 bytes, and how many it has of those, or 7 if it goes on. So a round
/// passes a shared prefix in one go, and settles the pivot's duplicates.
struct TextKey {
  static constexpr int farthest = 4095;
  static constexpr int tail_bytes = 6;
  static constexpr int goes_on = tail_bytes + 1;
  static constexpr int rank_shift = 8 * tail_bytes + 3;

  std::uint64_t bits;

  TROMMEL_HOT_FUNCTION static TextKey of(const Text& text, const Text& pivot) {
    const Index shared = shared_prefix(text, pivot, min_of<Index>(min_of(text.size, pivot.size), farthest));
    if (shared == farthest) return {std::uint64_t{farthest} << rank_shift | goes_on};
    const auto tail = [shared](const Text& whole) {
      return reverse_bytes(whole.piece(shared).low) >> 8 * (8 - tail_bytes) << 3 |
             min_of<Index>(whole.size - shared, goes_on);
    };
    const std::uint64_t mine = tail(text);
    const std::uint64_t theirs = tail(pivot);
    const std::uint64_t rank = mine < theirs ? shared : Index{2} * farthest - shared;
    return {(mine == theirs ? farthest : rank) << rank_shift | mine};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION bool has_ended() const { return (bits & 7) != goes_on; }

  /// Of strings that have not.
  [[nodiscard]] TROMMEL_HOT_FUNCTION int bytes_passed() const {
    const auto rank = static_cast<int>(bits >> rank_shift);
    return rank == farthest ? farthest : min_of(rank, 2 * farthest - rank) + tail_bytes;
  }
};

/// One thing that rows are compared by. A column with nulls has a level for those, before the one for its values.
struct Level {
  KeyColumn column;
  std::uint64_t flip;  // all ones, to descend
  bool is_for_nulls;

  [[nodiscard]] TROMMEL_HOT_FUNCTION bool reads_text() const { return !is_for_nulls && column.is_text(); }

  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t key(Index row, Index pivot, Index depth) const {
    if (is_for_nulls) return column.is_null(row) ? 1 : 0;
    if (!column.is_text()) return column.code(row) ^ flip;
    return TextKey::of(column.text(row).after(depth), column.text(pivot).after(depth)).bits ^ flip;
  }

  /// For rows that had this key in common.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Progress after(Progress before, std::uint64_t key) const {
    const TextKey text{key ^ flip};
    if (reads_text() && !text.has_ended()) return {before.depth + text.bytes_passed(), before.level};
    return {0, before.level + (is_for_nulls && key != 0 ? 2 : 1)};
  }
};

}  // namespace trommel
