// Where a text's records start, and which of them are rows.
#pragma once

#include "common/csv_cell.hpp"
#include "common/csv_marks.hpp"

namespace trommel::csv {

/// What listing the records finds out. It starts as zeros.
struct Listing {
  std::uint32_t is_ragged;  // some record has another number of fields than expected
  std::uint32_t end;        // of the last record; a supposed line end puts it past the text
  std::uint32_t lines;      // before that, unless the file ends there
};

struct RecordLister {
  Marks marks;
  std::uint32_t columns;
  std::uint32_t records;
  std::uint32_t* starts;  // of each record, and one more
  Listing* listing;

  /// Lists what follows each record end of a block, given the fields and records that end before the block.
  template <class Atomics>
  TROMMEL_HOT_FUNCTION void list_block(std::uint32_t block, std::uint64_t field_ends, std::uint64_t record_ends,
                                       std::uint32_t fields, std::uint32_t record) const {
    bool is_ragged = false;
    std::uint32_t start = 0;
    for (; record_ends != 0; record_ends &= record_ends - 1) {
      start = block * block_bytes + trailing_zeros(record_ends) + 1;
      starts[++record] = start;
      is_ragged |=
          fields + count_ones(field_ends & (record_ends ^ (record_ends - 1))) != std::uint64_t{record} * columns;
    }
    if (is_ragged && Atomics::load(&listing->is_ragged) == 0) Atomics::store(&listing->is_ragged, 1U);
    if (start != 0 && record == records) finish(start);
  }

  template <class Atomics>
  TROMMEL_HOT_FUNCTION void list_strip(std::uint32_t strip) const {
    Counts before = marks.counts[strip];
    for (std::uint32_t block = strip * strip_blocks; block < (strip + 1) * strip_blocks; ++block) {
      const std::uint64_t field_ends = marks.field_end_words[block];
      const std::uint64_t record_ends = marks.record_end_words[block];
      list_block<Atomics>(block, field_ends, record_ends, before.fields, before.records);
      before.fields += count_ones(field_ends);
      before.records += count_ones(record_ends);
    }
  }

 private:
  TROMMEL_FUNCTION void finish(std::uint32_t end) const {
    starts[0] = marks.text.begin;
    listing->end = end;
    if (!marks.text.is_last || end < marks.text.end) listing->lines = marks.lines_before(end);
  }
};

/// Walks a record's fields.
struct RowCursor {
  static constexpr std::uint32_t nowhere = ~0U;  // in an empty line, all of whose fields are empty

  std::uint32_t at;  // the next field's start

  /// The next field, after passing over `skipped`.
  TROMMEL_HOT_FUNCTION Span next(const Marks& marks, std::uint32_t skipped) {
    const auto near = (at >> 31 | skipped) == 0 ? load_bits(marks.field_end_words, at) : 0;
    Span field{at, at};
    if (__builtin_expect(near != 0, 1)) {
      field.end += trailing_zeros(near);
    } else {
      if (at == nowhere) return {0, 0};
      if (skipped > 0) field.begin = marks.field_ends().find(at, skipped - 1) + 1;
      field.end = marks.field_ends().find(field.begin, 0);
    }
    at = field.end + 1;
    return field;
  }
};

enum class Reason : std::uint8_t { bad_quoting, invalid_utf8, field_count, bad_value, too_long };  // as BadReason

/// What a record is. Of two faults in one record, the lower code is further left.
struct Verdict {
  static constexpr std::uint32_t row = ~0U;
  static constexpr std::uint32_t empty_line = row - 1;
  static constexpr std::uint32_t comment = row - 2;

  std::uint32_t code;

  TROMMEL_FUNCTION static Verdict bad(std::uint32_t column, Reason reason) {
    return {min_of(column, 1U << 28) << 3 | static_cast<std::uint32_t>(reason)};
  }

  [[nodiscard]] TROMMEL_FUNCTION bool is_bad() const { return code < comment; }
  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t column() const { return code >> 3; }
  [[nodiscard]] TROMMEL_FUNCTION Reason reason() const { return static_cast<Reason>(code & 7); }
};

/// Judges the record from `begin` to `end` by all but its values and their number. Leaves the position of a fault in
/// `at`.
TROMMEL_FUNCTION Verdict judge_syntax(const Marks& marks, std::uint32_t begin, std::uint32_t end, std::uint32_t& at) {
  const auto has_odd_blocks = [&](std::uint32_t first, std::uint32_t last) {
    return marks.counts[first / strip_blocks].odd_blocks != marks.counts[last / strip_blocks + 1].odd_blocks;
  };
  const std::uint32_t last_block = (end - 1) / block_bytes;
  if (!has_odd_blocks(begin / block_bytes, last_block)) return {Verdict::row};

  for (std::uint32_t block = begin / block_bytes; block <= last_block; ++block) {
    if (!has_odd_blocks(block, block)) {
      block |= strip_blocks - 1;
      continue;
    }
    const Index first = Index{block} * block_bytes;
    const std::uint64_t within = low_bits(end - first) & ~low_bits(begin - first);
    const Oddities odd = marks.oddities[block];
    if ((odd.ignorable & within) != 0) {
      return {marks.text[begin] == marks.dialect.comment ? Verdict::comment : Verdict::empty_line};
    }
    if (const std::uint64_t fault = lowest_bit((odd.misquoted | odd.miscoded) & within); fault != 0) {
      at = static_cast<std::uint32_t>(first + trailing_zeros(fault));
      return Verdict::bad(marks.field_ends().count(begin, at),
                          (odd.miscoded & fault) != 0 ? Reason::invalid_utf8 : Reason::bad_quoting);
    }
  }
  return {Verdict::row};
}

/// The same, and by its number of fields unless `columns` is zero.
TROMMEL_FUNCTION Verdict judge(const Marks& marks, std::uint32_t begin, std::uint32_t end, std::uint32_t columns) {
  std::uint32_t fault = 0;
  const Verdict verdict = judge_syntax(marks, begin, end, fault);
  if (verdict.code != Verdict::row || columns == 0) return verdict;
  const std::uint32_t fields = marks.field_ends().count(begin, end);
  return fields == columns ? verdict : Verdict::bad(min_of(fields, columns), Reason::field_count);
}

}  // namespace trommel::csv
