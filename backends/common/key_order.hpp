// The order of keys. A key is handled as the unsigned word that holds its bits, and compared by its code: another such
// word, which is less for a key that comes earlier, and the same for keys that are equal.
#pragma once

#include "common/base.hpp"

namespace trommel {

template <class Word>
struct IntegerCoder {
  Word flip;
  int shift;
  Word mask;

  TROMMEL_HOT_FUNCTION Word operator()(Word key) const { return static_cast<Word>((key ^ flip) >> shift & mask); }
};

template <class Word>
struct FloatCoder {
  static constexpr Word sign = Word{1} << (8 * sizeof(Word) - 1);
  static constexpr Word infinity = static_cast<Word>(sizeof(Word) == 4 ? 0x7f80'0000 : 0x7ff0'0000'0000'0000);

  Word flip;

  TROMMEL_HOT_FUNCTION Word operator()(Word key) const {
    const Word magnitude = key & ~sign;
    const Word of_number = key == magnitude ? sign + magnitude : sign - magnitude;
    return (magnitude > infinity ? sign + infinity + 1 : of_number) ^ flip;
  }
};

struct KeyOrder {
  int width;  // of a key, in bytes
  bool is_signed = false;
  bool is_float = false;
  bool descending = false;
  int first_bit = 0;
  int bits = 8 * width;  // that count, and that a code has

  /// If not, keys that are equal may differ, and so even a sort of keys alone has to be stable.
  [[nodiscard]] TROMMEL_FUNCTION bool tells_all_keys_apart() const { return !is_float && bits == 8 * width; }

  /// Calls `body` with the functor that gives a key's code. `Word` is as wide as a key.
  TROMMEL_TAKES_ANY_FUNCTOR
  template <class Word, class Body>
  TROMMEL_HOT_FUNCTION auto with_coder(Body body) const {
    const auto reversal = static_cast<Word>(descending ? ~Word{0} : 0);
    if constexpr (sizeof(Word) >= 4) {
      if (is_float) return body(FloatCoder<Word>{reversal});
    }
    const auto sign = static_cast<Word>(is_signed ? Word{1} << (8 * sizeof(Word) - 1) : 0);
    return body(IntegerCoder<Word>{static_cast<Word>(sign ^ reversal), first_bit, static_cast<Word>(low_bits(bits))});
  }

  /// For code that is not worth compiling for each coder.
  template <class Word>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Word code(Word key) const {
    return with_coder<Word>([key](const auto& coder) { return coder(key); });
  }
};

}  // namespace trommel
