// The decimal number with the fewest digits that rounds to a given binary one, and the closest of those.
//
// This is Giulietti's Schubfach. The reals that round to the number form an interval. Scaled by the power of ten that
// makes it at least 1 wide and less than 10, the interval holds at most one multiple of ten, which is then the answer,
// and otherwise one or both of the integers next to the number.
#pragma once

#include "common/nearest_float.hpp"

namespace trommel::spell {

static_assert(greatest_power >= 324, "the least double is scaled by 10^324");

/// digits * 10^exponent. The digits may end in zeros.
struct ShortDecimal {
  std::uint64_t digits;
  int exponent;
};

/// Multiplies by 2^binary * 10^decimal, which must be at least 1 and less than 16.
class Scaling {
 public:
  TROMMEL_FUNCTION Scaling(int binary, int decimal, const PowerOfFive* powers)
      : five_(powers[decimal - least_power]), shift_(binary + log2_of_power_of_ten(decimal) + 1) {
    ++five_.low;  // so that a whole product is not computed as just less. No entry of the table carries.
  }

  /// The product's whole part, made odd if there is a fraction: it compares with even numbers as the product does.
  TROMMEL_FUNCTION std::uint64_t operator()(std::uint64_t value) const {
    value <<= shift_;
    const std::uint64_t carried = multiply_high(value, five_.low);
    const std::uint64_t fraction = value * five_.high + carried;
    const std::uint64_t whole = multiply_high(value, five_.high) + (fraction < carried ? 1 : 0);
    return whole | (fraction > 1 ? 1 : 0);  // a true fraction is never as small as the table's error
  }

 private:
  PowerOfFive five_;
  int shift_;
};

/// For significand * 2^exponent, which is not zero. Where a binade starts, the step down is half the step up.
TROMMEL_FUNCTION ShortDecimal shortest_decimal(std::uint64_t significand, int exponent, bool starts_binade,
                                               const PowerOfFive* powers) {
  // log10 of the interval's width, which is 2^exponent or three quarters of that, rounded down.
  const int unit = (exponent * 1262611 - (starts_binade ? 524031 : 0)) >> 22;
  const Scaling scaled(exponent, -unit, powers);

  // In quarters of 10^unit. Ties round to even, so the ends belong only to an even significand's interval.
  const std::uint64_t open = significand % 2;
  const std::uint64_t least = scaled(4 * significand - (starts_binade ? 1 : 2)) + open;
  const std::uint64_t number = scaled(4 * significand);
  const std::uint64_t greatest = scaled(4 * significand + 2) - open;

  const std::uint64_t tens = greatest / 40;
  if (40 * tens >= least) return {tens, unit + 1};

  const std::uint64_t below = number / 4;
  const bool above_is_closer = number % 4 + below % 2 > 2;
  const bool goes_up = 4 * below < least || (above_is_closer && 4 * (below + 1) <= greatest);
  return {below + (goes_up ? 1 : 0), unit};
}

}  // namespace trommel::spell
