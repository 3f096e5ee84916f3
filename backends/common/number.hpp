// Which spellings are numbers, what each says about the type of its column, and its value in each type.
#pragma once

#include "common/kinds.hpp"
#include "common/nearest_float.hpp"
#include "common/scanner.hpp"

namespace trommel {

/// Up to this exponent, of either sign, 20 digits stay within the range of doubles.
constexpr int safe_exponent = 288;

struct NumberMarks {
  char decimal = '.';
  char thousands = '\0';  // none
};

/// Whether a number with these digits around its decimal mark could be an integer with a thousands mark.
template <class Flag, class Narrow>
TROMMEL_HOT_FUNCTION Flag looks_grouped(const Flag& starts_with_zero, const Narrow& whole_digits,
                                        const Narrow& fraction_digits) {
  return fraction_digits == 3U && whole_digits - 1 < 3U && !starts_with_zero;
}

template <class Word>
TROMMEL_HOT_FUNCTION NarrowOf<Word> integer_kinds(const Word& magnitude, const FlagOf<Word>& minus) {
  const NarrowOf<Word> kinds = select(minus && magnitude != 0U, kind::integer | kind::negative, kind::integer);
  const Word excess = magnitude >> 53;
  if (!any(excess != 0U)) return kinds;
  const auto is_rounded = excess != 0U && !(excess < lowest_bit(magnitude));
  const auto is_beyond_int64 = magnitude > Word(one_if(minus)) + low_bits(63);
  return kinds | select(is_rounded, kind::beyond_double, 0U) |
         select(is_beyond_int64, select(minus, kind::beyond_64_bits, kind::above_int64), 0U);
}

/// A number as it was written.
class Numeral {
 public:
  /// `text` has no blanks around it.
  TROMMEL_FUNCTION Numeral(Scanner text, NumberMarks marks) {
    const bool has_plus = text.accept('+');
    minus_ = !has_plus && text.accept('-');
    const char* digits = text.at;
    std::uint64_t wrapped = 0;
    int whole_digits = text.accept_digits(wrapped);
    if (marks.thousands != '\0' && !accept_groups(text, marks.thousands, wrapped, whole_digits)) return;
    const bool is_integer = text.done();
    const bool is_dialled = is_integer && has_plus && whole_digits >= least_dialled_digits;
    is_code_ = (whole_digits > 1 && *digits == '0') || is_dialled;
    const bool has_mark = text.accept(marks.decimal);
    const int fraction_digits = has_mark ? text.accept_digits(wrapped) : 0;
    if (whole_digits + fraction_digits == 0) {
      const Scanner word{digits, text.end};
      if (word.is("nan")) form_ = Form::nan;
      if (word.is("inf") || word.is("infinity")) form_ = Form::infinity;
      return;
    }

    decimal_ = {wrapped, -fraction_digits, false, digits, text.at};
    if (!text.done() && !accept_exponent(text, has_mark)) return;
    if (whole_digits + fraction_digits > Decimal::most_leading_digits) truncate();
    form_ = text.done() && looks_grouped<bool, unsigned>(*digits == '0', whole_digits, fraction_digits)
                ? Form::maybe_thousands
                : Form::fraction;
    if (is_integer) form_ = Form::integer;
  }

  [[nodiscard]] TROMMEL_FUNCTION bool is_number() const { return form_ != Form::none; }
  [[nodiscard]] TROMMEL_FUNCTION bool may_be_grouped() const { return form_ == Form::maybe_thousands; }
  [[nodiscard]] TROMMEL_FUNCTION bool is_minus() const { return minus_; }

  [[nodiscard]] TROMMEL_FUNCTION Kinds kinds(const PowerOfFive* powers) const {
    if (!is_number() || is_code_ || is_beyond_doubles(powers)) return kind::text;
    if (form_ != Form::integer) return may_be_grouped() ? kind::maybe_thousands : kind::fraction;
    std::uint64_t magnitude = 0;
    if (to_magnitude(magnitude)) return integer_kinds(magnitude, minus_);
    const std::uint64_t nearest = nearest_float<double>(decimal_, powers);
    const bool is_exact = nearest != Binary<double>::infinity && compare_exactly<double>(decimal_, nearest, 0) == 0;
    return kind::integer | kind::beyond_64_bits | (is_exact ? 0 : kind::beyond_double);
  }

