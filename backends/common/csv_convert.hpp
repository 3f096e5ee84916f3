// From indexed records to columns. Each column is stored as its type was guessed, and every cell reports its kinds, so
// that the reader learns whether the guess held.
#pragma once

#include "common/csv_index.hpp"
#include "common/number.hpp"

namespace trommel::csv {

enum class Storage : std::uint8_t { integer, real, string };

/// Where one column's cells go.
struct Sink {
  std::uint64_t* values;  // or a string column's offsets
  std::uint32_t* validity;
  char* characters;
  Kinds known;
  std::uint32_t field;
  std::uint32_t string_number;  // among the string columns
  Storage storage;
};

/// What the kernels learn about one column. Faults are positions in the file.
struct Findings {
  FirstFault bad_record;
  FirstFault first_text;  // the field that ended its hopes of being numeric
  Kinds kinds;
  std::uint32_t new_characters;
};

/// The rows of one chunk.
struct Batch {
  FieldIndex index;
  Index origin;          // the file position of the text's byte 0
  const Index* records;  // of each row; null if every record is one
  Index rows;
  Index first_row;  // in the table
  const Sink* sinks;
  Findings* findings;
  Index columns;
  std::uint32_t* string_lengths;  // of all rows of one string column, then the next; later scanned into offsets
  const PowerOfFive* powers;

  [[nodiscard]] TROMMEL_FUNCTION Index record_of(Index row) const { return records != nullptr ? records[row] : row; }

  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t* strings_of(Index column) const {
    return string_lengths + sinks[column].string_number * rows;
  }

  /// Stores a number, or a string's length, and tells whether the cell is null.
  /// `copy` holds the text from position `copied_from` on.
  template <class Atomics>
  [[nodiscard]] TROMMEL_FUNCTION bool convert(Index row, Index column, const char* copy,
                                              std::uint32_t copied_from) const {
    const Sink& sink = sinks[column];
    const Index record = record_of(row);
    const Cell cell = index.cell(record, sink.field, copy, copied_from);

    Number number{kind::text, 0};
    if ((sink.known & kind::text) == 0) {
      const Cell core = cell.trimmed();
      number = parse_number(core.begin, core.end, sink.storage == Storage::real, powers);
    }
    if (sink.storage == Storage::string || number.kinds == kind::text) {
      const Measured text = measure_text(cell);
      if (text.fault != nullptr) findings[column].bad_record.report<Atomics>(origin + index.start_of(record));
      if (sink.storage == Storage::string) strings_of(column)[row] = text.length;
    }
    if (sink.storage != Storage::string) sink.values[first_row + row] = number.bits;

    const bool is_null = sink.storage == Storage::string ? cell.is_bare_empty() : number.kinds == kind::null;
    const Kinds news = (number.kinds | (is_null ? kind::null : 0)) & ~sink.known;
    if (news != 0) report<Atomics>(findings[column], news, index.record_starts[record] + sink.field);
    return is_null;
  }

 private:
  template <class Atomics>
  TROMMEL_FUNCTION void report(Findings& found, Kinds news, std::uint32_t field) const {
    if ((news & ~Atomics::load(&found.kinds)) != 0) Atomics::bit_or(&found.kinds, news);
    if ((news & kind::text) != 0) found.first_text.report<Atomics>(origin + index.field_starts[field]);
  }
};

}  // namespace trommel::csv
