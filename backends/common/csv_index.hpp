// Where a text's fields and records are, and which records are rows.
#pragma once

#include "common/csv_blocks.hpp"
#include "common/csv_cell.hpp"

namespace trommel::csv {

enum class Verdict : std::uint8_t { row, empty_line, wrong_count };

struct FieldIndex {
  Text text;
  Dialect dialect;
  std::uint32_t* field_starts;   // each field's first byte, and then where one more would be
  std::uint32_t* record_starts;  // each record's first field, and then one more

  /// Lists what follows each separator of a block, given the cursor before it. Returns the cursor after it.
  TROMMEL_FUNCTION Cursor list_block(Index block, const Block& masks, Cursor cursor) const {
    if (block == 0) {
      field_starts[0] = text.begin;
      record_starts[0] = 0;
    }
    const Separators found = find_separators(masks, cursor.state());
    auto field = static_cast<std::uint32_t>(cursor.fields());
    auto record = static_cast<std::uint32_t>(cursor.records());
    for (std::uint64_t ends = found.field_ends; ends != 0; ends &= ends - 1) {
      const int bit = trailing_zeros(ends);
      field_starts[++field] = static_cast<std::uint32_t>(block * block_bytes + bit + 1);
      if ((found.record_ends >> bit & 1) != 0) record_starts[++record] = field;
    }
    return cursor.then(Cursor::after(found));
  }

  /// The position of a record's first byte. A supposed line end makes the one after the last lie past the text.
  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t start_of(Index record) const {
    return field_starts[record_starts[record]];
  }

  /// `copy` holds the text from position `copied_from` on.
  [[nodiscard]] TROMMEL_FUNCTION Cell cell(Index record, std::uint32_t column, const char* copy,
                                           std::uint32_t copied_from) const {
    const std::uint32_t* starts = field_starts + record_starts[record] + column;
    return open_cell(copy + (starts[0] - copied_from), copy + (starts[1] - 1 - copied_from), dialect, column == 0);
  }

  [[nodiscard]] TROMMEL_FUNCTION Cell cell(Index record, std::uint32_t column) const {
    return cell(record, column, text.data, 0);
  }

  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t field_count(Index record) const {
    const std::uint32_t listed = record_starts[record + 1] - record_starts[record];
    // In the whitespace dialect, blanks at the end of a line look like one more delimiter.
    return dialect.whitespace && cell(record, listed - 1).is_bare_empty() ? listed - 1 : listed;
  }

  [[nodiscard]] TROMMEL_FUNCTION bool is_empty_line(Index record) const {
    for (std::uint32_t at = start_of(record), end = start_of(record + 1) - 1; at < end; ++at) {
      const char byte = text.data[at];
      if (!is_blank(byte) && byte != dialect.delimiter && byte != '\r') return false;
    }
    return true;
  }

  [[nodiscard]] TROMMEL_FUNCTION Verdict judge(Index record, std::uint32_t columns) const {
    if (is_empty_line(record)) return Verdict::empty_line;
    return field_count(record) == columns ? Verdict::row : Verdict::wrong_count;
  }
};

}  // namespace trommel::csv
