// Short cuts for the usual spellings, a word at a time, for one cell or a vector of them (see lanes.hpp). Each gives
// what csv_value.hpp would, or no kinds at all, and then leaves the cell to it.
#pragma once

#include "common/csv_value.hpp"

namespace trommel::csv {

/// The short cuts take cells of 1 to 30 bytes, and read around them.
constexpr std::uint32_t all_quick_sizes = 0x7ffffffe;  // a bit for each
constexpr std::uint32_t quick_bytes_before = 24;
constexpr std::uint32_t quick_bytes_after = 48;  // from a cell's first

/// Vectors have further short cuts, for which a GPU thread has no registers to spare.
template <class Word>
constexpr bool is_vector = sizeof(Word) > sizeof(std::uint64_t);

/// A text with the room that the short cuts need, except near its ends.
struct WholeText : Excerpt {
  std::uint32_t first_roomy;
  std::uint32_t roomy_count;

  TROMMEL_HOT_FUNCTION explicit WholeText(const Text& text)
      : Excerpt{text.data},
        first_roomy(text.begin + quick_bytes_before),
        roomy_count(max_of(text.end, first_roomy + quick_bytes_after) - quick_bytes_after - first_roomy) {}

  [[nodiscard]] TROMMEL_HOT_FUNCTION bool is_roomy(std::uint32_t position) const {
    return position - first_roomy < roomy_count;
  }

  /// Where to read for a lane that has nothing to do. There is such a place if any is roomy.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t or_harmless(bool is_wanted, std::uint32_t position) const {
    return is_wanted ? position : first_roomy;
  }
};

/// Eight bytes, each less '0'.
template <class Word>
struct DigitWord {
  using Narrow = NarrowOf<Word>;

  Word digits;

  TROMMEL_HOT_FUNCTION static DigitWord of(const Word& bytes) { return {bytes ^ '0' * each_byte}; }

  /// The last `count`, from 0 to 8, with zeros before them.
  [[nodiscard]] TROMMEL_HOT_FUNCTION DigitWord last(const Narrow& count) const {
    return {digits & ~(Word(~std::uint64_t{0}) >> (count << 2) >> (count << 2))};
  }

  /// The first `count`, from 1 to 8, moved to the end.
  [[nodiscard]] TROMMEL_HOT_FUNCTION DigitWord first(const Narrow& count) const {
    return {digits << ((Narrow(0) - (count << 3)) & 63)};
  }

  /// The top bit of the first byte that is no digit, and perhaps of later ones.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Word others() const {
    return ((digits + 0x76 * each_byte) | digits) & 0x80 * each_byte;
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION Narrow value() const { return eight_digits(digits); }

  /// The character at a place, modulo 8.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Narrow character(const Narrow& at) const {
    return (Narrow(digits >> ((at << 3) & 63)) & 0xff) ^ '0';
  }

  /// The value of the two digits from byte `at`.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Narrow pair(int at) const {
    return Narrow(((digits << 3) + (digits << 1) + (digits >> 8)) >> 8 * at) & 0xff;
  }
};

/// `Text` is an Excerpt, or its like for vectors.
template <class Text>
class QuickCell {
 public:
  using Word = typename Text::Word;
  using Narrow = NarrowOf<Word>;
  using Flag = FlagOf<Word>;

  struct Read {
    Narrow kinds;
    Word bits;
  };

  /// `head` is the word at `begin`.
  TROMMEL_HOT_FUNCTION QuickCell(const Text& text, const Narrow& begin, const Narrow& end, const Word& head)
      : text_(text), begin_(begin), end_(end), size_(end - begin), head_(head) {}

  template <Storage Stored>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read read(const Target& target, const Notation& notation) const {
    if constexpr (Stored == Storage::integer) return integer(target);
    if constexpr (Stored == Storage::float64) return real<double>(notation);
    if constexpr (Stored == Storage::float32) return real<float>(notation);
    if constexpr (Stored == Storage::boolean) return boolean();
    if (notation.date_format != nullptr) return {0, 0};
    return Stored == Storage::date ? date() : timestamp();
  }

