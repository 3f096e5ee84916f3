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

  TROMMEL_FUNCTION static Index items(const Batch& batch) { return Index{batch.groups()} * batch.strings; }

  /// Neighbouring items read the same text.
  TROMMEL_HOT_FUNCTION StringGroup(const Batch& batch, std::uint32_t item)
      : StringGroup(batch, item / batch.strings, item % batch.strings) {}

  TROMMEL_HOT_FUNCTION StringGroup(const Batch& batch, std::uint32_t group, std::uint32_t string_number) {
    const Sink& sink = batch.sinks[batch.string_columns[string_number]];
    std::uint64_t* offsets = reinterpret_cast<std::uint64_t*>(sink.values) + batch.first_row;
    const std::uint32_t* starts = batch.characters_of(string_number);
    if (batch.first_row == 0 && group == 0) offsets[0] = 0;
    ends = offsets + 1 + Index{group} * group_rows;
    rows = min_of(group_rows, batch.rows - group * group_rows);
    characters = sink.characters;
    begin = (batch.first_row == 0 ? 0 : offsets[0]) + (starts[group] - starts[0]);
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

/// Collects runs of text by whole vectors; what that copies too much, the next run overwrites. For host threads.
class VectorWriter {
 public:
  static constexpr std::uint32_t longest_run = 32;

  TROMMEL_HOT_FUNCTION explicit VectorWriter(char* to) : to_(to) {}

  TROMMEL_HOT_FUNCTION void append(const Text& text, std::uint32_t at, std::uint32_t size) {
    if (__builtin_expect(at + longest_run <= text.end, 1)) {
      memcpy(buffer_ + filled_, text.data + at, longest_run);
    } else {
      memcpy(buffer_ + filled_, text.data + at, size);
    }
#ifndef __CUDA_ARCH__
    __builtin_prefetch(to_ + filled_ + capacity / 2, 1);  // so that a flush does not wait for memory
#endif
    filled_ += size;
    if (filled_ > capacity) flush(0);
  }

  /// Writes all that it holds, and leaves a gap after it.
  TROMMEL_HOT_FUNCTION void flush(std::uint32_t gap) {
    memcpy(to_, buffer_, filled_);
    to_ += filled_ + gap;
    filled_ = 0;
  }

 private:
  static constexpr std::uint32_t capacity = 2048;

  char* to_;
  std::uint32_t filled_ = 0;
  char buffer_[capacity + longest_run];
};

/// The same by aligned words, in a register. For GPU threads.
class WordWriter {
 public:
  static constexpr std::uint32_t longest_run = 8;

  TROMMEL_HOT_FUNCTION explicit WordWriter(char* to) { start(to); }

  TROMMEL_HOT_FUNCTION void append(const Text& text, std::uint32_t at, std::uint32_t size) {
    std::uint64_t run = 0;
    if (at >= text.begin + 4 && at + 12 <= text.end) {
      run = load_word(text.data, at) & low_bits(8 * Index{size});
    } else {
      for (std::uint32_t i = 0; i < size; ++i) {
        run |= std::uint64_t{static_cast<unsigned char>(text.data[at + i])} << 8 * i;
      }
    }
    word_ |= run << 8 * filled_;
    if (filled_ + size >= 8) {
      store(8);
      word_ = run >> 4 * (8 - filled_) >> 4 * (8 - filled_);
      to_ += 8;
      foreign_ = 0;
    }
    filled_ = (filled_ + size) % 8;
  }

  TROMMEL_HOT_FUNCTION void flush(std::uint32_t gap) {
    store(filled_);
    start(to_ + filled_ + gap);
  }

 private:
  TROMMEL_HOT_FUNCTION void start(char* to) {
    foreign_ = filled_ = reinterpret_cast<std::uintptr_t>(to) % 8;
    to_ = to - foreign_;
    word_ = 0;
  }

  TROMMEL_HOT_FUNCTION void store(std::uint32_t end) const {
    if (end - foreign_ == 8) {
      *reinterpret_cast<std::uint64_t*>(to_) = word_;
    } else {
      for (std::uint32_t i = foreign_; i < end; ++i) to_[i] = static_cast<char>(word_ >> 8 * i);
    }
  }

  char* to_;
  std::uint64_t word_;
  std::uint32_t foreign_;  // bytes of the first word that another thread writes
  std::uint32_t filled_;
};

/// Copies on one thread.
template <class Writer>
class SerialCopier {
 public:
  TROMMEL_HOT_FUNCTION static void copy_group(const Batch& batch, std::uint32_t item) {
    const StringGroup group(batch, item);
    const SerialCopier copier(batch);
    Writer writer(group.characters + group.begin);
    std::uint64_t end = group.begin;
    for (std::uint32_t row = 0; row < group.rows; ++row) {
      const Span cell = group.cell(row);
      if (cell.size() < LongText::piece_bytes) {
        end += copier.copy(cell, writer);
      } else {
        defer_long_text(batch, cell, group.characters + end);
        writer.flush(batch.length_of(cell));
        end += batch.length_of(cell);
      }
      group.ends[row] = end;
    }
    writer.flush(0);
  }

  TROMMEL_HOT_FUNCTION static void copy_long_text(const Batch& batch, std::uint32_t slot) {
    if (batch.long_texts[slot].to == nullptr) return;
    const LongText piece = piece_of_long_text(batch, slot);
    Writer writer(piece.to);
    SerialCopier(batch).copy(piece.cell, writer);
    writer.flush(0);
  }

 private:
  TROMMEL_HOT_FUNCTION explicit SerialCopier(const Batch& batch)
      : text_(batch.marks.text), dropped_(batch.has_dropped_bytes ? batch.marks.dropped_words : nullptr) {}

  /// Returns the length.
  TROMMEL_HOT_FUNCTION std::uint32_t copy(Span cell, Writer& writer) const {
    constexpr std::uint32_t most = Writer::longest_run;
    std::uint32_t length = 0;
    for (std::uint32_t at = cell.begin; at < cell.end;) {
      std::uint32_t run = min_of(most, cell.end - at);
      std::uint32_t passed = run;
      // A branch, which lets the next run start before this one's bits are known.
      if (const std::uint64_t dropped = dropped_ == nullptr ? 0 : load_bits(dropped_, at) & low_bits(most);
          dropped != 0) {
        run = min_of<std::uint32_t>(run, trailing_zeros(dropped));
        passed = run + 1;
      }
      writer.append(text_, at, run);
      length += run;
      at += passed;
    }
    return length;
  }

  Text text_;
  const std::uint64_t* dropped_;
};

}  // namespace trommel::csv
