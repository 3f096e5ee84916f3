// Strings of any length and alignment, read a piece at a time: how they are hashed and compared.
#pragma once

#include "common/hash.hpp"
#include "common/pieces.hpp"

namespace trommel {

/// One string, within an array that may be read around it.
struct Text {
  Bytes array;
  Index start;
  Index size;

  /// Its bytes from `at` on, and zeros after its end.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Piece piece(Index at) const {
#ifdef __CUDA_ARCH__
    if (at >= size) return {};  // a branch that the host could not predict
#endif
    const auto count = static_cast<int>(min_of<Index>(max_of<Index>(size - at, 0), piece_bytes));
    const auto first_bytes = [](int bytes) { return ~(~std::uint64_t{0} << 4 * bytes << 4 * bytes); };
    const Piece whole = load_piece(array, start + at, 0, count);
    return {whole.low & first_bytes(min_of(count, 8)), whole.high & first_bytes(max_of(count - 8, 0))};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Text after(Index bytes) const { return {array, start + bytes, size - bytes}; }
};

/// For the host: two neighbouring offsets.
template <class Offset>
void prefetch_pair(const Offset* offsets) {
  prefetch_line(offsets);
  prefetch_line(offsets + 1);
}

/// For the host: the first two lines of a string, after which the hardware takes over.
inline void prefetch(const Text& text) {
  prefetch_line(text.array.data + text.start);
  prefetch_line(text.array.data + text.start + min_of<Index>(text.size, 64));
}

TROMMEL_HOT_FUNCTION std::uint64_t hash(const Text& text, std::uint64_t seed) {
  std::uint64_t state = seed + text.size;
  // Two pieces at a time, so that all short strings take the same branches.
  for (Index at = 0; at == 0 || at < text.size; at += Index{2} * piece_bytes) {
    for (int offset = 0; offset <= piece_bytes; offset += piece_bytes) {
      const Piece piece = text.piece(at + offset);
      state = hash(hash(state ^ piece.low) ^ piece.high);
    }
  }
  return state;
}

/// How many bytes the two start with alike, up to `most`, which neither is shorter than.
TROMMEL_HOT_FUNCTION Index shared_prefix(const Text& first, const Text& second, Index most) {
  for (Index at = 0; at < most; at += piece_bytes) {
    const Piece mine = first.piece(at);
    const Piece theirs = second.piece(at);
    if (mine.low != theirs.low) return min_of(most, at + trailing_zeros(mine.low ^ theirs.low) / 8);
    if (mine.high != theirs.high) return min_of(most, at + 8 + trailing_zeros(mine.high ^ theirs.high) / 8);
  }
  return most;
}

TROMMEL_HOT_FUNCTION bool operator==(const Text& first, const Text& second) {
  std::uint64_t differences = first.size ^ second.size;
  for (Index at = 0; differences == 0 && at < first.size; at += Index{2} * piece_bytes) {
    for (int offset = 0; offset <= piece_bytes; offset += piece_bytes) {
      const Piece mine = first.piece(at + offset);
      const Piece theirs = second.piece(at + offset);
      differences |= (mine.low ^ theirs.low) | (mine.high ^ theirs.high);
    }
  }
  return differences == 0;
}

}  // namespace trommel
