// The double nearest to a decimal number, ties to even.
//
// The leading 19 digits are multiplied by a 128-bit power of five (Eisel and Lemire). Both factors are truncated, so
// the true product lies a known, tiny distance above the computed one. Only if a halfway point between two doubles
// could lie in that gap are all the digits compared with it exactly.
#pragma once

#include "common/base.hpp"

namespace trommel {

/// The leading 128 bits of 5^q, rounded down.
struct alignas(16) PowerOfFive {
  std::uint64_t high;
  std::uint64_t low;
};

/// A table of them spans these exponents. Beyond, 19 digits give zero or infinity.
constexpr int least_power = -342;
constexpr int greatest_power = 308;

constexpr std::uint64_t infinity_bits = 0x7ffULL << 52;
constexpr std::uint64_t nan_bits = infinity_bits | 1ULL << 51;

/// A number that is not negative: about leading * 10^exponent.
struct Decimal {
  static constexpr int most_leading_digits = 19;

  std::uint64_t leading;
  Index exponent;
  bool truncated;      // more digits follow the leading ones
  const char* digits;  // all of them as written, perhaps with a point
  const char* digits_end;
};

/// significand * 2^exponent, written out exactly in base 10^9.
class ExactDecimal {
 public:
  TROMMEL_FUNCTION ExactDecimal(std::uint64_t significand, int exponent) : scale_(min_of(exponent, 0)) {
    for (; significand != 0; significand /= base) limbs_[size_++] = static_cast<std::uint32_t>(significand % base);
    // A negative power of two is the positive power of five, with the point moved.
    for (int left = exponent < 0 ? -exponent : exponent; left > 0;) {
      std::uint32_t factor = 1;
      for (; left > 0 && factor < base / 5; --left) factor *= exponent < 0 ? 5 : 2;
      multiply(factor);
    }
  }

  /// Negative, zero or positive as `number`, which must not be zero, is below, at or above this value.
  [[nodiscard]] TROMMEL_FUNCTION int compare(const Decimal& number) const {
    Index digits_left = 9 * Index{size_ - 1} + digit_count(limbs_[size_ - 1]);
    const Index magnitude = digit_count(number.leading) + number.exponent;
    if (magnitude != digits_left + scale_) return magnitude < digits_left + scale_ ? -1 : 1;

    const char* at = number.digits;
    while (*at == '0' || *at == '.') ++at;
    while (at < number.digits_end || digits_left > 0) {
      if (at < number.digits_end && *at == '.') ++at;
      const int theirs = at < number.digits_end ? *at++ - '0' : 0;
      const int ours = digits_left > 0 ? digit(--digits_left) : 0;
      if (theirs != ours) return theirs - ours;
    }
    return 0;
  }

 private:
  static constexpr std::uint32_t base = 1000000000;
  static constexpr int most_limbs = 86;  // 2^54 * 5^1075 has 768 digits

  TROMMEL_FUNCTION static int digit_count(std::uint64_t value) {
    int count = 0;
    for (; value != 0; value /= 10) ++count;
    return count;
  }

  TROMMEL_FUNCTION void multiply(std::uint32_t factor) {
    std::uint64_t carry = 0;
    for (int i = 0; i < size_; ++i) {
      carry += std::uint64_t{limbs_[i]} * factor;
      limbs_[i] = static_cast<std::uint32_t>(carry % base);
      carry /= base;
    }
    if (carry != 0) limbs_[size_++] = static_cast<std::uint32_t>(carry);
  }

  [[nodiscard]] TROMMEL_FUNCTION int digit(Index place) const {
    std::uint32_t limb = limbs_[place / 9];
    for (Index i = 0; i < place % 9; ++i) limb /= 10;
    return static_cast<int>(limb % 10);
  }

  std::uint32_t limbs_[most_limbs];  // lowest first
  int size_ = 0;
  int scale_;
};

/// Compares `number` with the finite double `bits`, plus `half_steps` (0 or 1) halves of the step to the next double.
TROMMEL_COLD_FUNCTION int compare_exactly(Decimal number, std::uint64_t bits, unsigned half_steps) {
  const int biased_exponent = static_cast<int>(bits >> 52);
  const std::uint64_t significand = (bits & low_bits(52)) | std::uint64_t{biased_exponent != 0} << 52;
  return ExactDecimal(2 * significand + half_steps, max_of(biased_exponent, 1) - 1076).compare(number);
}

struct Rounded {
  std::uint64_t bits;
  bool is_sure;  // if not, the answer is `bits` or the next double up
};

/// Rounds digits * 10^power, where `digits` is not zero and `power` is in the table.
TROMMEL_FUNCTION Rounded round_product(std::uint64_t digits, int power, const PowerOfFive* powers) {
  const int shift = leading_zeros(digits);
  digits <<= shift;
  const PowerOfFive five = powers[power - least_power];
  const std::uint64_t carried = multiply_high(digits, five.low);
  const std::uint64_t low = digits * five.high + carried;
  const std::uint64_t high = multiply_high(digits, five.high) + (low < carried ? 1 : 0);
  // The true product is at least high:low, and less than that plus 2.

  const int top_bit = 62 + static_cast<int>(high >> 63);
  const int log2_of_power_of_ten = (217706 * power) >> 16;  // rounded down; exact over the table's range
  const int biased_exponent = top_bit + log2_of_power_of_ten + 1 - shift + 1023;
  if (biased_exponent >= 0x7ff) return {infinity_bits, true};
  const int below_half = top_bit - 53 + max_of(1 - biased_exponent, 0);  // a subnormal keeps fewer bits
  if (below_half >= 64) return {0, true};

  // The significand's leading one, where it has one, lands in the exponent field and completes it.
  const std::uint64_t down =
      (static_cast<std::uint64_t>(max_of(biased_exponent - 1, 0)) << 52) + (high >> below_half >> 1);
  const std::uint64_t half = high >> below_half & 1;
  const std::uint64_t rest = high & low_bits(below_half);
  const bool near_halfway = half != 0 ? rest == 0 && low == 0 : rest == low_bits(below_half) && ~low == 0;
  return {near_halfway ? down : down + half, !near_halfway};
}

/// The bits of the nearest double.
TROMMEL_FUNCTION std::uint64_t nearest_double(const Decimal& number, const PowerOfFive* powers) {
  if (number.leading == 0 || number.exponent < least_power) return 0;
  if (number.exponent > greatest_power) return infinity_bits;
  const int power = static_cast<int>(number.exponent);
  Rounded rounded = round_product(number.leading, power, powers);
  if (number.truncated && rounded.is_sure) {
    const Rounded above = round_product(number.leading + 1, power, powers);
    rounded.is_sure = above.is_sure && above.bits == rounded.bits;
  }
  if (rounded.is_sure) return rounded.bits;
  const int order = compare_exactly(number, rounded.bits, 1);
  return rounded.bits + (order > 0 || (order == 0 && rounded.bits % 2 != 0) ? 1 : 0);
}

}  // namespace trommel