  /// Takes what `read` has left, if it is a spelling of null or another form of date.
  template <Storage Stored>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read read_again(Read so_far, const Target& target,
                                                     const Notation& notation) const {
    if (Stored == Storage::date && notation.date_format == nullptr) {
      so_far = either(so_far, date_with_year_last(target.day_first));
    }
    return notation.nulls == nullptr && any(so_far.kinds == 0U) ? either(so_far, null()) : so_far;
  }

 private:
  using Digits = DigitWord<Word>;

  struct Number {
    Flag is_read;
    Word value;
  };

  /// Digits with perhaps a decimal mark among them, and perhaps an exponent after them.
  struct Parts {
    Flag is_read;
    Word digits;
    Narrow whole_count;
    Narrow fraction_count;
    Flag has_exponent;
    Narrow power;  // the exponent's place in the table
  };

  TROMMEL_HOT_FUNCTION static Read verdict(const Flag& is_read, const Narrow& kinds, const Word& bits) {
    return {select(is_read, kinds, 0U), bits};
  }

  TROMMEL_HOT_FUNCTION static Read either(const Read& first, const Read& second) {
    const Flag is_first = first.kinds != 0U;
    return {select(is_first, first.kinds, second.kinds), select(is_first, first.bits, second.bits)};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Digits digits_at(const Narrow& position) const {
    return Digits::of(text_.word(position));
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION Flag is_minus() const { return (Narrow(head_) & 0xff) == '-'; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION Narrow sign_size() const { return one_if(is_minus()); }

  /// All of the first word that follows any sign.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Digits unsigned_head() const {
    return Digits::of(select(is_minus(), head_ >> 8, head_));
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION Flag starts_with_zero() const {
    return (Narrow(unsigned_head().digits) & 0xff) == 0U;
  }

  /// The `count` bytes before `end`, up to 20. They have to be digits, and below 10^19.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Number digits_before(const Narrow& end, const Narrow& count) const {
    const Narrow low_count = at_most(count, 8U);
    const Digits low = digits_at(end - 8).last(low_count);
    if (!any(count > 8U)) return {low.others() == 0U, low.value()};
    const Narrow middle_count = at_most(count - low_count, 8U);
    const Digits middle = digits_at(end - 16).last(middle_count);
    const Word value = times(middle.value(), 100000000) + low.value();
    const Word others = low.others() | middle.others();
    if (!any(count > 16U)) return {others == 0U, value};
    const Digits high = digits_at(end - 24).last(at_most(count - low_count - middle_count, 8U));
    return {(others | high.others()) == 0U && high.value() < 1000U, Word(high.value()) * 10000000000000000U + value};
  }

  TROMMEL_HOT_FUNCTION static Word power_of_ten(const Narrow& count, const PowerOfFive* powers) {
    const Narrow place = at_most(count, 19U) + place_of_one;
    return look_up(&powers->high, place << 1) >> (Narrow(63 + log2_offset) - offset_log2_of_power(place));
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Read integer(const Target& target) const {
    const Narrow count = size_ - sign_size();
    const Digits short_digits = unsigned_head().first(count);
    const Number number =
        any(size_ > 8U) ? digits_before(end_, count) : Number{short_digits.others() == 0U, short_digits.value()};
    const Word most = select(is_minus(), 0 - static_cast<std::uint64_t>(target.least), target.greatest);
    const Flag is_read =
        number.is_read && count - 1 < 19U && !(starts_with_zero() && count > 1U) && !(number.value > most);
    return verdict(is_read, integer_kinds(number.value, is_minus()),
                   select(is_minus(), Word(0) - number.value, number.value));
  }

  /// Where an exponent's letter could be in the last word, the bit that of a number's characters only letters have.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Word letters_at_end() const {
    return digits_at(end_ - 8).last(at_most(size_, 5U)).digits & 0x40 * each_byte;
  }

  /// Of a number that fits one word, and has no exponent.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Parts short_parts(char mark) const {
    const Digits all = unsigned_head();
    const Narrow size = size_ - sign_size();
    const Narrow whole_count = at_most(trailing_zero_bytes(all.others()), size);
    const Flag has_mark = whole_count < size;
    const Word after_whole = Word(~std::uint64_t{0}) << ((whole_count << 3) & 63);
    const Narrow count = size - one_if(has_mark);
    const Digits joined =
        Digits{select(has_mark, (all.digits & ~after_whole) | (all.digits >> 8 & after_whole), all.digits)}.first(
            count);
    const Flag is_marked_well = all.character(whole_count) == static_cast<std::uint32_t>(mark) && count > whole_count;
    return {joined.others() == 0U && (!has_mark || is_marked_well),
            joined.value(),
            whole_count,
            count - whole_count,
            Flag(false),
            place_of_one};
  }

  /// Of a number of up to 16 bytes, with no exponent, whose whole part ends in the first word.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Parts medium_parts(char mark, const PowerOfFive* powers) const {
    const Digits start = unsigned_head();
    const Narrow size = size_ - sign_size();
    const Narrow whole_count = at_most(trailing_zero_bytes(start.others()), size);
    const Flag has_mark = whole_count < size;
    const Narrow fraction_count = size - whole_count - one_if(has_mark);
    const Number fraction = digits_before(end_, fraction_count);
    const Flag is_marked_well =
        start.character(whole_count) == static_cast<std::uint32_t>(mark) && fraction_count != 0U;
    return {fraction.is_read && (!has_mark || is_marked_well),
            power_of_ten(fraction_count, powers) * start.first(whole_count).value() + fraction.value,
            whole_count,
            fraction_count,
            Flag(false),
            place_of_one};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Parts long_parts(char mark, const PowerOfFive* powers) const {
    Parts parts{Flag(true), 0, 0, 0, Flag(false), place_of_one};
    const Narrow begin = begin_ + sign_size();
    Narrow end = end_;
    Flag needs_mark(false);
    const Digits tail = digits_at(end_ - 8);
    const Word letters = letters_at_end();
    if (any(letters != 0U)) {
      const Narrow at = trailing_zero_bytes(letters);
      const Narrow sign = tail.character(at + 1);
      const Narrow count = Narrow(7) - at - one_if(sign == '-' || sign == '+');
      const Digits exponent = tail.last(count & 7);
      parts.has_exponent = letters != 0U;
      parts.is_read = !parts.has_exponent || ((tail.character(at) | 0x21) == 'e' && count - 1 < 3U &&
                                              exponent.others() == 0U && exponent.value() < safe_exponent + 1U);
      const Narrow shift = select(parts.has_exponent && parts.is_read, exponent.value(), 0U);
      parts.power = select(sign == '-', Narrow(place_of_one) - shift, shift + place_of_one);
      needs_mark = parts.has_exponent && (tail.character(at) & 1) == 0U;  // Fortran's D
      end = end_ + at - 8;
    }

    const Narrow size = end - begin;
    Digits whole = digits_at(begin);
    parts.whole_count = at_most(trailing_zero_bytes(whole.others()), size);
    parts.digits = whole.first(parts.whole_count).value();
    if (const Flag goes_on = parts.whole_count == 8U; any(goes_on)) {
      whole.digits = select(goes_on, digits_at(begin + 8).digits, whole.digits);
      const Narrow more = select(goes_on, at_most(trailing_zero_bytes(whole.others()), at_most(size - 8, 7U)), 0U);
      parts.digits = parts.digits * power_of_ten(more, powers) + select(more == 0U, 0U, whole.first(more).value());
      parts.whole_count = parts.whole_count + more;
    }

    const Flag has_mark = parts.whole_count < size;
    parts.fraction_count = size - parts.whole_count - one_if(has_mark);
    const Number fraction = digits_before(end, parts.fraction_count);
    parts.digits = parts.digits * power_of_ten(parts.fraction_count, powers) + fraction.value;
    const Narrow most = select(starts_with_zero(), 20U, Narrow(19) - parts.whole_count);
    const Flag is_marked_well =
        whole.character(parts.whole_count) == static_cast<std::uint32_t>(mark) && parts.fraction_count - 1 < most;
    parts.is_read = parts.is_read && fraction.is_read && ((has_mark && is_marked_well) || (!has_mark && !needs_mark));
    return parts;
  }

  template <class Float>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read real(const Notation& notation) const {
    const Flag is_long = size_ > 8U || (Digits::of(head_).first(size_).digits & 0x40 * each_byte) != 0U;
    if (any(is_long)) {
      if constexpr (is_vector<Word> && sizeof(Float) == 8) {
        // Up to 15 digits are exact as a double, like those of a short number.
        if (!any(size_ > 16U || letters_at_end() != 0U)) {
          const Parts parts = medium_parts(notation.marks.decimal, notation.powers);
          const Word quotient = double_quotient(parts.digits, power_of_ten(parts.fraction_count, notation.powers));
          if (!any(!parts.is_read)) return finish<Float>(parts, Flag(true), quotient);
        }
      }
      return rounded<Float>(long_parts(notation.marks.decimal, notation.powers), notation.powers);
    }
    const Parts parts = short_parts(notation.marks.decimal);
    if constexpr (sizeof(Float) < 8) return rounded<Float>(parts, notation.powers);
    // Both numbers are exact as doubles, so their quotient is the nearest.
    return finish<Float>(
        parts, Flag(true),
        double_quotient(Narrow(parts.digits), Narrow(power_of_ten(parts.fraction_count & 7, notation.powers))));
  }

  template <class Float>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read rounded(const Parts& parts, const PowerOfFive* powers) const {
    const Flag is_zero = parts.digits == 0U;
    const Narrow place = select(parts.is_read, parts.power - at_most(parts.fraction_count, 20U), place_of_one);
    const auto nearest = round_product<Float>(select(is_zero, Word(1), parts.digits), place, powers);
    return finish<Float>(parts, nearest.is_sure, select(is_zero, Word(0), nearest.bits));
  }

  template <class Float>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read finish(const Parts& parts, const Flag& is_sure, const Word& magnitude) const {
    const Flag is_read =
        parts.is_read && is_sure && parts.whole_count != 0U && !(starts_with_zero() && parts.whole_count > 1U);
    const Narrow as_integer = select(is_minus() && parts.digits != 0U, kind::integer | kind::negative, kind::integer);
    const Narrow as_fraction = select(looks_grouped(starts_with_zero(), parts.whole_count, parts.fraction_count),
                                      kind::maybe_thousands, kind::fraction);
    const Narrow kinds =
        select(parts.has_exponent, kind::fraction, select(parts.fraction_count == 0U, as_integer, as_fraction));
    return verdict(is_read, kinds, Word(sign_size()) << Binary<Float>::sign_bit | magnitude);
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Read boolean() const {
    constexpr std::uint64_t true_word = 0x65757274;
    constexpr std::uint64_t false_word = 0x65736c6166;
    const Word lower = head_ | 0x20 * each_byte;
    const Flag is_true = size_ == 4U && (lower & low_bits(32)) == true_word;
    return verdict(is_true || (size_ == 5U && (lower & low_bits(40)) == false_word), Kinds{kind::boolean},
                   one_if(is_true));
  }

  /// NA, N/A, NULL or \N.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read null() const {
    const auto is = [&](std::uint32_t size, std::uint64_t lower, std::uint64_t case_bits) {
      return size_ == size && ((head_ | case_bits) & low_bits(8 * Index{size})) == lower;
    };
    return verdict(
        is(2, 0x616e, 0x2020) || is(3, 0x612f6e, 0x200020) || is(4, 0x6c6c756e, 0x20202020) || is(2, 0x6e5c, 0x2000),
        Kinds{kind::null}, 0);
  }

  /// One that every year has.
  TROMMEL_HOT_FUNCTION static Flag is_usual_day(const Narrow& month, const Narrow& day) {
    return month - 1 < 12U && day - 1 < days_in_month(month & 15);
  }

  /// YYYY-MM-DD, other than a leap day. `rest` starts at the day.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Number days(const Digits& rest) const {
    constexpr std::uint64_t dashes = 0xff0000ff00000000;
    const Digits start{Digits::of(head_).digits ^ (('-' ^ '0') * each_byte & dashes)};
    const Narrow month = start.pair(5);
    const Narrow day = rest.pair(0);
    const Flag is_formed = ((start.digits & dashes) | start.others() | (rest.others() & 0xffff)) == 0U;
    return {is_formed && is_usual_day(month, day),
            days_since_1970<Word>(Narrow(times(start.pair(0), 100)) + start.pair(2), month, day)};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Read date() const {
    const Number day = days(digits_at(begin_ + 8));
    return verdict(day.is_read && size_ == 10U, Kinds{kind::date}, day.value);
  }

  /// 9.3.2024, 3/9/2024 or 09-03-2024, other than a leap day.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read date_with_year_last(bool day_first) const {
    const Digits start = Digits::of(head_);
    const Digits tail = digits_at(end_ - 8);
    const Narrow first_count = trailing_zero_bytes(start.others());
    const Narrow second_count = size_ - 6 - first_count;
    const Digits second = Digits{tail.digits << 40}.last(second_count & 3);
    const Digits year = tail.last(4U);
    const Narrow mark = tail.character(3);
    const Flag is_formed = ((first_count - 1) | (second_count - 1)) < 2U && (second.others() | year.others()) == 0U &&
                           start.character(first_count) == mark && mark - '-' < 3U;  // or '.' or '/'
    const auto [day, month, order] = day_and_month(start.first(first_count).pair(6), second.pair(6), mark, day_first);
    return verdict(is_formed && is_usual_day(month, day), order | kind::date,
                   days_since_1970<Word>(year.value(), month, day));
  }

