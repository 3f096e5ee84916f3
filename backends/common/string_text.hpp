// Strings as CSV fields. A long one is spelled in pieces that do not depend on each other, so that threads can share
// it. It is always quoted, since no piece knows what the others hold.
#pragma once

#include "common/text_sinks.hpp"
#include "common/utf8.hpp"

namespace trommel::spell {

/// One of a field's `count` pieces. Only strings have more than one.
struct Piece {
  static constexpr Index string_bytes = 128;

  Index position = 0;
  Index count = 1;

  [[nodiscard]] TROMMEL_FUNCTION bool is_last() const { return position == count - 1; }
};

struct String {
  const char* begin;
  const char* end;
  bool is_zero_filled = false;  // the zeros at the end are not part of it

  [[nodiscard]] TROMMEL_FUNCTION Index size() const {
    const char* last = end;
    while (is_zero_filled && last > begin && last[-1] == '\0') --last;
    return last - begin;
  }

  [[nodiscard]] TROMMEL_FUNCTION Index piece_count() const {
    return max_of<Index>(1, ceil_div(size(), Piece::string_bytes));
  }

  [[nodiscard]] TROMMEL_FUNCTION String operator[](Piece piece) const {
    const char* first = begin + piece.position * Piece::string_bytes;
    const String part{first, first + min_of<Index>(end - first, Piece::string_bytes),
                      is_zero_filled && piece.is_last()};
    return {first, first + part.size()};
  }
};

/// What one pass over a piece finds.
struct Survey {
  int quotes;
  bool is_ascii;
  bool has_separator;  // of records, or of fields: this delimiter, or any that a reader detects
};

/// Written so that GCC vectorises it: no branches, sums of one byte, and + where | would become a scalar bit test.
TROMMEL_FUNCTION Survey survey_of(String piece, char delimiter) {
  static_assert(Piece::string_bytes <= 255);
  std::uint8_t quotes = 0;
  std::uint8_t all_bits = 0;
  std::uint8_t separators = 0;
  for (const char* at = piece.begin; at < piece.end; ++at) {
    const auto is = [byte = *at](char wanted) { return static_cast<std::uint8_t>(byte == wanted); };
    quotes += is('"');
    all_bits |= *at;
    separators |= is(delimiter) + is('\n') + is('\r') + is('\t') + is(' ') + is(',') + is(';') + is('|');
  }
  return {quotes, all_bits < 0x80, separators != 0};
}

/// Whether bare `text` would be taken for a null, or at the top of a file for a comment or a byte order mark.
TROMMEL_FUNCTION bool starts_badly(String text) {
  const char* at = text.begin;
  if (at == text.end || *at == '#' || *at == '%') return true;
  return text.end - at >= 3 && at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF';
}

/// Whether every character that has a byte in `part` of `whole` is well formed.
TROMMEL_FUNCTION bool is_utf8_within(String whole, String part) {
  const char* at = part.begin;
  for (int back = 0; back < 3 && at > whole.begin && is_continuation(*at); ++back) --at;
  while (at < part.end) {
    const int length = utf8_length(at, whole.end);
    if (length == 0) return false;
    at += length;
  }
  return true;
}

/// Returns false, having spelled nothing, if the piece is not UTF-8.
template <class Sink>
TROMMEL_FUNCTION bool string(Sink& out, String whole, Piece piece, char delimiter) {
  const String part = whole[piece];
  const Survey survey = survey_of(part, delimiter);
  if (!survey.is_ascii && !is_utf8_within(whole, part)) return false;
  const bool is_quoted = piece.count > 1 || survey.quotes > 0 || survey.has_separator || starts_badly(part);
  if (is_quoted && piece.position == 0) out.put('"');
  out.put_doubling_quotes(part.begin, part.size(), survey.quotes);
  if (is_quoted && piece.is_last()) out.put('"');
  return true;
}

}  // namespace trommel::spell
