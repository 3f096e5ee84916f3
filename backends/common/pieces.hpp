// Moves rows of any width and alignment by whole aligned accesses. A thread makes one aligned piece of the output, from
// the aligned pieces of the input that hold the rows which it spans.
#pragma once

#include <cstring>

#include "common/base.hpp"

namespace trommel {

constexpr int piece_bytes = 16;

struct alignas(piece_bytes) Piece {
  std::uint64_t low;
  std::uint64_t high;
};

template <class Word>
TROMMEL_HOT_FUNCTION Word load_aligned(const char* from) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const Word*>(from);
#else
  Word word;
  memcpy(&word, from, sizeof word);
  return word;
#endif
}

template <class Word>
TROMMEL_HOT_FUNCTION void store_aligned(char* to, const Word& word) {
#ifdef __CUDA_ARCH__
  *reinterpret_cast<Word*>(to) = word;
#else
  memcpy(to, &word, sizeof word);
#endif
}

/// For the host. To the L2 cache, which can have three times as many lines on their way as the L1.
inline void prefetch_line(const void* address) {
  __builtin_prefetch(address, 0, 2);
  asm volatile("");  // or GCC finds no effect in a function that only prefetches, and drops the calls to it
}

TROMMEL_HOT_FUNCTION int place_in_piece(const char* address) {
  return static_cast<int>(reinterpret_cast<std::uintptr_t>(address) % piece_bytes);
}

/// The most pieces that so many bytes can touch.
TROMMEL_FUNCTION constexpr Index pieces_for(Index bytes) { return ceil_div(bytes + piece_bytes - 1, piece_bytes); }

/// Division of numbers below 2^51 by one known only at run time, for which a GPU has no instruction.
struct Divisor {
  Index value;
  double inverse;

  TROMMEL_FUNCTION explicit Divisor(Index value) : value(value), inverse(1 / static_cast<double>(value)) {}

  /// The half keeps the product further from an integer than rounding can move it.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index quotient(Index dividend) const {
    return static_cast<Index>((static_cast<double>(dividend) + 0.5) * inverse);
  }
};

struct Bytes {
  const char* data;
  Index size;
};

/// `into`, with its bytes from `first` on taken from `other`.
TROMMEL_HOT_FUNCTION Piece spliced(Piece into, int first, Piece other) {
  const std::uint64_t kept = ~(~std::uint64_t{0} << 8 * (first % 8));
  if (first >= 8) return {into.low, (into.high & kept) | (other.high & ~kept)};
  return {(into.low & kept) | (other.low & ~kept), other.high};
}

/// Two adjacent aligned pieces, and the unaligned one that starts `shift` bytes into them.
struct Straddle {
  Piece first{};
  Piece second{};
  int shift = 0;

  /// Reads what it needs to have the bytes from `begin` to `end` of the piece at `address`, well inside its array.
  TROMMEL_HOT_FUNCTION void load_inner(const char* address, int begin, int end) {
    shift = place_in_piece(address);
    if (shift + begin < piece_bytes) first = load_aligned<Piece>(address - shift);
    if (shift + end > piece_bytes) second = load_aligned<Piece>(address - shift + piece_bytes);
  }

