// From fields to values, nulls and the places of strings. Each row has a cursor that walks the bitmap of field ends, so
// fields are never listed, and those of unwanted columns are only counted.
//
// A cell is first attempted, by code that runs on lanes (see lanes.hpp) and covers the usual cases. What that leaves is
// done one cell at a time.
#pragma once

#include "common/csv_careful.hpp"
#include "common/csv_quick.hpp"

namespace trommel::csv {

template <class Atomics>
TROMMEL_HOT_FUNCTION RowCursor cursor_of(const Batch& batch, std::uint32_t row) {
  const std::uint32_t record = batch.record_of(row);
  const bool is_empty = batch.verdicts != nullptr && Atomics::load(batch.verdicts + record) == Verdict::empty_line;
  return {is_empty ? RowCursor::nowhere : batch.record_starts[record]};
}

/// Converts cells of one column. It holds a copy of the sink, which the stores then cannot alias.
template <Storage Stored, class Atomics>
class CellConverter {
 public:
  static constexpr Storage storage = Stored;
  static constexpr bool has_characters = Stored == Storage::string;

  template <class Word>
  struct Attempt {
    FlagOf<Word> is_done;
    NarrowOf<Word> kinds;
    Word bits;  // to be stored
    NarrowOf<Word> characters;
  };

