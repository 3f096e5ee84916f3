// From fields to values, nulls and the places of strings. Each row has a cursor that walks the bitmap of field ends, so
// fields are never listed, and those of unwanted columns are only counted.
#pragma once

#include "common/csv_batch.hpp"
#include "common/csv_quick.hpp"

namespace trommel::csv {

struct RowCursor {
  static constexpr std::uint32_t nowhere = ~0U;  // in an empty line, all of whose fields are empty

  std::uint32_t at;  // the next field's start

  template <class Atomics>
  TROMMEL_HOT_FUNCTION static RowCursor of(const Batch& batch, std::uint32_t row) {
    const std::uint32_t record = batch.record_of(row);
    const bool is_empty = batch.verdicts != nullptr && Atomics::load(batch.verdicts + record) == Verdict::empty_line;
    return {is_empty ? nowhere : batch.record_starts[record]};
  }

  /// The next field, after passing over `skipped`. `ends` are the words of the marks' field ends.
  TROMMEL_HOT_FUNCTION Span next(const Marks& marks, const std::uint64_t* ends, std::uint32_t skipped) {
    if (at == nowhere) return {0, 0};
    const std::uint32_t begin = skipped == 0 ? at : marks.field_ends().find(at, skipped - 1) + 1;
    const std::uint64_t near = load_bits(ends, begin);
    const std::uint32_t end =
        __builtin_expect(near != 0, 1) ? begin + trailing_zeros(near) : marks.field_ends().find(begin, 0);
    at = end + 1;
    return {begin, end};
  }
};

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

/// Converts cells of one column. It holds copies of what it needs, which the stores then cannot alias.
template <Storage Stored, class Atomics>
class CellConverter {
 public:
  static constexpr Storage storage = Stored;
  static constexpr bool has_characters = Stored == Storage::string;

  TROMMEL_HOT_FUNCTION CellConverter(const Batch& batch, std::uint32_t column, Excerpt text)
      : batch_(batch),
        sink_(batch.sinks[column]),
        text_(text),
        field_ends_(batch.marks.field_end_words),
        notation_(batch.notation),
        values_(sink_.values + batch.first_row * sink_.width),
        column_(column),
        skipped_(sink_.field - (column % segment_columns == 0 ? 0 : batch.sinks[column - 1].field + 1)),
        quick_begin_(batch.marks.text.begin + quick_bytes_before),
        quick_range_(max_of(batch.marks.text.end, quick_begin_ + quick_bytes_after) - quick_bytes_after - quick_begin_),
        quick_sizes_(batch.quick_sizes),
        quote_(static_cast<unsigned char>(batch.marks.dialect.quote)),
        has_given_nulls_(batch.notation.nulls != nullptr) {
    if (Stored == Storage::string && sink_.typing == Typing::open && !is_surely_text(sink_.known)) {
      classifies_ = !is_surely_text(Atomics::load(&batch.findings[column].kinds));
    }
  }

  TROMMEL_HOT_FUNCTION Span next_field(RowCursor& cursor) const {
    return cursor.next(batch_.marks, field_ends_, skipped_);
  }

  TROMMEL_HOT_FUNCTION Tally operator()(std::uint32_t row, Span field) const {
    if constexpr (Stored == Storage::string) {
      return place_string(row, field);
    } else if constexpr (Stored == Storage::fixed_string) {
      return {store_fixed_string(row, field), 0};
    } else {
      const Value value = read(row, field);
      store(row, value.bits);
      return {value.kinds, 0};
    }
  }

  /// Whether cells of these kinds have anything to commit.
  [[nodiscard]] TROMMEL_HOT_FUNCTION bool has_news(Kinds kinds) const {
    return has_characters || has(kinds, ~sink_.known | kind::null);
  }

  /// Records what the cells from `row` on, all in one group, added up to. `nulls` has a bit for each.
  TROMMEL_HOT_FUNCTION void commit(std::uint32_t row, Tally tally, std::uint32_t nulls) const {
    if (has_characters) Atomics::add(batch_.characters_of(sink_.string_number) + row / group_rows, tally.characters);
    Kinds* kinds = &batch_.findings[column_].kinds;
    if (has(tally.kinds, ~sink_.known) && has(tally.kinds, ~Atomics::load(kinds))) Atomics::bit_or(kinds, tally.kinds);
    if (nulls == 0) return;
    const Index first = batch_.first_row + row;
    const std::uint64_t bits = std::uint64_t{nulls} << first % 32;
    for (int half = 0; half < 2; ++half) {
      const auto share = static_cast<std::uint32_t>(bits >> 32 * half);
      if (share != 0) Atomics::bit_and(sink_.validity + first / 32 + half, ~share);
    }
  }

