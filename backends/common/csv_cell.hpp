// From a field's bytes to its text.
#pragma once

#include "common/csv_blocks.hpp"
#include "common/utf8.hpp"

namespace trommel::csv {

TROMMEL_FUNCTION bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

/// A field without its outer quotes. The inner ones are still doubled.
struct Cell {
  const char* begin;
  const char* end;
  bool quoted;

  [[nodiscard]] TROMMEL_FUNCTION bool is_bare_empty() const { return !quoted && begin == end; }

  [[nodiscard]] TROMMEL_FUNCTION Cell trimmed() const {
    const char* first = begin;
    const char* last = end;
    while (first < last && is_blank(*first)) ++first;
    while (first < last && is_blank(last[-1])) --last;
    return {first, last, quoted};
  }
};

TROMMEL_FUNCTION Cell open_cell(const char* begin, const char* end, Dialect dialect, bool starts_record) {
  if (begin < end && end[-1] == '\r') --end;  // outside quotes, only that of a CR LF is left in a field
  if (dialect.padded && !starts_record && begin < end && *begin == ' ') ++begin;
  const Cell core = Cell{begin, end, false}.trimmed();
  if (core.begin == core.end || *core.begin != quote) {
    return {dialect.whitespace ? core.begin : begin, dialect.whitespace ? core.end : end, false};
  }
  // If text follows the closing quote, that quote stays in the cell, where measure_text finds it alone.
  return {core.begin + 1, core.end[-1] == quote ? core.end - 1 : core.end, true};
}

struct Measured {
  std::uint32_t length;  // with doubled quotes halved
  const char* fault;     // a lone quote or a byte that is not UTF-8; null if there is none
};

TROMMEL_FUNCTION Measured measure_text(const Cell& cell) {
  auto length = static_cast<std::uint32_t>(cell.end - cell.begin);
  for (const char* at = cell.begin; at < cell.end;) {
    int step = utf8_length(at, cell.end);
    if (cell.quoted && *at == quote) {
      step = at + 1 < cell.end && at[1] == quote ? 2 : 0;
      --length;
    }
    if (step == 0) return {0, at};
    at += step;
  }
  return {length, nullptr};
}

/// Writes the `length` bytes that measure_text found.
TROMMEL_FUNCTION void copy_text(const Cell& cell, std::uint32_t length, char* to) {
  const char* from = cell.begin;
  for (std::uint32_t i = 0; i < length; ++i) {
    to[i] = *from;
    from += cell.quoted && *from == quote ? 2 : 1;
  }
}

}  // namespace trommel::csv