  TROMMEL_HOT_FUNCTION CellConverter(const Batch& batch, std::uint32_t column)
      : batch_(batch), sink_(batch.sinks[column]), column_(column) {
    if (has_characters && sink_.is_undecided) {
      classifies_ = !is_surely_text(Atomics::load(&batch.findings[column].kinds));
    }
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION const Sink& sink() const { return sink_; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t column() const { return column_; }

  TROMMEL_HOT_FUNCTION Span next_field(RowCursor& cursor) const { return cursor.next(batch_.marks, sink_.skipped); }

  template <class Text, class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Attempt<typename Text::Word> attempt(const Text& text, const Narrow& begin,
                                                                          const Narrow& end) const {
    if constexpr (has_characters) {
      return attempt_string(text, begin, end);
    } else {
      return attempt_value(text, begin, end);
    }
  }

  /// Does all that a cell needs.
  template <class Text>
  TROMMEL_HOT_FUNCTION Tally operator()(const Text& text, std::uint32_t row, Span field) const {
    if constexpr (Stored == Storage::fixed_string) {
      return {store_fixed_string<Atomics>(batch_, column_, row, text, field), 0};
    } else {
      const auto tried = attempt(text, field.begin, field.end);
      if (__builtin_expect(!tried.is_done, 0)) return convert_carefully(text, row, field);
      store(row, tried.bits);
      return {tried.kinds, tried.characters};
    }
  }

  /// The same, once an attempt has failed.
  TROMMEL_HOT_FUNCTION Tally convert_carefully(Excerpt text, std::uint32_t row, Span field) const {
    if constexpr (has_characters) {
      const Cell cell = open_text(batch_, sink_, text, field);
      store(row, stash<std::uint64_t>(cell.begin, cell.end));
      if (cell.is_bare_empty()) return {kind::null, 0};
      const Kinds kinds = classifies_ ? read_carefully<Atomics>(batch_, column_, row, field).kinds & ~kind::null : 0;
      return {kinds | (cell.size() >= LongText::piece_bytes ? kind::long_text : 0), batch_.length_of(cell)};
    } else {
      const Value value = read_carefully<Atomics>(batch_, column_, row, field);
      store(row, value.bits);
      return {value.kinds, 0};
    }
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Index row_in_table(std::uint32_t row) const { return batch_.first_row + row; }

  /// Where a row's bits go. For a string, that is the offset of its end.
  template <class Word>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Word* slot(std::uint32_t row) const {
    return reinterpret_cast<Word*>(sink_.values) + row_in_table(row) + (has_characters ? 1 : 0);
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t width() const {
    if (Stored == Storage::integer || Stored == Storage::boolean) return sink_.width;
    return Stored == Storage::float32 || Stored == Storage::date ? 4 : 8;
  }

  /// Whether cells of these kinds have anything to commit.
  [[nodiscard]] TROMMEL_HOT_FUNCTION bool has_news(Kinds kinds) const {
    return has_characters || has(kinds, ~sink_.known);
  }

  /// Where the characters of a row's group are counted.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t* characters_of(std::uint32_t row) const {
    return batch_.characters_of(sink_.string_number) + row / group_rows;
  }

  TROMMEL_HOT_FUNCTION void report(Kinds kinds) const {
    Kinds* all = &batch_.findings[column_].kinds;
    if (has(kinds, ~Atomics::load(all))) Atomics::bit_or(all, kinds);
  }

  /// Records what the cells from `row` on, all in one group, added up to. `nulls` has a bit for each.
  TROMMEL_HOT_FUNCTION void commit(std::uint32_t row, Tally tally, std::uint32_t nulls) const {
    if (has_characters) Atomics::add(characters_of(row), tally.characters);
    if (!has(tally.kinds, ~sink_.known)) return;
    report(tally.kinds);
    const Index first = row_in_table(row);
    const std::uint64_t bits = std::uint64_t{nulls} << first % 32;
    for (int half = 0; half < 2; ++half) {
      const auto share = static_cast<std::uint32_t>(bits >> 32 * half);
      if (share != 0) Atomics::bit_and(sink_.validity + first / 32 + half, ~share);
    }
  }

 private:
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t quote() const {
    return static_cast<unsigned char>(batch_.marks.dialect.quote);
  }

  /// In quotes or blanks, by its first byte.
  template <class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto may_be_wrapped(const Narrow& first) const {
    return first == quote() || first < ' ' + 1U;
  }

  template <class Text, class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto attempt_value(const Text& text, Narrow begin, Narrow end) const {
    using Word = typename Text::Word;
    const auto is_null = begin == end;
    Attempt<Word> nothing{is_null, kind::null, 0, 0};
    auto suits = !is_null && text.is_roomy(begin);
    if (!any(suits)) return nothing;
    Word head = text.word(text.or_harmless(suits, begin));
    // A pass takes off up to eight spaces, or the quotes. Blanks after those leave one, which no short cut takes.
    for (auto is_wrapped = suits && may_be_wrapped(Narrow(head) & 0xff); any(is_wrapped);) {
      const auto is_quoted = is_wrapped && (Narrow(head) & 0xff) == quote();
      const Narrow taken = select(is_quoted, 1U, select(is_wrapped, trailing_zero_bytes(head ^ ' ' * each_byte), 0U));
      begin = begin + taken;
      end = end - one_if(is_quoted);
      suits = suits && begin < end && text.is_roomy(begin);
      head = text.word(text.or_harmless(suits, begin));
      is_wrapped = suits && !is_quoted && taken != 0U && may_be_wrapped(Narrow(head) & 0xff);
    }
    suits = suits && (Narrow(batch_.quick_sizes) >> at_most(end - begin, 31U) & 1) != 0U;
    if (!any(suits)) return nothing;

    begin = text.or_harmless(suits, begin);
    const QuickCell<Text> cell(text, begin, select(suits, end, begin + 1), select(suits, head, Word('1')));
    auto value = cell.template read<Stored>(sink_.target, batch_.notation);
    if constexpr (is_vector<Word>) {
      if (any(suits && value.kinds == 0U)) {
        value = cell.template read_again<Stored>(value, sink_.target, batch_.notation);
      }
    }
    const auto is_read = suits && value.kinds != 0U && (value.kinds & sink_.strange) == 0U;
    return Attempt<Word>{is_read || is_null, select(is_null, kind::null, value.kinds),
                         select(is_null, Word(0), value.bits), 0};
  }

  /// Whether a field is seen at a glance to have no dropped bytes.
  template <class Word, class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto is_short_and_whole(const Narrow& begin, const Narrow& size) const {
    const Word dropped = load_bits(batch_.marks.dropped_words, begin);
    return size < 33U && (dropped & ~(Word(~std::uint64_t{0}) << at_most(size, 32U))) == 0U;
  }

  /// Until a string is copied, the offset that will be its end holds where it is.
  template <class Word, class Narrow>
  TROMMEL_HOT_FUNCTION static Word stash(const Narrow& begin, const Narrow& end) {
    return Word(end) << 32 | begin;
  }

  template <class Text, class Narrow>
  [[nodiscard]] TROMMEL_HOT_FUNCTION auto attempt_string(const Text& text, Narrow begin, Narrow end) const {
    using Word = typename Text::Word;
    const auto is_null = begin == end;
    auto suits = !is_null && text.is_roomy(begin) && end - begin < LongText::piece_bytes;
    if (batch_.has_dropped_bytes && any(suits)) {
      suits = suits && is_short_and_whole<Word>(text.or_harmless(suits, begin), end - begin);
    }
    if (classifies_ || batch_.notation.nulls != nullptr || !any(suits)) return Attempt<Word>{is_null, kind::null, 0, 0};
    if (text.may_wrap_strings()) {
      const Narrow first = text.byte(text.or_harmless(suits, begin));
      if (any(suits && may_be_wrapped(first))) {
        const auto may_be_quoted = suits && first == quote() && text.is_roomy(end - 1);
        const auto is_quoted = may_be_quoted && text.byte(text.or_harmless(may_be_quoted, end - 1)) == quote();
        suits = suits && (is_quoted || !may_be_wrapped(first));
        begin = begin + one_if(is_quoted);
        end = end - one_if(is_quoted);
      }
    }
    return Attempt<Word>{suits || is_null, select(is_null, kind::null, 0U), stash<Word>(begin, end), end - begin};
  }

  TROMMEL_HOT_FUNCTION void store(std::uint32_t row, std::uint64_t bits) const {
    if (__builtin_expect(width() == 8, 1)) {
      *slot<std::uint64_t>(row) = bits;
    } else if (width() == 4) {
      *slot<std::uint32_t>(row) = bits;
    } else if (width() == 2) {
      *slot<std::uint16_t>(row) = bits;
    } else {
      *slot<std::uint8_t>(row) = bits;
    }
  }

  const Batch& batch_;
  Sink sink_;
  std::uint32_t column_;
  bool classifies_ = false;
};

/// Calls `body` with the converter of each column of a segment in turn.
template <class Atomics, class Body>
TROMMEL_HOT_FUNCTION void for_each_column(const Batch& batch, std::uint32_t segment, Body& body) {
  const std::uint32_t end = min_of(batch.columns, (segment + 1) * segment_columns);
  for (std::uint32_t column = segment * segment_columns; column < end; ++column) {
    switch (batch.sinks[column].target.storage) {
      case Storage::integer:
        body(CellConverter<Storage::integer, Atomics>(batch, column));
        break;
      case Storage::float64:
        body(CellConverter<Storage::float64, Atomics>(batch, column));
        break;
      case Storage::float32:
        body(CellConverter<Storage::float32, Atomics>(batch, column));
        break;
      case Storage::boolean:
        body(CellConverter<Storage::boolean, Atomics>(batch, column));
        break;
      case Storage::date:
        body(CellConverter<Storage::date, Atomics>(batch, column));
        break;
      case Storage::timestamp:
        body(CellConverter<Storage::timestamp, Atomics>(batch, column));
        break;
      case Storage::string:
        body(CellConverter<Storage::string, Atomics>(batch, column));
        break;
      case Storage::fixed_string:
        body(CellConverter<Storage::fixed_string, Atomics>(batch, column));
        break;
    }
  }
}

/// Up to `Most` adjacent rows of a group, on one thread.
template <std::uint32_t Most, class Atomics>
class SerialRows {
 public:
  /// Converts one of `items(batch)`.
  TROMMEL_HOT_FUNCTION static void convert(const Batch& batch, Index item) {
    const auto [first, segment] = batch.share_of<Most>(item);
    SerialRows rows(batch, first);
    for_each_column<Atomics>(batch, segment, rows);
  }

  TROMMEL_FUNCTION static Index items(const Batch& batch) { return batch.shares<Most>(); }

  template <class Converter>
  TROMMEL_HOT_FUNCTION void operator()(const Converter& converter) {
    Tally total{};
    std::uint32_t nulls = 0;
    for (std::uint32_t i = 0; i < count_; ++i) {
      const Tally tally = converter(text_, first_ + i, converter.next_field(cursors_[i]));
      total = total + tally;
      nulls |= (tally.kinds & kind::null) << i;
    }
    if (converter.has_news(total.kinds)) converter.commit(first_, total, nulls);
  }

 private:
  TROMMEL_HOT_FUNCTION SerialRows(const Batch& batch, std::uint32_t first)
      : text_(batch.marks.text), first_(first), count_(min_of(Most, batch.rows - first)) {
    for (std::uint32_t i = 0; i < count_; ++i) cursors_[i] = cursor_of<Atomics>(batch, first + i);
  }

  WholeText text_;
  std::uint32_t first_;
  std::uint32_t count_;
  RowCursor cursors_[Most];
};

}  // namespace trommel::csv