  // The rest serves a back end that takes the usual cells a vector at a time, and only the others one by one.

  [[nodiscard]] TROMMEL_HOT_FUNCTION bool follows_last_field() const { return skipped_ == 0; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t width() const { return sink_.width; }

  /// Then a field that cannot be wrapped is its own text, and says nothing of its column.
  [[nodiscard]] TROMMEL_HOT_FUNCTION bool takes_bare_text() const {
    return !classifies_ && !has_given_nulls_ && !batch_.has_dropped_bytes;
  }

  /// In quotes or blanks, by its first byte.
  template <class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto may_be_wrapped(const Narrow& first) const {
    return first == quote_ || first < ' ' + 1U;
  }

  template <class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto may_read_around(const Narrow& begin) const {
    return begin - quick_begin_ < quick_range_;
  }

  template <class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto suits_short_cuts(const Narrow& begin, const Narrow& end) const {
    return end - begin < 32U && (Narrow(quick_sizes_) >> (end - begin) & 1) != 0U && may_read_around(begin);
  }

  /// Gives no kinds for a value that has to be reported.
  template <class Text, class Narrow, class Word>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto read_quickly(const Text& text, const Narrow& begin, const Narrow& end,
                                                       const Word& head) const {
    auto value = QuickCell<Text>(text, begin, end, head).template read<Stored>(sink_.target, notation_);
    value.kinds = select((value.kinds & sink_.strange) == 0U, value.kinds, 0U);
    return value;
  }

  /// Where a row's value goes. For a string, that is the offset of its end.
  template <class Word>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Word* slot(std::uint32_t row) const {
    return reinterpret_cast<Word*>(values_) + row + (has_characters ? 1 : 0);
  }

 private:
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t first_of(Span field) const {
    return static_cast<unsigned char>(text_[field.begin]);
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Cell open(Span field) const {
    return open_cell(text_, field, batch_.marks.dialect, sink_.field == 0);
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Value read(std::uint32_t row, Span field) const {
    if (field.size() == 0) return {kind::null, 0};
    Span cell = field;
    if (__builtin_expect(may_be_wrapped(first_of(field)), 0)) {
      cell = trim(text_, open(field));
      if (cell.size() == 0) return {kind::null, 0};
    }
    if (__builtin_expect(suits_short_cuts(cell.begin, cell.end), 1)) {
      const auto [kinds, bits] = read_quickly(text_, cell.begin, cell.end, text_.word(cell.begin));
      if (__builtin_expect(kinds != 0, 1)) return {kinds, bits};
    }
    return read_carefully<Atomics>(batch_, column_, row, field);
  }

  TROMMEL_HOT_FUNCTION void store(std::uint32_t row, std::uint64_t bits) const {
    constexpr bool varies = Stored == Storage::integer;
    if (Stored == Storage::float64 || Stored == Storage::timestamp || (varies && sink_.width == 8)) {
      *slot<std::uint64_t>(row) = bits;
    } else if (Stored == Storage::float32 || Stored == Storage::date || (varies && sink_.width == 4)) {
      *slot<std::uint32_t>(row) = bits;
    } else if (varies && sink_.width == 2) {
      *slot<std::uint16_t>(row) = bits;
    } else {
      *slot<std::uint8_t>(row) = bits;
    }
  }

  /// A null is bare and empty.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Cell open_text(Span field) const {
    Cell cell{field, false};
    if (field.size() != 0 && may_be_wrapped(first_of(field))) cell = open(field);
    if (has_given_nulls_ && !cell.quoted && is_given_null(batch_, cell)) cell.end = cell.begin;
    return cell;
  }

  /// Until the text is copied, the offset that will be its end holds where it is.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Tally place_string(std::uint32_t row, Span field) const {
    Span cell{field.begin, field.end};
    bool is_null = false;
    if (field.size() == 0 || may_be_wrapped(first_of(field)) || has_given_nulls_) {
      const Cell opened = open_text(field);
      cell = {opened.begin, opened.end};
      is_null = opened.is_bare_empty();
    }
    *slot<std::uint64_t>(row) = std::uint64_t{cell.end} << 32 | cell.begin;
    if (is_null) return {kind::null, 0};
    const Kinds kinds = classifies_ ? read_carefully<Atomics>(batch_, column_, row, field).kinds & ~kind::null : 0;
    return {kinds | (cell.size() >= LongText::piece_bytes ? kind::long_text : 0), batch_.length_of(cell)};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Kinds store_fixed_string(std::uint32_t row, Span field) const {
    const Cell cell = open_text(field);
    const std::uint32_t length = batch_.length_of(cell);
    if (length > sink_.width ||
        (length > sink_.limit && (!sink_.counts_characters || count_characters(cell) > sink_.limit))) {
      report_misfit<Atomics>(batch_, column_, row, Reason::too_long);
      return 0;
    }
    char* to = values_ + Index{row} * sink_.width;
    std::uint32_t done = 0;
    if (length == cell.size() && cell.end + 12 <= batch_.marks.text.end) {
      const auto byte = [&] { return done < length ? text_[cell.begin + done] : '\0'; };
      for (; done < sink_.width && reinterpret_cast<std::uintptr_t>(to + done) % 8 != 0; ++done) to[done] = byte();
      for (; done + 8 <= sink_.width; done += 8) {
        *reinterpret_cast<std::uint64_t*>(to + done) =
            done < length ? text_.word(cell.begin + done) & low_bits(8 * Index{length - done}) : 0;
      }
      for (; done < sink_.width; ++done) to[done] = byte();
    } else {
      for_each_byte(text_, cell, batch_.marks.dialect, [&](char byte) { to[done++] = byte; });
      while (done < sink_.width) to[done++] = '\0';
    }
    return cell.is_bare_empty() ? kind::null : 0;
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t count_characters(const Cell& cell) const {
    return csv::count_characters(text_, cell, batch_.marks.dialect);
  }

  const Batch& batch_;
  Sink sink_;
  Excerpt text_;
  const std::uint64_t* field_ends_;
  Notation notation_;
  char* values_;
  std::uint32_t column_;
  std::uint32_t skipped_;
  std::uint32_t quick_begin_;
  std::uint32_t quick_range_;
  std::uint32_t quick_sizes_;
  std::uint32_t quote_;
  bool has_given_nulls_;
  bool classifies_ = false;
};

/// Calls `body` with the converter of each column of a segment in turn.
template <class Atomics, class Body>
TROMMEL_HOT_FUNCTION void for_each_column(const Batch& batch, std::uint32_t segment, Excerpt text, Body& body) {
  const std::uint32_t end = min_of(batch.columns, (segment + 1) * segment_columns);
  for (std::uint32_t column = segment * segment_columns; column < end; ++column) {
    switch (batch.sinks[column].target.storage) {
      case Storage::integer:
        body(CellConverter<Storage::integer, Atomics>(batch, column, text));
        break;
      case Storage::float64:
        body(CellConverter<Storage::float64, Atomics>(batch, column, text));
        break;
      case Storage::float32:
        body(CellConverter<Storage::float32, Atomics>(batch, column, text));
        break;
      case Storage::boolean:
        body(CellConverter<Storage::boolean, Atomics>(batch, column, text));
        break;
      case Storage::date:
        body(CellConverter<Storage::date, Atomics>(batch, column, text));
        break;
      case Storage::timestamp:
        body(CellConverter<Storage::timestamp, Atomics>(batch, column, text));
        break;
      case Storage::string:
        body(CellConverter<Storage::string, Atomics>(batch, column, text));
        break;
      case Storage::fixed_string:
        body(CellConverter<Storage::fixed_string, Atomics>(batch, column, text));
        break;
    }
  }
}

/// Up to `Most` adjacent rows of a group, on one thread.
template <std::uint32_t Most, class Atomics>
class SerialRows {
 public:
  /// Converts item `item` of `items(batch)`.
  TROMMEL_HOT_FUNCTION static void convert(const Batch& batch, Index item) {
    const auto [first, segment] = batch.share_of<Most>(item);
    SerialRows rows(batch, first);
    for_each_column<Atomics>(batch, segment, {batch.marks.text.data}, rows);
  }

  TROMMEL_FUNCTION static Index items(const Batch& batch) { return batch.shares<Most>(); }

  template <class Converter>
  TROMMEL_HOT_FUNCTION void operator()(const Converter& converter) {
    Tally total{};
    std::uint32_t nulls = 0;
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Tally tally = converter(first_ + i, converter.next_field(cursors_[i]));
      total = total + tally;
      nulls |= (tally.kinds & kind::null) << i;
    }
    if (converter.has_news(total.kinds)) converter.commit(first_, total, nulls);
  }

 private:
  TROMMEL_HOT_FUNCTION SerialRows(const Batch& batch, std::uint32_t first)
      : first_(first), count_(min_of(Most, batch.rows - first)) {
    for (std::uint32_t i = 0; i < count_; ++i) cursors_[i] = RowCursor::of<Atomics>(batch, first + i);
  }

  std::uint32_t first_;
  std::uint32_t count_;
  RowCursor cursors_[Most];
};

}  // namespace trommel::csv
