// The float or double nearest to a decimal number, ties to even.
//
// The leading 19 digits are multiplied by a 128-bit power of five (Eisel and Lemire). Both factors are truncated, so
// the true product lies a known, tiny distance above the computed one. Only if a halfway point between two results
// could lie in that gap are all the digits compared with it exactly.
#pragma once

#include "common/integer_text.hpp"
#include "common/lanes.hpp"

namespace trommel {

/// The leading 128 bits of 5^q, rounded down.
struct alignas(16) PowerOfFive {
  std::uint64_t high;
  std::uint64_t low;
};

/// A table of them spans these exponents. Beyond, 19 digits give zero or infinity.
constexpr int least_power = -342;
constexpr int greatest_power = 326;

/// The IEEE 754 layout of float or double.
template <class Float>
struct Binary {
  static constexpr int sign_bit = 8 * sizeof(Float) - 1;
  static constexpr int fraction_bits = sizeof(Float) == 8 ? 52 : 23;
  static constexpr int bias = sizeof(Float) == 8 ? 1023 : 127;
  static constexpr std::uint64_t infinity = std::uint64_t{2 * bias + 1} << fraction_bits;
  static constexpr std::uint64_t nan = infinity | std::uint64_t{1} << (fraction_bits - 1);
};

TROMMEL_FUNCTION bool is_digit(char byte) { return static_cast<unsigned char>(byte - '0') <= 9; }

/// That of 10^0 in the table.
constexpr std::uint32_t place_of_one = -least_power;

/// The logarithm of the power of ten at a place in the table, rounded down, plus an offset that keeps it positive.
constexpr std::uint32_t log2_offset = 1137;
template <class Narrow>
TROMMEL_HOT_FUNCTION Narrow offset_log2_of_power(const Narrow& place) {
  constexpr std::uint32_t log2_of_ten = 217706;  // times 2^16, which is exact enough over the table
  return (Narrow(times(place, log2_of_ten)) + ((log2_offset << 16) - place_of_one * log2_of_ten)) >> 16;
}

TROMMEL_FUNCTION int log2_of_power_of_ten(int power) {
  return static_cast<int>(offset_log2_of_power(static_cast<std::uint32_t>(power - least_power)) - log2_offset);
}

/// A number that is not negative: about leading * 10^exponent.
struct Decimal {
  static constexpr int most_leading_digits = 19;

  std::uint64_t leading;
  Index exponent;
  bool truncated;      // more digits follow the leading ones
  const char* digits;  // all of them as written, perhaps with marks between
  const char* digits_end;

  /// How many digits it has before the point; zero or less below 1. `leading` must not be zero.
  [[nodiscard]] TROMMEL_FUNCTION Index magnitude() const { return spell::digit_count(leading) + exponent; }
};

/// A number's digits from the first that is not zero, and then zeros for ever.
class SignificantDigits {
 public:
  TROMMEL_FUNCTION explicit SignificantDigits(const Decimal& number) : at_(number.digits), end_(number.digits_end) {
    while (!done() && (*at_ == '0' || !is_digit(*at_))) ++at_;
  }

  [[nodiscard]] TROMMEL_FUNCTION bool done() const { return at_ == end_; }

  TROMMEL_FUNCTION int next() {
    if (done()) return 0;
    const int digit = *at_++ - '0';
    if (!done() && !is_digit(*at_)) ++at_;
    return digit;
  }

 private:
  const char* at_;
  const char* end_;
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
    Index digits_left = 9 * Index{size_ - 1} + spell::digit_count(limbs_[size_ - 1]);
    if (number.magnitude() != digits_left + scale_) return number.magnitude() < digits_left + scale_ ? -1 : 1;
    for (SignificantDigits theirs(number); !theirs.done() || digits_left > 0;) {
      const int difference = theirs.next() - (digits_left > 0 ? digit(--digits_left) : 0);
      if (difference != 0) return difference;
    }
    return 0;
  }

