// The value of a cell, in any spelling. This is the rule; csv_quick.hpp has short cuts for the usual spellings.
#pragma once

#include "common/csv_cell.hpp"
#include "common/moment.hpp"
#include "common/number.hpp"

namespace trommel::csv {

/// How a file spells its values.
struct Notation {
  NumberMarks marks;
  const char* date_format = nullptr;  // in place of the usual forms
  const char* nulls = nullptr;        // in place of the usual spellings: each after a byte with its length, then 0
  const PowerOfFive* powers = nullptr;

  [[nodiscard]] TROMMEL_FUNCTION bool is_given_null(Scanner text) const {
    for (const char* entry = nulls; *entry != '\0'; entry += 1 + *entry) {
      int same = 0;
      while (text.end - text.at == *entry && same < *entry && text.at[same] == entry[1 + same]) ++same;
      if (same == *entry) return true;
    }
    return false;
  }

  /// In a typed column.
  [[nodiscard]] TROMMEL_FUNCTION bool is_null(Scanner text) const {
    if (text.done()) return true;
    if (nulls != nullptr) return is_given_null(text);
    return *text.at > '9' && (text.is("na") || text.is("n/a") || text.is("null") || text.is("\\n"));
  }

  [[nodiscard]] TROMMEL_FUNCTION Value read_moment(Scanner text, bool day_first) const {
    return date_format != nullptr ? MomentReader(text).read(date_format) : MomentReader(text).read(day_first);
  }
};

enum class Storage : std::uint8_t { integer, float64, float32, boolean, date, timestamp, string, fixed_string };

/// The type that a value is wanted in.
struct Target {
  Storage storage = Storage::string;
  bool day_first = false;
  Index least = INT64_MIN;  // of an integer
  std::uint64_t greatest = UINT64_MAX;
};

TROMMEL_FUNCTION Scanner scan_trimmed(const char* text, Span cell) {
  const Span core = trim({text}, cell);
  return {text + core.begin, text + core.end};
}

TROMMEL_FUNCTION std::uint64_t to_days(std::uint64_t microseconds) {
  return static_cast<std::uint64_t>(static_cast<Index>(microseconds) / microseconds_per_day);
}

/// For a column whose type is inferred: tells what the spelling is, whatever was wanted.
TROMMEL_COLD_FUNCTION Value infer_value(Scanner text, const Notation& notation, Storage storage, bool day_first) {
  if (notation.is_null(text)) return {kind::null, 0};
  if (const Numeral number(text, notation.marks); number.is_number()) {
    Value value{number.kinds(notation.powers), 0};
    if (storage == Storage::float64) value.bits = number.to_bits<double>(notation.powers);
    if (storage == Storage::integer && number.to_magnitude(value.bits) && number.is_minus()) {
      value.bits = 0 - value.bits;
    }
    return value;
  }
  if (text.is("true")) return {kind::boolean, 1};
  if (text.is("false")) return {kind::boolean, 0};
  const Value moment = notation.read_moment(text, day_first);
  return {moment.kinds, storage == Storage::date ? to_days(moment.bits) : moment.bits};
}

TROMMEL_FUNCTION Value read_declared_number(Scanner text, const Notation& notation, const Target& target) {
  const Numeral number(text, notation.marks);
  if (!number.is_number()) return {kind::text, 0};
  const Kinds kinds = number.may_be_grouped() ? kind::maybe_thousands : kind::fraction;
  if (target.storage == Storage::float64) return {kinds, number.to_bits<double>(notation.powers)};
  if (target.storage == Storage::float32) return {kinds, number.to_bits<float>(notation.powers)};
  std::uint64_t magnitude = 0;
  const std::uint64_t most = number.is_minus() ? 0 - static_cast<std::uint64_t>(target.least) : target.greatest;
  if (!number.to_magnitude(magnitude) || magnitude > most) return {kind::text, 0};
  return {kinds, number.is_minus() ? 0 - magnitude : magnitude};
}

/// For a column whose type is declared: takes whatever that type can hold, and calls the rest text.
TROMMEL_COLD_FUNCTION Value read_declared(Scanner text, const Notation& notation, const Target& target) {
  if (notation.is_null(text)) return {kind::null, 0};
  if (target.storage <= Storage::float32) return read_declared_number(text, notation, target);
  if (target.storage == Storage::boolean) {
    if (text.is("true") || text.is("1") || text.is("t") || text.is("yes") || text.is("y")) return {kind::boolean, 1};
    const bool is_false = text.is("false") || text.is("0") || text.is("f") || text.is("no") || text.is("n");
    return {is_false ? kind::boolean : kind::text, 0};
  }
  const Value moment = notation.read_moment(text, target.day_first);
  if (target.storage == Storage::timestamp) return moment;
  const bool is_midnight = static_cast<Index>(moment.bits) % microseconds_per_day == 0;
  return {is_midnight ? moment.kinds : kind::text, to_days(moment.bits)};
}

}  // namespace trommel::csv
