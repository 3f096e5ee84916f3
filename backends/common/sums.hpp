// Sums of integers of any width and sign, as unsigned words, and whether they fit.
#pragma once

#include "common/base.hpp"

namespace trommel {

/// `Word` is as wide as the output: one value, or a vector of them.
template <class Word>
struct Signs {
  Word of_input;   // the sign bit of an element as it is stored; zero if it is unsigned
  Word of_addend;  // the same once it has been widened
  Word of_sum;

  [[nodiscard]] TROMMEL_HOT_FUNCTION Word widen(const Word& element) const { return (element ^ of_input) - of_input; }

  /// Has its top bit set if a step from a sum that fitted has left the range: when the carry out of it, with the range
  /// shifted to start at zero, is not that which a negative addend always has.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Word overflow(const Word& before, const Word& through) const {
    const Word addend = through - before;
    const Word start = before ^ of_sum;
    const Word carry = (start & addend) | ((start | addend) & ~(through ^ of_sum));
    return carry ^ (addend & of_addend);
  }
};

}  // namespace trommel
