// Which spellings are numbers and nulls, and what each says about the type of its column.
#pragma once

#include "common/nearest_double.hpp"

namespace trommel {

/// A set of findings about one value, or, united, about a whole column.
using Kinds = std::uint32_t;
namespace kind {
constexpr Kinds null = 1;
constexpr Kinds integer = 2;
constexpr Kinds negative = 4;           // an integer that uint64 cannot hold
constexpr Kinds above_int64 = 8;        // one that only uint64 can
constexpr Kinds beyond_64_bits = 16;    // one that neither can
constexpr Kinds beyond_double = 32;     // one that a double would round
constexpr Kinds fraction = 64;          // any other number, NaN and infinities included, but for:
constexpr Kinds maybe_thousands = 128;  // one such as 1.234, which some countries read as an integer
constexpr Kinds text = 256;
}  // namespace kind

struct Number {
  Kinds kinds;
  std::uint64_t bits;  // of an int64 or uint64, or of a double if that was asked for
};

/// Reads text from left to right.
struct Scanner {
  const char* at;
  const char* end;

  [[nodiscard]] TROMMEL_FUNCTION bool done() const { return at == end; }

  TROMMEL_FUNCTION bool accept(char lower) {
    if (done() || lower_case(*at) != lower) return false;
    ++at;
    return true;
  }

  /// Tells whether it was a minus.
  TROMMEL_FUNCTION bool accept_sign() {
    const bool minus = !done() && *at == '-';
    if (minus || (!done() && *at == '+')) ++at;
    return minus;
  }

  /// Appends digits to `value`, which wraps. Returns how many they were.
  TROMMEL_FUNCTION int accept_digits(std::uint64_t& value) {
    const char* first = at;
    for (; !done(); ++at) {
      const unsigned digit = static_cast<unsigned char>(*at) - unsigned{'0'};
      if (digit > 9) break;
      value = value * 10 + digit;
    }
    return static_cast<int>(at - first);
  }

  /// Whether the rest is `lower`, in any case.
  [[nodiscard]] TROMMEL_FUNCTION bool is(const char* lower) const {
    Scanner rest = *this;
    while (*lower != '\0' && rest.accept(*lower)) ++lower;
    return *lower == '\0' && rest.done();
  }
};

/// Anything without digits where a number has them.
TROMMEL_COLD_FUNCTION Number parse_word(Scanner word) {
  if (word.is("na") || word.is("n/a") || word.is("null") || word.is("\\n")) return {kind::null, 0};
  const std::uint64_t sign = std::uint64_t{word.accept_sign()} << 63;
  if (word.is("nan")) return {kind::fraction, sign | nan_bits};
  if (word.is("inf") || word.is("infinity")) return {kind::fraction, sign | infinity_bits};
  return {kind::text, 0};
}

/// Reads all the rest as an exponent: e5, or after a point also Fortran's D+05 and, with three digits, +105.
TROMMEL_FUNCTION bool parse_exponent(Scanner rest, bool has_point, Index& exponent) {
  const bool has_letter = rest.accept('e') || (has_point && rest.accept('d'));
  const bool may_lack_letter = has_point && rest.end - rest.at == 4;
  if (!has_letter && !may_lack_letter) return false;
  const bool minus = rest.accept_sign();
  if (rest.done()) return false;
  while (rest.accept('0')) {
  }
  std::uint64_t value = 0;
  // Twelve digits outweigh the longest field, so there is no need to count further.
  if (rest.accept_digits(value) > 12) value = low_bits(40);
  exponent += minus ? -static_cast<Index>(value) : static_cast<Index>(value);
  return rest.done();
}

/// Redoes the leading digits of a number that has too many for one word.
TROMMEL_COLD_FUNCTION Decimal truncate(Decimal number) {
  number.leading = 0;
  int significant = 0;
  for (const char* at = number.digits; at < number.digits_end; ++at) {
    if (*at == '.' || (significant == 0 && *at == '0')) continue;
    if (++significant <= Decimal::most_leading_digits) number.leading = number.leading * 10 + (*at - '0');
  }
  number.truncated = significant > Decimal::most_leading_digits;
  number.exponent += max_of(significant - Decimal::most_leading_digits, 0);
  return number;
}

/// Which types can hold an integer of 16 digits or more. `wrapped` is its magnitude modulo 2^64.
TROMMEL_FUNCTION Kinds long_integer_kinds(const Decimal& number, std::uint64_t wrapped, bool minus,
                                          const PowerOfFive* powers) {
  if (number.truncated && (number.exponent > 1 || wrapped / 10 != number.leading)) {
    const std::uint64_t nearest = nearest_double(number, powers);
    const bool is_exact = nearest != infinity_bits && compare_exactly(number, nearest, 0) == 0;
    return kind::beyond_64_bits | (is_exact ? 0 : kind::beyond_double);
  }
  const Kinds precision = leading_zeros(wrapped) + trailing_zeros(wrapped) < 64 - 53 ? kind::beyond_double : 0;
  if (wrapped <= low_bits(63) + (minus ? 1 : 0)) return precision;
  return precision | (minus ? kind::beyond_64_bits : kind::above_int64);
}

/// Reads text that has no blanks around it. The bits are meaningful only if the kinds fit the type asked for.
TROMMEL_FUNCTION Number parse_number(const char* begin, const char* end, bool as_double, const PowerOfFive* powers) {
  if (begin == end) return {kind::null, 0};
  Scanner scanner{begin, end};
  const bool minus = scanner.accept_sign();
  const char* digits = scanner.at;
  std::uint64_t wrapped = 0;
  const int whole_digits = scanner.accept_digits(wrapped);
  if (whole_digits > 1 && *digits == '0') return {kind::text, 0};  // a code, whose zeros matter

  const bool is_integer = whole_digits > 0 && scanner.done();
  const Number integer{kind::integer | (minus && wrapped != 0 ? kind::negative : 0), minus ? 0 - wrapped : wrapped};
  constexpr int digits_that_fit_all_types = 15;
  if (is_integer && whole_digits <= digits_that_fit_all_types && !as_double) return integer;

  const bool has_point = scanner.accept('.');
  const int fraction_digits = has_point ? scanner.accept_digits(wrapped) : 0;
  if (whole_digits + fraction_digits == 0) return parse_word({begin, end});
  Decimal number{wrapped, -fraction_digits, false, digits, scanner.at};
  if (!scanner.done() && !parse_exponent(scanner, has_point, number.exponent)) return {kind::text, 0};
  if (whole_digits + fraction_digits > Decimal::most_leading_digits) number = truncate(number);

  const bool looks_grouped = scanner.done() && fraction_digits == 3 && whole_digits <= 3 && *digits > '0';
  Kinds kinds = looks_grouped ? kind::maybe_thousands : kind::fraction;
  if (is_integer) {
    kinds = integer.kinds;
    if (whole_digits > digits_that_fit_all_types) kinds |= long_integer_kinds(number, wrapped, minus, powers);
  }
  return {kinds, as_double ? std::uint64_t{minus} << 63 | nearest_double(number, powers) : integer.bits};
}

}  // namespace trommel
