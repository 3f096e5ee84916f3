// From a field's bytes to its text.
#pragma once

#include "common/csv_blocks.hpp"
#include "common/words.hpp"

namespace trommel::csv {

struct Span {
  std::uint32_t begin;
  std::uint32_t end;

  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t size() const { return end - begin; }
};

/// A text, or a copy of it from position `origin` on, which is a multiple of 4.
struct Excerpt {
  using Word = std::uint64_t;

  const char* bytes;
  std::uint32_t origin = 0;

  TROMMEL_HOT_FUNCTION char operator[](std::uint32_t position) const { return bytes[position - origin]; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t byte(std::uint32_t position) const {
    return static_cast<unsigned char>((*this)[position]);
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t word(std::uint32_t position) const {
    return load_word(bytes, position - origin);
  }

  /// In quotes or padding.
  TROMMEL_HOT_FUNCTION static constexpr bool may_wrap_strings() { return true; }
};

TROMMEL_HOT_FUNCTION Span trim(Excerpt text, Span span) {
  while (span.begin < span.end && is_blank(text[span.begin])) ++span.begin;
  while (span.begin < span.end && is_blank(text[span.end - 1])) --span.end;
  return span;
}

/// A field without its outer quotes. The inner ones are still doubled, and its escapes are still there.
struct Cell : Span {
  bool quoted;

  [[nodiscard]] TROMMEL_FUNCTION bool is_bare_empty() const { return !quoted && begin == end; }
};

TROMMEL_HOT_FUNCTION Cell open_cell(Excerpt text, Span field, const Dialect& dialect, bool starts_record) {
  std::uint32_t first = field.begin;
  while (first < field.end && is_blank(text[first])) ++first;
  if (first < field.end && text[first] == dialect.quote) {
    std::uint32_t last = field.end - 1;
    while (is_blank(text[last])) --last;
    // Only in a bad record is that not the closing quote.
    return {{first + 1, last > first && text[last] == dialect.quote ? last : last + 1}, true};
  }
  if (dialect.whitespace) return {{first, field.end}, false};
  const bool has_padding = dialect.padded && !starts_record && first > field.begin && text[field.begin] == ' ';
  return {{field.begin + (has_padding ? 1 : 0), field.end}, false};
}

/// Calls `use` with each byte of a cell's text. This needs no marks, and is slower than copying by them.
template <class Use>
TROMMEL_FUNCTION void for_each_byte(Excerpt text, const Cell& cell, const Dialect& dialect, Use use) {
  for (std::uint32_t at = cell.begin; at < cell.end; ++at) {
    const bool is_dropped =
        at + 1 < cell.end &&
        (text[at] == dialect.escape ? dialect.is_escapable(text[at + 1]) : cell.quoted && text[at] == dialect.quote);
    use(text[is_dropped ? ++at : at]);
  }
}

TROMMEL_FUNCTION std::uint32_t count_characters(Excerpt text, const Cell& cell, const Dialect& dialect) {
  std::uint32_t count = 0;
  for_each_byte(text, cell, dialect, [&](char byte) { count += is_continuation(byte) ? 0 : 1; });
  return count;
}

}  // namespace trommel::csv
