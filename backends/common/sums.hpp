// The running sum of an array of numbers. Integers of any width and sign are summed as unsigned words.
#pragma once

#include <trommel/detail/operands.hpp>

#include "common/base.hpp"

namespace trommel {

/// The types are floats, or unsigned whatever the arrays hold.
template <class In, class Out>
struct Summands : detail::Sum<Out> {
  static constexpr bool is_integer = std::is_integral_v<Out>;

  const In* in;
  Out* out;
  Out start;
  bool is_exclusive;
  Extent extent;
  Out input_sign = 0;   // the sign bit of an element as it is stored, if it has one
  Out addend_sign = 0;  // the same once it has been widened
  Out sum_sign = 0;
  bool needs_total = false;  // as well as the sums that are stored
  Alarm too_large{};

  [[nodiscard]] TROMMEL_FUNCTION const In* input() const { return in; }
  [[nodiscard]] TROMMEL_FUNCTION detail::Maybe<Out> initial() const { return {start, true}; }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Out load(Index i) const {
    if constexpr (is_integer) {
      return (in[i] ^ input_sign) - input_sign;
    } else {
      return in[i];
    }
  }

  /// Is 1 if a step from a sum that fitted has left the range: when its carry, with the range shifted to start at zero,
  /// is not that which a negative addend always has.
  [[nodiscard]] TROMMEL_HOT_FUNCTION unsigned overflows(Out before, Out through) const {
    if constexpr (is_integer) {
      const bool carries = static_cast<Out>(through ^ sum_sign) < static_cast<Out>(before ^ sum_sign);
      return carries != (((through - before) & addend_sign) != 0) ? 1 : 0;
    } else {
      return 0;
    }
  }
};

/// An OrderedScan.
template <class In, class Out, class Atomics>
struct ArraySum : Summands<In, Out> {
  TROMMEL_HOT_FUNCTION void store(Index i, Out before, Out through) const {
    this->out[i] = this->is_exclusive ? before : through;
    if (__builtin_expect(this->overflows(before, through), 0) && (this->needs_total || i + 1 < this->extent.size())) {
      this->too_large.template raise<Atomics>(i);
    }
  }
};

}  // namespace trommel
