// Which spellings are dates and times, in the Gregorian calendar.
#pragma once

#include "common/kinds.hpp"
#include "common/lanes.hpp"
#include "common/scanner.hpp"

namespace trommel {

constexpr Index microseconds_per_day = Index{86400} * 1000000;

/// February's is that of a common year.
template <class Narrow>
TROMMEL_HOT_FUNCTION Narrow days_in_month(const Narrow& month) {
  constexpr std::uint32_t beyond_28 = 0b11'10'11'10'11'11'10'11'10'11'00'11'00;  // December first
  return (Narrow(beyond_28) >> (month << 1) & 3) + 28;
}

/// As a signed number, for years up to 9999.
template <class Word, class Narrow>
TROMMEL_HOT_FUNCTION Word days_since_1970(const Narrow& year, const Narrow& month, const Narrow& day) {
  // Years that start in March end with the leap day. Going back one cycle of 400 keeps them positive.
  const Narrow years = year + 400 - one_if(month < 3U);
  const Narrow months = select(month < 3U, month + 9, month - 3);
  const Narrow centuries = Narrow(times(years, 5243)) >> 19;             // vectors cannot divide by 100
  const Narrow days_of_months = (Narrow(times(months, 979)) + 15) >> 5;  // 30.6 each
  constexpr std::uint64_t days_of_1970 = 865566;
  return Word(Narrow(times(years, 365)) + (years >> 2) - centuries + (centuries >> 2) + days_of_months + day) -
         days_of_1970;
}

template <class Narrow>
struct DayAndMonth {
  Narrow day;
  Narrow month;
  Narrow order;  // the kinds that tell of it
};

/// The first two numbers of a date whose year is last. `day_first` settles those such as 3/4/2024.
template <class Narrow>
TROMMEL_HOT_FUNCTION DayAndMonth<Narrow> day_and_month(const Narrow& first, const Narrow& second, const Narrow& mark,
                                                       bool day_first) {
  const auto is_dotted = mark == '.';
  const auto is_day_first = is_dotted || (day_first ? second < 13U : first > 12U);
  const Narrow shown =
      select(second > 12U, kind::month_first, select(first > 12U, kind::day_first, kind::either_first));
  const Narrow form = select(is_dotted, 0U, select(mark == '/', kind::slashed, kind::dashed));
  return {select(is_day_first, first, second), select(is_day_first, second, first), shown & form};
}

/// Reads one spelling. The bits of its value are microseconds since 1970.
class MomentReader {
 public:
  TROMMEL_FUNCTION explicit MomentReader(Scanner text) : text_(text) {}

  /// `day_first` settles a date such as 3/4/2024.
  TROMMEL_FUNCTION Value read(bool day_first) {
    // Most words are told by their size or their end, without a look at the names of months.
    if (text_.end - text_.at < 8) return {kind::text, 0};
    const char last = lower_case(text_.end[-1]);
    if ((last > '9' && last != 'z' && last != 'm' && last != 'c') || !accept_date(day_first)) return {kind::text, 0};
    const bool has_time = text_.accept('t') || text_.accept(' ') || text_.accept(", ");
    return !has_time || accept_time() ? finish() : Value{kind::text, 0};
  }

  /// `format` is valid, and ends with a NUL.
  TROMMEL_FUNCTION Value read(const char* format) {
    for (; *format != '\0'; ++format) {
      const bool fits = *format == '%' ? accept_part(*++format) : text_.accept(lower_case(*format));
      if (!fits) return {kind::text, 0};
    }
    return finish();
  }

 private:
  TROMMEL_FUNCTION bool accept_number(unsigned& value, int least_digits, int most_digits) {
    value = 0;
    return text_.accept_digits(value, most_digits) >= least_digits;
  }

  TROMMEL_FUNCTION bool accept_year() { return accept_number(year_, 4, 4); }

  TROMMEL_FUNCTION bool accept_month_name() {
    const char* name =
        "january\0february\0march\0april\0may\0june\0july\0august\0september\0october\0november\0december";
    for (month_ = 1; month_ <= 12; ++month_) {
      const char brief[] = {name[0], name[1], name[2], '\0'};
      if (text_.accept(brief)) {
        if (!text_.accept(name + 3) && month_ == 9) text_.accept('t');
        return true;
      }
      while (*name++ != '\0') {
      }
    }
    return false;
  }

  TROMMEL_FUNCTION bool accept_date(bool day_first) {
    unsigned first = 0;
    const int digits = text_.accept_digits(first, 4);
    if (digits == 0) {
      if (!accept_month_name()) return false;
      text_.accept('.');
      if (!text_.accept(' ') || !accept_number(day_, 1, 2)) return false;
      text_.accept(',');
      return text_.accept(' ') && accept_year();
    }
    if (digits == 3 || text_.done()) return false;
    const char mark = *text_.at++;
    if (mark != '-' && mark != '/' && mark != '.' && mark != ' ') return false;
    const bool is_numbered = accept_number(month_, 1, 2);
    if ((is_numbered ? mark == ' ' : !accept_month_name()) || !text_.accept(mark)) return false;
    if (digits == 4) {
      year_ = first;
      return accept_number(day_, 1, 2);
    }
    day_ = first;
    if (is_numbered) settle_order(mark, day_first);
    return accept_year();
  }

