#pragma once

#include "common/base.hpp"

namespace trommel {

/// A set of findings about one value, or, united, about a whole column.
using Kinds = std::uint32_t;

namespace kind {

constexpr Kinds null = 1;
constexpr Kinds integer = 1 << 1;
constexpr Kinds negative = 1 << 2;         // an integer that uint64 cannot hold
constexpr Kinds above_int64 = 1 << 3;      // one that only uint64 can
constexpr Kinds beyond_64_bits = 1 << 4;   // one that neither can
constexpr Kinds beyond_double = 1 << 5;    // one that a double would round
constexpr Kinds fraction = 1 << 6;         // any other number, NaN and infinities included, but for:
constexpr Kinds maybe_thousands = 1 << 7;  // one such as 1.234, which some countries read as an integer
constexpr Kinds boolean = 1 << 8;
constexpr Kinds date = 1 << 9;  // without a time
constexpr Kinds local_time = 1 << 10;
constexpr Kinds zoned_time = 1 << 11;
// Dates such as 25/3/2024, 3/25/2024 and 3/4/2024. Each has a bit for slashes and one for dashes, since one form does
// not show the order of the other.
constexpr Kinds day_first = 0b001'001 << 12;
constexpr Kinds month_first = 0b010'010 << 12;
constexpr Kinds either_first = 0b100'100 << 12;
constexpr Kinds slashed = 0b000'111 << 12;
constexpr Kinds dashed = 0b111'000 << 12;
constexpr Kinds text = 1 << 18;
constexpr Kinds long_text = 1 << 19;  // worth copying on several threads; it says nothing about the type

constexpr Kinds numbers = boolean - integer;
constexpr Kinds moments = text - date;
constexpr Kinds values = numbers | boolean | moments | text;

}  // namespace kind

TROMMEL_FUNCTION constexpr bool has(Kinds kinds, Kinds any_of) { return (kinds & any_of) != 0; }
TROMMEL_FUNCTION constexpr bool has_all(Kinds kinds, Kinds all_of) { return (kinds & all_of) == all_of; }

/// All the kinds that could share a typed column with these.
TROMMEL_FUNCTION constexpr Kinds family_of(Kinds kinds) {
  if (has(kinds, kind::numbers)) return kind::numbers;
  return has(kinds, kind::moments) ? kind::moments : kinds & kind::boolean;
}

/// Whether a column is text whatever else it turns out to hold.
TROMMEL_FUNCTION constexpr bool is_surely_text(Kinds kinds) {
  const int families = int{has(kinds, kind::numbers)} + int{has(kinds, kind::boolean)} + int{has(kinds, kind::moments)};
  return has(kinds, kind::text) || families > 1 || has_all(kinds, kind::beyond_64_bits | kind::beyond_double);
}

/// What a spelling is, and its bits in the type that was asked for, if it fits that.
struct Value {
  Kinds kinds;
  std::uint64_t bits;
};

}  // namespace trommel
