// Short cuts for the usual spellings, a word at a time and with few branches. Each gives what csv_value.hpp would, or
// no kinds at all, and then leaves the cell to it.
#pragma once

#include "common/csv_value.hpp"

namespace trommel::csv {

/// These take cells of 1 to 31 bytes, and read around them.
constexpr std::uint32_t quick_bytes_before = 24;
constexpr std::uint32_t quick_bytes_after = 48;  // from a cell's first

constexpr Value not_quick{0, 0};

/// Up to eight bytes, each less '0'.
struct DigitWord {
  std::uint64_t digits;

  TROMMEL_HOT_FUNCTION static DigitWord at(Excerpt text, std::uint32_t position) {
    return {text.word(position) ^ '0' * each_byte};
  }

  /// The last `count`, from 1 to 8, with zeros before them.
  [[nodiscard]] TROMMEL_HOT_FUNCTION DigitWord last(std::uint32_t count) const {
    return {digits & ~std::uint64_t{0} << (0 - 8 * count) % 64};
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION DigitWord first(std::uint32_t count) const {
    return {digits << (0 - 8 * count) % 64};
  }

  /// The top bit of the first byte that is no digit, and perhaps of later ones.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t others() const {
    return ((digits + 0x76 * each_byte) | digits) & 0x80 * each_byte;
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t leading_digits() const {
    return others() == 0 ? 8 : trailing_zeros(others()) / 8;
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t value() const { return eight_digits(digits); }

  /// Of the two digits from byte `at`.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t pair(int at) const {
    return (digits * 10 + (digits >> 8)) >> 8 * at & 0xff;
  }
};

/// Reads the `count` bytes before `end`, from 1 to 20. Fails unless they are digits, and below 10^19.
TROMMEL_HOT_FUNCTION bool read_digits(Excerpt text, std::uint32_t end, std::uint32_t count, std::uint64_t& value) {
  const DigitWord low = DigitWord::at(text, end - 8);
  if (count <= 8) {
    value = low.last(count).value();
    return low.last(count).others() == 0;
  }
  // Without a branch at 16, which the fractions of doubles straddle at random.
  const DigitWord middle = DigitWord::at(text, end - 16).last(min_of(count - 8, 8U));
  const DigitWord high{DigitWord::at(text, end - 24).digits & ~(~std::uint64_t{0} >> 8 * (max_of(count, 16U) - 16))};
  const std::uint64_t top = high.value();
  value = (top * 100000000 + middle.value()) * 100000000 + low.value();
  return (low.others() | middle.others() | high.others()) == 0 && top < 1000;
}

/// `count` is at most 19.
TROMMEL_HOT_FUNCTION std::uint64_t power_of_ten(std::uint32_t count, const PowerOfFive* powers) {
  return powers[static_cast<int>(count) - least_power].high >> (63 - log2_of_power_of_ten(static_cast<int>(count)));
}

TROMMEL_HOT_FUNCTION Value quick_integer(Excerpt text, Span cell, const Target& target) {
  const bool minus = text[cell.begin] == '-';
  const std::uint32_t begin = cell.begin + (minus ? 1 : 0);
  const std::uint32_t count = cell.end - begin;
  std::uint64_t magnitude = 0;
  if (count - 1 >= 19 || !read_digits(text, cell.end, count, magnitude)) return not_quick;
  const bool is_padded = (int{text[begin] == '0'} & int{count > 1}) != 0;
  const std::uint64_t most = minus ? 0 - static_cast<std::uint64_t>(target.least) : target.greatest;
  if (is_padded || magnitude > most) return not_quick;
  return {Numeral::integer_kinds(magnitude, minus), minus ? 0 - magnitude : magnitude};
}

/// Takes an exponent of up to three digits off the end of a number that has a letter there, which is left in lower
/// case.
TROMMEL_HOT_FUNCTION bool take_exponent(Excerpt text, Span& number, int& exponent, char& letter) {
  const DigitWord tail = DigitWord::at(text, number.end - 8);
  const std::uint64_t letters = tail.last(min_of(number.size(), 5U)).digits & 0x40 * each_byte;
  if (letters == 0) return true;
  const std::uint32_t after = leading_zeros(letters) / 8;
  number.end -= after + 1;
  letter = static_cast<char>(text[number.end] | 0x20);
  const char sign = text[number.end + 1];
  const std::uint32_t count = after - (sign == '-' || sign == '+' ? 1 : 0);
  if (count - 1 >= 3) return false;
  const auto value = static_cast<int>(tail.last(count).value());
  exponent = sign == '-' ? -value : value;
  return tail.last(count).others() == 0 && value <= 300;
}

/// Reads up to 15 digits from the start of a number, and returns how many.
TROMMEL_HOT_FUNCTION std::uint32_t read_whole(Excerpt text, Span number, std::uint64_t& value,
                                              const PowerOfFive* powers) {
  const DigitWord head = DigitWord::at(text, number.begin);
  const std::uint32_t count = min_of(head.leading_digits(), number.size());
  value = head.first(count).value();
  if (count < 8) return count;
  const DigitWord next = DigitWord::at(text, number.begin + 8);
  const std::uint32_t more = min_of(next.leading_digits(), min_of(number.size() - 8, 7U));
  if (more > 0) value = value * power_of_ten(more, powers) + next.first(more).value();
  return count + more;
}

template <class Float>
TROMMEL_HOT_FUNCTION Value quick_float(Excerpt text, Span cell, char decimal_mark, const PowerOfFive* powers) {
  const bool minus = text[cell.begin] == '-';
  Span number{cell.begin + (minus ? 1 : 0), cell.end};
  int exponent = 0;
  char letter = '\0';
  if (number.size() == 0 || !take_exponent(text, number, exponent, letter)) return not_quick;
  std::uint64_t digits = 0;
  const std::uint32_t whole_digits = read_whole(text, number, digits, powers);
  const char first = text[number.begin];
  if (whole_digits == 0 || (int{first == '0'} & int{whole_digits > 1}) != 0) return not_quick;

  Kinds kinds = kind::fraction;
  if (whole_digits < number.size()) {
    const std::uint32_t fraction_digits = number.size() - whole_digits - 1;
    const std::uint32_t most = first == '0' ? 20 : 19 - whole_digits;
    std::uint64_t fraction = 0;
    if (text[number.begin + whole_digits] != decimal_mark || fraction_digits - 1 >= most ||
        !read_digits(text, number.end, fraction_digits, fraction) || (letter != '\0' && (letter | 1) != 'e')) {
      return not_quick;
    }
    digits = digits * power_of_ten(min_of(fraction_digits, 19U), powers) + fraction;
    exponent -= static_cast<int>(fraction_digits);
    if (looks_grouped(first, whole_digits, fraction_digits) && letter == '\0') kinds = kind::maybe_thousands;
  } else if (letter == '\0') {
    kinds = kind::integer | (minus && digits != 0 ? kind::negative : 0);
  } else if (letter != 'e') {
    return not_quick;
  }

  // Zero goes through the same steps as one, since it is too common to branch on.
  const Rounded rounded = round_product<Float>(max_of<std::uint64_t>(digits, 1), exponent, powers);
  if (!rounded.is_sure) return not_quick;
  return {kinds, std::uint64_t{minus} << Binary<Float>::sign_bit | (digits != 0 ? rounded.bits : 0)};
}

TROMMEL_HOT_FUNCTION Value quick_boolean(Excerpt text, Span cell) {
  if (cell.size() - 4 > 1) return not_quick;
  const std::uint64_t word = (text.word(cell.begin) | 0x20 * each_byte) << (64 - 8 * cell.size());
  constexpr std::uint64_t true_word = 0x6575727400000000;
  constexpr std::uint64_t false_word = 0x65736c6166000000;
  return {word == true_word || word == false_word ? kind::boolean : 0, std::uint64_t{word == true_word}};
}

/// Reads YYYY-MM-DD, other than a leap day.
TROMMEL_HOT_FUNCTION bool read_iso_date(Excerpt text, std::uint32_t begin, int& days) {
  constexpr std::uint64_t dashes = 0xff0000ff00000000;
  const DigitWord head{DigitWord::at(text, begin).digits ^ (('-' ^ '0') * each_byte & dashes)};
  const DigitWord tail = DigitWord::at(text, begin + 2).last(2);
  const unsigned month = head.pair(5);
  const unsigned day = tail.pair(6);
  days = days_since_1970(head.pair(0) * 100 + head.pair(2), month, day);
  return ((head.digits & dashes) | head.others() | tail.others()) == 0 && month - 1 < 12 &&
         day - 1 < days_in_month(month);
}

TROMMEL_HOT_FUNCTION Value quick_date(Excerpt text, Span cell) {
  int days = 0;
  if (cell.size() != 10 || !read_iso_date(text, cell.begin, days)) return not_quick;
  return {kind::date, static_cast<std::uint64_t>(days)};
}

/// YYYY-MM-DD hh:mm:ss, perhaps with a T, a fraction and a Z.
TROMMEL_HOT_FUNCTION Value quick_timestamp(Excerpt text, Span cell, const PowerOfFive* powers) {
  const bool is_zoned = text[cell.end - 1] == 'Z';
  const std::uint32_t size = cell.size() - (is_zoned ? 1 : 0);
  constexpr std::uint64_t colons = 0x0000ff0000ff0000;
  const DigitWord time{DigitWord::at(text, cell.begin + 11).digits ^ ((':' ^ '0') * each_byte & colons)};
  const char between = text[cell.begin + 10];
  int days = 0;
  if (size < 19 || !read_iso_date(text, cell.begin, days) || (between != 'T' && between != ' ') ||
      ((time.digits & colons) | time.others()) != 0 || time.pair(0) > 23 || time.pair(3) > 59 || time.pair(6) > 59) {
    return not_quick;
  }
  Index microseconds =
      days * microseconds_per_day + Index{(time.pair(0) * 60 + time.pair(3)) * 60 + time.pair(6)} * 1000000;
  if (size > 19) {
    const std::uint32_t count = size - 20;
    const DigitWord fraction = DigitWord::at(text, cell.begin + size - 8).last(count);
    if (count - 1 >= 6 || text[cell.begin + 19] != '.' || fraction.others() != 0) return not_quick;
    microseconds += static_cast<Index>(fraction.value() * power_of_ten(6 - count, powers));
  }
  return {is_zoned ? kind::zoned_time : kind::local_time, static_cast<std::uint64_t>(microseconds)};
}

}  // namespace trommel::csv
