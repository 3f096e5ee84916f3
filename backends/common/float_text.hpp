// Floats and doubles as Python spells them: the shortest digits, and always a point or an exponent.
#pragma once

#include <cstring>
#include <limits>
#include <type_traits>

#include "common/integer_text.hpp"
#include "common/shortest_decimal.hpp"

namespace trommel::spell {

template <class Sink>
TROMMEL_FUNCTION void scientific(Sink& out, std::uint64_t digits, int count, int exponent) {
  if (count == 1) {
    out.put_digits(digits, 1);
  } else {
    out.put_digits_with_point(digits, count, 1);
  }
  literal(out, exponent < 0 ? "e-" : "e+");
  const int magnitude = exponent < 0 ? -exponent : exponent;
  out.put_digits(magnitude, magnitude < 100 ? 2 : 3);
}

template <class Sink>
TROMMEL_FUNCTION void decimal(Sink& out, ShortDecimal number) {
  number.exponent += strip_zeros(number.digits);
  const int count = digit_count(number.digits);
  const int whole = count + number.exponent;  // digits before the point
  if (whole < -3 || whole > 16) {
    scientific(out, number.digits, count, whole - 1);
  } else if (number.exponent < 0) {
    const int shown_whole = max_of(whole, 1);
    out.put_digits_with_point(number.digits, shown_whole - number.exponent, shown_whole);
  } else {
    out.put_digits(number.digits, count);
    out.put_digits(0, number.exponent);
    literal(out, ".0");
  }
}

template <class Sink, class Real>
TROMMEL_FUNCTION void floating(Sink& out, Real value, const PowerOfFive* powers) {
  constexpr int fraction_bits = std::numeric_limits<Real>::digits - 1;
  constexpr int bias = std::numeric_limits<Real>::max_exponent - 1;
  constexpr int not_finite = 2 * bias + 1;

  std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> bits = 0;
  memcpy(&bits, &value, sizeof bits);
  const std::uint64_t fraction = bits & low_bits(fraction_bits);
  const int biased_exponent = static_cast<int>(bits >> fraction_bits) & not_finite;

  if (biased_exponent == not_finite && fraction != 0) return literal(out, "nan");
  if (bits >> (8 * sizeof bits - 1) != 0) out.put('-');
  if (biased_exponent == not_finite) return literal(out, "inf");
  if (biased_exponent == 0 && fraction == 0) return literal(out, "0.0");

  const std::uint64_t significand = fraction | std::uint64_t{biased_exponent != 0} << fraction_bits;
  const int exponent = max_of(biased_exponent, 1) - bias - fraction_bits;
  decimal(out, shortest_decimal(significand, exponent, fraction == 0 && biased_exponent > 1, powers));
}

}  // namespace trommel::spell