  TROMMEL_FUNCTION void settle_order(char mark, bool day_first) {
    const auto settled = day_and_month<std::uint32_t>(day_, month_, mark, day_first);
    day_ = settled.day;
    month_ = settled.month;
    order_ = settled.order;
  }

  TROMMEL_FUNCTION bool accept_time() {
    if (!accept_part('H') || !text_.accept(':') || !accept_number(minute_, 2, 2)) return false;
    if (text_.accept(':')) {
      if (!accept_number(second_, 2, 2)) return false;
      if ((text_.accept('.') || text_.accept(',')) && !accept_fraction()) return false;
    }
    if (text_.done()) return true;
    text_.accept(' ');
    if (accept_half_of_day()) {
      if (text_.done()) return true;
      text_.accept(' ');
    }
    return accept_zone();
  }

  /// Digits beyond the microseconds have to be zeros.
  TROMMEL_FUNCTION bool accept_fraction() {
    const int digits = text_.accept_digits(microsecond_, 6);
    for (int i = digits; i < 6; ++i) microsecond_ *= 10;
    while (text_.accept('0')) {
    }
    return digits > 0;
  }

  TROMMEL_FUNCTION bool accept_half_of_day() {
    is_afternoon_ = text_.accept("pm");
    has_half_of_day_ = is_afternoon_ || text_.accept("am");
    return has_half_of_day_;
  }

  TROMMEL_FUNCTION bool accept_zone() {
    time_ = kind::zoned_time;
    if (text_.accept('z') || text_.accept("utc")) return true;
    const bool is_west = text_.accept('-');
    unsigned hours = 0;
    unsigned minutes = 0;
    if ((!is_west && !text_.accept('+')) || !accept_number(hours, 2, 2)) return false;
    const bool has_colon = text_.accept(':');
    const int digits = text_.accept_digits(minutes, 2);
    zone_minutes_ = (is_west ? -1 : 1) * static_cast<int>(60 * hours + minutes);
    return (digits == 2 || (digits == 0 && !has_colon)) && hours < 24 && minutes < 60;
  }

  TROMMEL_FUNCTION bool accept_part(char letter) {
    switch (letter) {
      case 'Y':
        return accept_year();
      case 'y': {
        const bool fits = accept_number(year_, 2, 2);
        year_ += year_ < 69 ? 2000 : 1900;  // as POSIX has it
        return fits;
      }
      case 'm':
        return accept_number(month_, 1, 2);
      case 'b':
      case 'B':
        return accept_month_name();
      case 'd':
        return accept_number(day_, 1, 2);
      case 'H':
      case 'I':
        time_ = max_of(time_, Kinds{kind::local_time});
        return accept_number(hour_, 1, 2);
      case 'p':
        return accept_half_of_day();
      case 'M':
        return accept_number(minute_, 1, 2);
      case 'S':
        return accept_number(second_, 1, 2);
      case 'f':
        return accept_fraction();
      case 'z':
        return accept_zone();
      default:
        return text_.accept(letter);
    }
  }

  [[nodiscard]] TROMMEL_FUNCTION Value finish() const {
    const bool is_leap_year = year_ % 4 == 0 && (year_ % 100 != 0 || year_ % 400 == 0);
    const bool is_day = month_ - 1 < 12 && day_ - 1 < days_in_month(month_) + (month_ == 2 && is_leap_year ? 1 : 0);
    const bool is_time = (has_half_of_day_ ? hour_ - 1 < 12 : hour_ < 24) && minute_ < 60 && second_ < 60;
    if (!text_.done() || !is_day || !is_time) return {kind::text, 0};
    const unsigned hour = has_half_of_day_ ? hour_ % 12 + (is_afternoon_ ? 12 : 0) : hour_;
    const Index minutes = (static_cast<Index>(days_since_1970<std::uint64_t>(year_, month_, day_)) * 24 + hour) * 60 +
                          minute_ - zone_minutes_;
    // A zone must not take it out of the years that can be written.
    constexpr Index year_0 = Index{-719528} * 24 * 60;
    constexpr Index year_10000 = Index{2932897} * 24 * 60;
    if (minutes < year_0 || minutes >= year_10000) return {kind::text, 0};
    return {time_ | order_, static_cast<std::uint64_t>((minutes * 60 + second_) * 1000000 + microsecond_)};
  }

  Scanner text_;
  unsigned year_ = 0;
  unsigned month_ = 1;
  unsigned day_ = 1;
  unsigned hour_ = 0;
  unsigned minute_ = 0;
  unsigned second_ = 0;
  unsigned microsecond_ = 0;
  int zone_minutes_ = 0;
  bool has_half_of_day_ = false;
  bool is_afternoon_ = false;
  Kinds time_ = kind::date;
  Kinds order_ = 0;
};

}  // namespace trommel
