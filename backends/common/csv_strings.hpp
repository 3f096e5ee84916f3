// Copies the text of string cells, once conversion has said where each is and a scan where each group goes.
#pragma once

#include "common/csv_batch.hpp"

namespace trommel::csv {

/// The cells of one group in one string column.
struct StringGroup {
  std::uint64_t* ends;  // each row's place in the text, to be replaced by its end in the column
  std::uint32_t rows;
  char* characters;
  std::uint64_t begin;  // in the column
  std::uint64_t end;

  TROMMEL_FUNCTION static Index items(const Batch& batch) { return Index{batch.groups()} * batch.strings; }

  /// Neighbouring items read the same text.
  TROMMEL_HOT_FUNCTION StringGroup(const Batch& batch, std::uint32_t item) {
    const std::uint32_t group = item / batch.strings;
    const Sink& sink = batch.sinks[batch.string_columns[item % batch.strings]];
    std::uint64_t* offsets = reinterpret_cast<std::uint64_t*>(sink.values) + batch.first_row;
    const std::uint32_t* starts = batch.characters_of(sink.string_number);
    if (batch.first_row == 0 && group == 0) offsets[0] = 0;
    ends = offsets + 1 + Index{group} * group_rows;
    rows = min_of(group_rows, batch.rows - group * group_rows);
    characters = sink.characters;
    begin = (batch.first_row == 0 ? 0 : offsets[0]) + (starts[group] - starts[0]);
    end = begin + (starts[group + 1] - starts[group]);
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Span cell(std::uint32_t row) const {
    return {static_cast<std::uint32_t>(ends[row]), static_cast<std::uint32_t>(ends[row] >> 32)};
  }
};

/// Leaves a long cell to the slots of its pieces.
TROMMEL_FUNCTION void defer_long_text(const Batch& batch, Span cell, char* to) {
  const std::uint32_t first = cell.begin / LongText::piece_bytes;
  for (std::uint32_t piece = first; piece <= (cell.end - 1) / LongText::piece_bytes; ++piece) {
    batch.long_texts[2 * piece + (piece == first ? 1 : 0)] = {cell, to};
  }
}

/// The share of a slot that is in use.
TROMMEL_FUNCTION LongText piece_of_long_text(const Batch& batch, std::uint32_t slot) {
  const LongText whole = batch.long_texts[slot];
  const std::uint32_t first = slot / 2 * LongText::piece_bytes;
  const Span piece{max_of(whole.cell.begin, first), min_of(whole.cell.end, first + LongText::piece_bytes)};
  return {piece, whole.to + batch.length_of({whole.cell.begin, piece.begin})};
}

/// Copies on one thread, `Step` bytes at a time. What that writes too much, the next cell overwrites.
template <std::uint32_t Step>
class SerialCopier {
 public:
  TROMMEL_HOT_FUNCTION static void copy_group(const Batch& batch, std::uint32_t item) {
    const StringGroup group(batch, item);
    const SerialCopier copier(batch, group.characters + group.end);
    char* to = group.characters + group.begin;
    for (std::uint32_t row = 0; row < group.rows; ++row) {
      const Span cell = group.cell(row);
      if (cell.size() < LongText::piece_bytes) {
        to = copier.copy(cell, to);
      } else {
        defer_long_text(batch, cell, to);
        to += batch.length_of(cell);
      }
      group.ends[row] = to - group.characters;
    }
  }

  TROMMEL_HOT_FUNCTION static void copy_long_text(const Batch& batch, std::uint32_t slot) {
    if (batch.long_texts[slot].to == nullptr) return;
    const LongText piece = piece_of_long_text(batch, slot);
    static_cast<void>(SerialCopier(batch, piece.to + batch.length_of(piece.cell)).copy(piece.cell, piece.to));
  }

 private:
  TROMMEL_HOT_FUNCTION SerialCopier(const Batch& batch, const char* limit)
      : text_(batch.marks.text.data),
        text_end_(batch.marks.text.end),
        dropped_(batch.has_dropped_bytes ? batch.marks.dropped_words : nullptr),
        limit_(limit) {}

  [[nodiscard]] TROMMEL_HOT_FUNCTION char* copy(Span cell, char* to) const {
    for (std::uint32_t at = cell.begin; at < cell.end;) {
      const std::uint32_t kept =
          dropped_ == nullptr ? Step : trailing_zeros(load_bits(dropped_, at) | std::uint64_t{1} << Step);
      const std::uint32_t run = min_of(kept, cell.end - at);
      if (Step > 1 && limit_ - to >= Step && at + Step <= text_end_) {
        memcpy(to, text_ + at, Step);
      } else if (run > 0) {
        memcpy(to, text_ + at, Step == 1 ? 1 : run);
      }
      to += run;
      at += kept + (kept < Step ? 1 : 0);
    }
    return to;
  }

  const char* text_;
  std::uint32_t text_end_;
  const std::uint64_t* dropped_;
  const char* limit_;  // of this thread's characters
};

}  // namespace trommel::csv
