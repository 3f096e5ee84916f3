// What is done for one cell at a time: values in any spelling, and strings of a fixed width.
#pragma once

#include "common/csv_batch.hpp"

namespace trommel::csv {

/// What some cells of one column and group add up to.
struct Tally {
  Kinds kinds;
  std::uint32_t characters;

  TROMMEL_FUNCTION Tally operator+(Tally other) const { return {kinds | other.kinds, characters + other.characters}; }
};

template <class Atomics>
TROMMEL_FUNCTION void report_misfit(const Batch& batch, std::uint32_t column, std::uint32_t row, Reason reason) {
  const std::uint32_t record = batch.record_of(row);
  batch.findings[column].misfit.report<Atomics>(record);
  if (batch.verdicts != nullptr) {
    Atomics::min(batch.verdicts + record, Verdict::bad(batch.sinks[column].field, reason).code);
  }
}

template <class Atomics>
TROMMEL_COLD_FUNCTION Value read_carefully(const Batch& batch, std::uint32_t column, std::uint32_t row, Span field) {
  const Sink& sink = batch.sinks[column];
  const char* text = batch.marks.text.data;
  const Scanner core = scan_trimmed(text, open_cell({text}, field, batch.marks.dialect, sink.field == 0));
  const Value value = sink.typing == Typing::declared
                          ? read_declared(core, batch.notation, sink.target)
                          : infer_value(core, batch.notation, sink.target.storage, sink.target.day_first);
  if (has(value.kinds, sink.strange)) {
    if (sink.typing == Typing::open) {
      batch.findings[column].stranger.report<Atomics>(field.begin);
    } else {
      report_misfit<Atomics>(batch, column, row, Reason::bad_value);
    }
  }
  return value;
}

TROMMEL_COLD_FUNCTION bool is_given_null(const Batch& batch, Span cell) {
  return batch.notation.is_given_null(scan_trimmed(batch.marks.text.data, cell));
}

/// A cell of a string column. A null is bare and empty.
TROMMEL_HOT_FUNCTION Cell open_text(const Batch& batch, const Sink& sink, Excerpt text, Span field) {
  const Cell cell = open_cell(text, field, batch.marks.dialect, sink.field == 0);
  const bool is_null = batch.notation.nulls != nullptr && !cell.quoted && is_given_null(batch, {cell.begin, cell.end});
  return {{cell.begin, is_null ? cell.begin : cell.end}, cell.quoted};
}

/// Copies a cell that has no dropped bytes, by words where `to` allows, and fills up with zeros.
TROMMEL_HOT_FUNCTION void copy_and_fill(Excerpt text, Span cell, char* to, std::uint32_t width) {
  std::uint32_t done = 0;
  for (; done < width && reinterpret_cast<std::uintptr_t>(to + done) % 8 != 0; ++done) {
    to[done] = done < cell.size() ? text[cell.begin + done] : '\0';
  }
  for (; done + 8 <= width; done += 8) {
    const std::uint64_t word =
        done < cell.size() ? text.word(cell.begin + done) & low_bits(8 * Index{cell.size() - done}) : 0;
    *reinterpret_cast<std::uint64_t*>(to + done) = word;
  }
  for (; done < width; ++done) to[done] = done < cell.size() ? text[cell.begin + done] : '\0';
}

template <class Atomics>
TROMMEL_HOT_FUNCTION Kinds store_fixed_string(const Batch& batch, std::uint32_t column, std::uint32_t row, Excerpt text,
                                              Span field) {
  const Sink sink = batch.sinks[column];
  const Dialect& dialect = batch.marks.dialect;
  const Cell cell = open_text(batch, sink, text, field);
  const std::uint32_t length = batch.length_of(cell);
  if (length > sink.limit &&
      (length > sink.width || !sink.counts_characters || count_characters(text, cell, dialect) > sink.limit)) {
    report_misfit<Atomics>(batch, column, row, Reason::too_long);
    return 0;
  }
  char* to = sink.values + (batch.first_row + row) * sink.width;
  if (length == cell.size() && cell.end + 12 <= batch.marks.text.end) {
    copy_and_fill(text, cell, to, sink.width);
  } else {
    for_each_byte(text, cell, dialect, [&](char byte) { *to++ = byte; });
    copy_and_fill(text, {}, to, sink.width - length);
  }
  return cell.is_bare_empty() ? kind::null : 0;
}

}  // namespace trommel::csv
