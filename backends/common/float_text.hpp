// Floats and doubles as Python spells them: the shortest digits, and always a point or an exponent.
#pragma once

#include <cstring>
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
  using Format = Binary<Real>;
  std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t> bits = 0;
  memcpy(&bits, &value, sizeof bits);
  const std::uint64_t magnitude = bits & low_bits(Format::sign_bit);
  if (magnitude > Format::infinity) return literal(out, "nan");
  if (bits != magnitude) out.put('-');
  if (magnitude == Format::infinity) return literal(out, "inf");
  if (magnitude == 0) return literal(out, "0.0");

  const std::uint64_t fraction = magnitude & low_bits(Format::fraction_bits);
  const int biased_exponent = static_cast<int>(magnitude >> Format::fraction_bits);
  const std::uint64_t significand = fraction | std::uint64_t{biased_exponent != 0} << Format::fraction_bits;
  const int exponent = max_of(biased_exponent, 1) - Format::bias - Format::fraction_bits;
  decimal(out, shortest_decimal(significand, exponent, fraction == 0 && biased_exponent > 1, powers));
}

}  // namespace trommel::spell