  /// YYYY-MM-DD hh:mm:ss, perhaps with a T, a fraction and a Z.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Read timestamp() const {
    constexpr std::uint64_t colons = 0x0000ff0000ff0000;
    const Digits rest = digits_at(begin_ + 8);
    const Digits time{digits_at(begin_ + 11).digits ^ ((':' ^ '0') * each_byte & colons)};
    const Number day = days(rest);
    Flag is_read = day.is_read && (rest.character(2) == 'T' || rest.character(2) == ' ') &&
                   ((time.digits & colons) | time.others()) == 0U && time.pair(0) < 24U && time.pair(3) < 60U &&
                   time.pair(6) < 60U && size_ > 18U;
    const Narrow seconds = Narrow(times(time.pair(0), 3600) + times(time.pair(3), 60)) + time.pair(6);
    Word microseconds = day.value * std::uint64_t{microseconds_per_day} + times(seconds, 1000000);

    Flag is_zoned(false);
    if (any(size_ > 19U)) {
      const Digits after = digits_at(begin_ + 19);
      is_zoned = after.character(size_ - 20) == 'Z' && size_ > 19U;
      const Narrow size = size_ - 19 - one_if(is_zoned);  // of the point and the fraction
      const Digits fraction{(after.digits & ~(Word(~std::uint64_t{0}) << ((size << 3) & 63))) >> 8 << 16};
      is_read = is_read && size_ < 28U &&
                (size == 0U || (size - 2 < 6U && after.character(0) == '.' && fraction.others() == 0U));
      microseconds = microseconds + fraction.value();
    }
    return verdict(is_read, select(is_zoned, kind::zoned_time, kind::local_time), microseconds);
  }

  Text text_;
  Narrow begin_;
  Narrow end_;
  Narrow size_;
  Word head_;
};

}  // namespace trommel::csv
