// Dates and timestamps in ISO 8601, in the Gregorian calendar. Only years of four digits have a spelling.
#pragma once

#include "common/integer_text.hpp"
#include "common/moment.hpp"

namespace trommel::spell {

constexpr Index days_from_year_0_to_1970 = 719528;
constexpr Index days_in_400_years = 146097;

/// `day` counts from 1970-01-01. Returns false, having spelled nothing, outside the years 0000 to 9999.
template <class Sink>
TROMMEL_FUNCTION bool date(Sink& out, Index day) {
  day += days_from_year_0_to_1970;
  if (day < 0 || day >= 25 * days_in_400_years) return false;

  // Counted from 1 March of the year -400, a leap day is the last of its year, of its four years and of its 400.
  // A century is then a quarter of 400 years, and a year a quarter of four, rounded down.
  const auto since_march = static_cast<std::uint32_t>(day + days_in_400_years - (31 + 29));
  const std::uint32_t century = (4 * since_march + 3) / days_in_400_years;
  const std::uint32_t day_of_century = (4 * since_march + 3) % days_in_400_years / 4;
  const std::uint32_t year_of_century = (4 * day_of_century + 3) / 1461;
  const std::uint32_t day_of_year = (4 * day_of_century + 3) % 1461 / 4;
  // From March on, every five months have 153 days.
  const std::uint32_t months_since_march = (5 * day_of_year + 2) / 153;
  const std::uint32_t day_of_month = (5 * day_of_year + 2) % 153 / 5;

  out.put_digits(100 * century + year_of_century + (months_since_march + 2) / 12 - 400, 4);
  out.put('-');
  out.put_digits((months_since_march + 2) % 12 + 1, 2);
  out.put('-');
  out.put_digits(day_of_month + 1, 2);
  return true;
}

/// With as many digits of the second's fraction as it needs. Returns false where `date` does.
template <class Sink>
TROMMEL_FUNCTION bool timestamp(Sink& out, Index microseconds) {
  const Index remainder = microseconds % microseconds_per_day;
  if (!date(out, microseconds / microseconds_per_day - (remainder < 0 ? 1 : 0))) return false;

  const std::uint64_t since_midnight = remainder < 0 ? remainder + microseconds_per_day : remainder;
  const auto seconds = static_cast<std::uint32_t>(since_midnight / 1'000'000);
  out.put('T');
  out.put_digits(seconds / 3600, 2);
  out.put(':');
  out.put_digits(seconds / 60 % 60, 2);
  out.put(':');
  out.put_digits(seconds % 60, 2);
  if (std::uint64_t fraction = since_midnight % 1'000'000; fraction != 0) {
    const int count = 6 - strip_zeros(fraction);
    out.put('.');
    out.put_digits(fraction, count);
  }
  return true;
}

}  // namespace trommel::spell