 private:
  static constexpr std::uint32_t base = 1000000000;
  static constexpr int most_limbs = 86;  // 2^54 * 5^1075 has 768 digits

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

/// Compares `number` with the finite value `bits`, plus `half_steps` (0 or 1) halves of the step to the next one.
template <class Float>
TROMMEL_COLD_FUNCTION int compare_exactly(Decimal number, std::uint64_t bits, unsigned half_steps) {
  constexpr int fraction_bits = Binary<Float>::fraction_bits;
  const int biased_exponent = static_cast<int>(bits >> fraction_bits);
  const std::uint64_t significand = (bits & low_bits(fraction_bits)) | std::uint64_t{biased_exponent != 0}
                                                                           << fraction_bits;
  const int exponent = max_of(biased_exponent, 1) - Binary<Float>::bias - fraction_bits;
  return ExactDecimal(2 * significand + half_steps, exponent - 1).compare(number);
}

template <class Word>
struct Rounded {
  Word bits;
  FlagOf<Word> is_sure;  // if not, the answer is `bits` or the next value up
};

/// Rounds digits * 10^power, where `digits` is not zero and the power is at `place` in the table.
template <class Float, class Word>
TROMMEL_HOT_FUNCTION Rounded<Word> round_product(const Word& digits, const NarrowOf<Word>& place,
                                                 const PowerOfFive* powers) {
  using Format = Binary<Float>;
  using Narrow = NarrowOf<Word>;
  const Narrow shift(leading_zeros(digits));
  const Word factor = digits << shift;
  const Word five = look_up(&powers->high, place << 1);
  Word low = factor * five;
  Word high = multiply_high(factor, five);
  // The power's lower half adds at most one to `high`, which matters only just below a halfway point.
  constexpr std::uint64_t always_below_half = low_bits(61 - Format::fraction_bits);
  if (any((~high & always_below_half) == 0U)) {
    const Word carried = multiply_high(factor, look_up(&powers->low, place << 1));
    low = low + carried;
    high = high + one_if(low < carried);
  }

  // The exponent field less one is `scale` less `least_normal`.
  constexpr std::uint32_t least_normal = log2_offset + 64 - 62 - Format::bias;
  const Narrow is_top_set(high >> 63);
  const Narrow scale = is_top_set + offset_log2_of_power(place) + 64 - shift;
  Narrow exponent_field = scale - least_normal;
  Narrow below_half = is_top_set + (61 - Format::fraction_bits);
  if (any(exponent_field > 2U * Format::bias - 1)) {
    // A subnormal keeps fewer bits. The result is zero if it keeps none, and infinite at the other end.
    const FlagOf<Word> is_small = scale < least_normal;
    const FlagOf<Word> is_large = scale > least_normal + 2 * Format::bias - 1;
    below_half = select(is_small, below_half - exponent_field, below_half);
    exponent_field = select(is_small, 0U, select(is_large, 2U * Format::bias + 1, exponent_field));
    const FlagOf<Word> is_beyond = is_large || below_half > 63U;
    high = select(is_beyond, Word(0), high);
    low = select(is_beyond, Word(1), low);
    below_half = at_most(below_half, 63U);
  }

  // The significand's leading one, where it has one, lands in the exponent field and completes it.
  const Word halves = (Word(exponent_field) << (Format::fraction_bits + 1)) + (high >> below_half);
  if (!any(low + 1 < 2U)) return {(halves + 1) >> 1, FlagOf<Word>(true)};
  // Where both halves were used, the true product is at least high:low, and less than that plus 2.
  const Narrow above_half = Narrow(63) - below_half;
  const FlagOf<Word> is_near_half =
      low + 1 < 2U && ((high << above_half) ^ std::uint64_t{1} << 63) == low << above_half;
  return {(halves + one_if(!is_near_half)) >> 1, !is_near_half};
}

/// The bits of the nearest value.
template <class Float>
TROMMEL_FUNCTION std::uint64_t nearest_float(const Decimal& number, const PowerOfFive* powers) {
  if (number.leading == 0 || number.exponent < least_power) return 0;
  if (number.exponent > greatest_power) return Binary<Float>::infinity;
  const auto place = static_cast<std::uint32_t>(number.exponent - least_power);
  auto rounded = round_product<Float>(number.leading, place, powers);
  if (number.truncated && rounded.is_sure) {
    const auto above = round_product<Float>(number.leading + 1, place, powers);
    rounded.is_sure = above.is_sure && above.bits == rounded.bits;
  }
  if (rounded.is_sure) return rounded.bits;
  const int order = compare_exactly<Float>(number, rounded.bits, 1);
  return rounded.bits + (order > 0 || (order == 0 && rounded.bits % 2 != 0) ? 1 : 0);
}

}  // namespace trommel