  /// Fails unless the number is exactly an integer, of at most 64 bits without its sign.
  TROMMEL_FUNCTION bool to_magnitude(std::uint64_t& magnitude) const {
    if (form_ < Form::integer) return false;
    magnitude = decimal_.leading;
    if (magnitude == 0 || (decimal_.exponent == 0 && !decimal_.truncated)) return true;
    magnitude = 0;
    SignificantDigits digits(decimal_);
    for (Index left = decimal_.magnitude(); left > 0; --left) {
      const auto digit = static_cast<std::uint64_t>(digits.next());
      if (multiply_high(magnitude, 10) != 0 || magnitude * 10 + digit < digit) return false;
      magnitude = magnitude * 10 + digit;
    }
    while (!digits.done()) {
      if (digits.next() != 0) return false;
    }
    return true;
  }

  template <class Float>
  [[nodiscard]] TROMMEL_FUNCTION std::uint64_t to_bits(const PowerOfFive* powers) const {
    const std::uint64_t sign = std::uint64_t{minus_} << Binary<Float>::sign_bit;
    if (form_ >= Form::integer) return sign | nearest_float<Float>(decimal_, powers);
    return sign | (form_ == Form::nan ? Binary<Float>::nan : Binary<Float>::infinity);
  }

 private:
  enum class Form : std::uint8_t { none, nan, infinity, integer, maybe_thousands, fraction };

  /// Of an international telephone number.
  static constexpr int least_dialled_digits = 8;

  /// Whether a double would make infinity or zero of a number that is neither, such as the code 12e345.
  [[nodiscard]] TROMMEL_FUNCTION bool is_beyond_doubles(const PowerOfFive* powers) const {
    if (decimal_.leading == 0 || (-safe_exponent <= decimal_.exponent && decimal_.exponent <= safe_exponent)) {
      return false;
    }
    const std::uint64_t nearest = nearest_float<double>(decimal_, powers);
    return form_ != Form::integer && (nearest == 0 || nearest == Binary<double>::infinity);
  }

  /// Groups of three digits, or in India of two before the last, after a first of at most three.
  TROMMEL_FUNCTION static bool accept_groups(Scanner& text, char mark, std::uint64_t& value, int& digits) {
    int group = digits;
    int groups = 0;
    for (; text.accept(mark); ++groups) {
      if (group < (groups == 0 ? 1 : 2) || group > 3) return false;
      group = text.accept_digits(value);
      digits += group;
    }
    return groups == 0 || group == 3;
  }

  /// Reads all the rest as an exponent: e5, or after a decimal mark also Fortran's D+05 and, with three digits, +105.
  TROMMEL_FUNCTION bool accept_exponent(Scanner rest, bool has_mark) {
    const bool has_letter = rest.accept('e') || (has_mark && rest.accept('d'));
    const bool may_lack_letter = has_mark && rest.end - rest.at == 4;
    if (!has_letter && !may_lack_letter) return false;
    const bool minus = rest.accept_sign();
    if (rest.done()) return false;
    while (rest.accept('0')) {
    }
    std::uint64_t value = 0;
    // Twelve digits outweigh the longest field, so there is no need to count further.
    if (rest.accept_digits(value) > 12) value = low_bits(40);
    decimal_.exponent += minus ? -static_cast<Index>(value) : static_cast<Index>(value);
    return rest.done();
  }

  /// Redoes the leading digits of a number that has too many for one word.
  TROMMEL_FUNCTION void truncate() {
    SignificantDigits digits(decimal_);
    decimal_.leading = 0;
    for (int i = 0; i < Decimal::most_leading_digits && !digits.done(); ++i) {
      decimal_.leading = decimal_.leading * 10 + digits.next();
    }
    decimal_.truncated = !digits.done();
    for (; !digits.done(); digits.next()) ++decimal_.exponent;
  }

  Decimal decimal_{};
  Form form_ = Form::none;
  bool minus_;
  bool is_code_ = false;  // such as 007 or +4915112345678, whose zeros or plus matter
};

}  // namespace trommel
