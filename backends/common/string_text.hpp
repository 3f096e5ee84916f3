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
  int quotes = 0;
  bool is_ascii = true;
  bool has_separator = false;  // of records, or of fields: this delimiter, or any that a reader detects

  TROMMEL_FUNCTION Survey(String text, char delimiter) {
    constexpr std::uint64_t low_separators =
        1ULL << '\t' | 1ULL << '\n' | 1ULL << '\r' | 1ULL << ' ' | 1ULL << ',' | 1ULL << ';';
    // Without branches, which ordinary text would make hard to predict.
    for (const char* at = text.begin; at < text.end; ++at) {
      const auto byte = static_cast<unsigned char>(*at);
      quotes += int{byte == '"'};
      is_ascii &= byte < 0x80;
      has_separator |= (std::uint64_t{byte < 64} & low_separators >> byte % 64) != 0;
      has_separator |= byte == '|';
      has_separator |= *at == delimiter;
    }
  }
};

/// Whether bare `text` would be taken for a null, or at the top of a file for a comment or a byte order mark.
TROMMEL_FUNCTION bool starts_badly(String text) {
  const char* at = text.begin;
  if (at == text.end || *at == '#' || *at == '%') return true;
  return text.end - at >= 3 && at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF';
}

/// Whether every character that has a byte in `part` of `whole` is well formed.
TROMMEL_FUNCTION bool is_utf8_within(String whole, String part) {
  const char* at = part.begin;
  for (int back = 0; back < 3 && at > whole.begin && (*at & 0xc0) == 0x80; ++back) --at;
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
  const Survey survey(part, delimiter);
  if (!survey.is_ascii && !is_utf8_within(whole, part)) return false;
  const bool is_quoted = piece.count > 1 || survey.quotes > 0 || survey.has_separator || starts_badly(part);
  if (is_quoted && piece.position == 0) out.put('"');
  out.put_doubling_quotes(part.begin, part.size(), survey.quotes);
  if (is_quoted && piece.is_last()) out.put('"');
  return true;
}

}  // namespace trommel::spell