  /// The same anywhere.
  TROMMEL_HOT_FUNCTION void load(Bytes bytes, Index offset, int begin, int end) {
    if (__builtin_expect(offset >= piece_bytes && offset + Index{2} * piece_bytes <= bytes.size, 1)) {
      return load_inner(bytes.data + offset, begin, end);
    }
    // The outermost pieces of an array hold bytes that are not its own.
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (int i = end - 1; i >= 0; --i) {
      const std::uint64_t byte = i >= begin ? static_cast<unsigned char>(bytes.data[offset + i]) : 0;
      first = {first.low << 8 | byte, first.high << 8 | first.low >> 56};
    }
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Piece piece() const {
    const std::uint64_t low = shift < 8 ? first.low : first.high;
    const std::uint64_t middle = shift < 8 ? first.high : second.low;
    const std::uint64_t high = shift < 8 ? second.low : second.high;
    const int bits = 8 * (shift % 8);
    return {low >> bits | middle << 1 << (63 - bits), middle >> bits | high << 1 << (63 - bits)};
  }
};

/// The piece at any `offset`, of which only the bytes from `begin` to `end` need be in the array. The others are
/// unspecified.
TROMMEL_HOT_FUNCTION Piece load_piece(Bytes bytes, Index offset, int begin, int end) {
#ifndef __CUDA_ARCH__
  if (__builtin_expect(offset >= 0 && offset + piece_bytes <= bytes.size, 1)) {
    return load_aligned<Piece>(bytes.data + offset);
  }
#endif
  Straddle straddle;
  straddle.load(bytes, offset, begin, end);
  return straddle.piece();
}

/// Writes the bytes from `begin` to `end` of the aligned piece at `to` + `offset`, in the fewest stores.
TROMMEL_HOT_FUNCTION void store_piece(char* to, Index offset, Piece piece, int begin, int end) {
  if (end - begin == piece_bytes) return store_aligned(to + offset, piece);
  const auto store = [&](auto word, bool is_rising) {
    constexpr int size = sizeof word;
    if (end - begin < size || (is_rising && (begin & size) == 0)) return;
    store_aligned(to + (offset + begin),
                  static_cast<decltype(word)>((begin < 8 ? piece.low : piece.high) >> 8 * (begin % 8)));
    begin += size;
  };
  // Words grow until they are aligned, and then shrink.
  store(std::uint8_t{}, true);
  store(std::uint16_t{}, true);
  store(std::uint32_t{}, true);
  store(std::uint64_t{}, false);
  store(std::uint32_t{}, false);
  store(std::uint16_t{}, false);
  store(std::uint8_t{}, false);
}

constexpr Index no_row = -1;

/// Fills adjacent rows of an output from an array.
class PieceMaker {
 public:
  /// With `keeps_missing`, a row without a source stays as it is, and is not cleared.
  TROMMEL_FUNCTION PieceMaker(const char* from, Index from_rows, Index width, bool keeps_missing = false)
      : from_{from, from_rows * width},
        width_(width),
        outer_rows_(width_.quotient(2 * piece_bytes - 1) + 1),
        inner_rows_(width >> 30 != 0 ? 0 : max_of<Index>(from_rows - 2 * outer_rows_, 0)),
        keeps_missing_(keeps_missing) {}

  /// Makes the piece with this number, if the rows at `to` have one. `sources.load(row)` is a row's source unchecked,
  /// and `sources.at(row)` a row of the array, or no_row.
  template <class Sources>
  TROMMEL_HOT_FUNCTION void make_piece(char* to, Index rows, Index number, const Sources& sources) const {
    const Index offset = number * piece_bytes - place_in_piece(to);
    const Index bytes = rows * width_.value;
    if (offset >= 0 && offset + piece_bytes <= bytes && make_usual_piece(to, offset, sources)) return;
    if (max_of<Index>(offset, 0) < bytes) make_any_piece(to, bytes, offset, sources);
  }

 private:
  /// A whole piece of one or two rows, from well inside the array. Arithmetic, not memory, bounds the general case.
  template <class Sources>
  TROMMEL_HOT_FUNCTION bool make_usual_piece(char* to, Index offset, const Sources& sources) const {
    const Index row = width_.quotient(offset);
    const auto width = static_cast<std::uint32_t>(width_.value);
    const auto passed = static_cast<std::uint32_t>(offset) - static_cast<std::uint32_t>(row) * width;
    const auto middle = static_cast<int>(min_of<std::uint32_t>(width - passed, piece_bytes));
    const std::uint64_t first = sources.load(row);
    const std::uint64_t second = middle < piece_bytes ? sources.load(row + 1) : first;
    if (middle + width < piece_bytes || first - outer_rows_ >= inner_rows_ || second - outer_rows_ >= inner_rows_) {
      return false;
    }
    Straddle head;
    Straddle tail;
    head.load_inner(from_.data + first * width + passed, 0, middle);
    if (middle < piece_bytes) tail.load_inner(from_.data + second * width - middle, middle, piece_bytes);
    Piece piece = head.piece();
    if (middle < piece_bytes) piece = spliced(piece, middle, tail.piece());
    store_aligned(to + offset, piece);
    return true;
  }

  template <class Sources>
  TROMMEL_HOT_FUNCTION void make_any_piece(char* to, Index bytes, Index offset, const Sources& sources) const {
    const int begin = offset < 0 ? static_cast<int>(-offset) : 0;
    const int end = static_cast<int>(min_of<Index>(bytes - offset, piece_bytes));
    Piece piece{};
    int done = begin;
    for (Index row = width_.quotient(offset + begin); done < end; ++row) {
      const Index start = row * width_.value - offset;  // of the row, in the piece
      const int next = static_cast<int>(min_of<Index>(start + width_.value, end));
      const Index source = sources.at(row);
      Straddle straddle;
      if (const bool is_missing = source == no_row; !is_missing || keeps_missing_) {
        straddle.load(is_missing ? Bytes{to, bytes} : from_, is_missing ? offset : source * width_.value - start, done,
                      next);
      }
      piece = spliced(piece, done, straddle.piece());
      done = next;
    }
    store_piece(to, offset, piece, begin, end);
  }

  Bytes from_;
  Divisor width_;
  std::uint64_t outer_rows_;  // at each end, around which there may be no whole pieces to read
  std::uint64_t inner_rows_;
  bool keeps_missing_;
};

}  // namespace trommel
