// Converts whole groups of rows with a lane for each, as a warp does. Cells that need more go one by one.
// Included once for each instruction set, which Highway tells apart by toggling a macro.
#if defined(TROMMEL_SIMD_VECTOR_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMMEL_SIMD_VECTOR_ROWS
#undef TROMMEL_SIMD_VECTOR_ROWS
#else
#define TROMMEL_SIMD_VECTOR_ROWS
#endif

#include <hwy/highway.h>

#include "common/csv_convert.hpp"
#include "simd/atomics.hpp"
#include "simd/csv_tiles.hpp"
#include "simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {

/// As csv::WholeText, for rows that are all roomy.
struct VectorText {
  using Word = Lanes;

  const char* bytes;
  bool has_wrappers;

  [[nodiscard]] Lanes word(const Lanes& position) const { return load_words(bytes, position); }
  [[nodiscard]] Lanes byte(const Lanes& position) const { return word(position) & 0xff; }
  [[nodiscard]] bool may_wrap_strings() const { return has_wrappers; }
  static Always is_roomy(const Lanes& /*position*/) { return {}; }
  static Lanes or_harmless(const Flags& /*is_wanted*/, const Lanes& position) { return position; }
};

class VectorRows {
 public:
  /// The groups of a tile that suit lanes: they are whole, and have room around them for the short cuts.
  static Tile suitable_part(const csv::Batch& batch, Tile tile, std::uint32_t segment) {
    const csv::Text& text = batch.marks.text;
    const auto text_of = [&](std::uint32_t group) { return Tile{group, group + 1}.text_in(batch); };
    auto [first, end] = tile;
    // A later segment has enough fields before it.
    if (segment == 0 && text_of(first).begin < text.begin + csv::quick_bytes_before) ++first;
    end = std::clamp(batch.rows / csv::group_rows, first, end);
    while (end > first && text_of(end - 1).end + csv::quick_bytes_after > text.end) --end;
    return {first, end};
  }

  VectorRows(const csv::Batch& batch, Tile tile)
      : text_{batch.marks.text.data, may_wrap_strings(batch, tile.text_in(batch))},
        whole_text_(batch.marks.text),
        next_text_(batch, tile, batch.columns),
        field_ends_(batch.marks.field_end_words),
        first_(tile.first_group * csv::group_rows),
        rows_(tile.groups() * csv::group_rows) {
    for (std::uint32_t i = 0; i < rows_; ++i) cursors_[i] = csv::cursor_of<Atomics>(batch, first_ + i).at;
    for (std::uint32_t i = 0; i < rows_; i += lane_count) Lanes(0).store(ends_ahead_ + i);
  }

  template <class Converter>
  void operator()(const Converter& converter) {
    for (std::uint32_t i = 0; i < rows_; i += lane_count) find_fields(converter, i);
    Kinds kinds = 0;
    Lanes lane_kinds = 0;
    std::uint32_t nulls[Tile::most_groups];
    for (std::uint32_t i = 0; i < rows_; i += csv::group_rows) {
      const Outcome outcome = complete(converter, i, attempt(converter, i, lane_kinds));
      if (Converter::has_characters) *converter.characters_of(first_ + i) = outcome.tally.characters;
      kinds |= outcome.tally.kinds;
      nulls[i / csv::group_rows] = outcome.nulls;
      next_text_.prefetch_piece(converter.column(), i / csv::group_rows);
    }
    if (any((lane_kinds & ~converter.sink().known) != 0)) kinds |= union_of(lane_kinds);
    if (has(kinds, ~converter.sink().known)) converter.report(kinds);
    if (has(kinds, kind::null)) store_nulls(converter.sink().validity, converter.row_in_table(first_), nulls);
  }

 private:
  static constexpr std::uint32_t most_rows = Tile::most_groups * csv::group_rows;
  /// Of the bitmap of field ends, a row keeps as much as `trailing_zero_bits` can search.
  static constexpr std::uint32_t window_bytes = 52;
  /// A longer field is crossed by the counts of its strips.
  static constexpr std::uint32_t most_windows = 12;

  /// Of one group.
  struct Outcome {
    csv::Tally tally;
    std::uint32_t nulls;  // a bit for each row
    std::uint32_t done;
  };

  /// One search for a quote spares a look at every string, unless each segment would repeat it.
  static bool may_wrap_strings(const csv::Batch& batch, csv::Span rows) {
    const csv::Dialect& dialect = batch.marks.dialect;
    return batch.strings == 0 || batch.segments() > 1 || dialect.whitespace || dialect.padded ||
           std::memchr(batch.marks.text.data + rows.begin, dialect.quote, rows.size()) != nullptr;
  }

  /// Moves the rows from `i` on, one in each lane, to their next field.
  template <class Converter>
  void find_fields(const Converter& converter, std::uint32_t i) {
    if (converter.sink().skipped != 0) return find_one_by_one(converter, i);
    const Lanes begin = Lanes::load(cursors_ + i);
    Lanes ahead = Lanes::load(ends_ahead_ + i);
    Lanes window = begin;
    for (std::uint32_t windows = 0; any(ahead == 0); ++windows) {
      if (windows == most_windows || any(begin == csv::RowCursor::nowhere)) {
        return find_one_by_one(converter, i);
      }
      ahead = load_bits(field_ends_, window) & low_bits(window_bytes);
      window = select(ahead == 0, window + window_bytes, window);
    }
    const Lanes rest = trailing_zero_bits(ahead);
    begin.store(begins_ + i);
    (window + rest).store(ends_ + i);
    (window + rest + 1).store(cursors_ + i);
    (ahead >> rest >> 1).store(ends_ahead_ + i);
  }

  template <class Converter>
  void find_one_by_one(const Converter& converter, std::uint32_t first) {
    for (std::uint32_t i = first; i < first + lane_count; ++i) {
      csv::RowCursor cursor{static_cast<std::uint32_t>(cursors_[i])};
      const csv::Span harmless{whole_text_.first_roomy, whole_text_.first_roomy};
      const csv::Span field = cursor.at == csv::RowCursor::nowhere ? harmless : converter.next_field(cursor);
      begins_[i] = field.begin;
      ends_[i] = field.end;
      cursors_[i] = cursor.at;
    }
    Lanes(0).store(ends_ahead_ + first);
  }

  /// Attempts the group from row `first` of the tile. Its kinds are added to `kinds`.
  template <class Converter>
  [[nodiscard]] Outcome attempt(const Converter& converter, std::uint32_t first, Lanes& kinds) const {
    Outcome outcome{};
    if constexpr (Converter::storage != csv::Storage::fixed_string) {
      Lanes characters = 0;
      prefetch(converter.sink().values + converter.row_in_table(first_ + first + rows_) * converter.width(),
               std::size_t{csv::group_rows} * converter.width());
      for (std::uint32_t i = 0; i < csv::group_rows; i += lane_count) {
        const auto tried = converter.attempt(text_, Lanes::load(begins_ + first + i), Lanes::load(ends_ + first + i));
        store(converter, first_ + first + i, tried.bits);
        kinds = select(tried.is_done, kinds | tried.kinds, kinds);
        characters = select(tried.is_done, characters + tried.characters, characters);
        outcome.nulls |= (tried.is_done && tried.kinds == kind::null).bits() << i;
        outcome.done |= tried.is_done.bits() << i;
      }
      if (Converter::has_characters) outcome.tally.characters = sum_of(characters);
    }
    return outcome;
  }

  /// Converts the cells that an attempt has left.
  template <class Converter>
  [[nodiscard]] Outcome complete(const Converter& converter, std::uint32_t first, Outcome outcome) const {
    for (std::uint32_t left = ~outcome.done; left != 0; left &= left - 1) {
      const std::uint32_t i = first + trailing_zeros(left);
      const csv::Span field{static_cast<std::uint32_t>(begins_[i]), static_cast<std::uint32_t>(ends_[i])};
      const csv::Tally tally = Converter::storage == csv::Storage::fixed_string
                                   ? converter(whole_text_, first_ + i, field)
                                   : converter.convert_carefully(whole_text_, first_ + i, field);
      outcome.tally = outcome.tally + tally;
      outcome.nulls |= (tally.kinds & kind::null) << (i - first);
    }
    return outcome;
  }

  /// Only the outer words of the bitmap are shared with other tiles. An atomic operation waits for all earlier stores.
  void store_nulls(std::uint32_t* validity, Index first, const std::uint32_t* nulls) const {
    const std::uint32_t groups = rows_ / csv::group_rows;
    std::uint64_t bits = 0;
    for (std::uint32_t word = 0; word <= groups; ++word, bits >>= 32) {
      if (word < groups) bits |= std::uint64_t{nulls[word]} << first % 32;
      const auto valid = static_cast<std::uint32_t>(~bits);
      if (word > 0 && word < groups) {
        validity[first / 32 + word] = valid;
      } else if (~valid != 0) {
        Atomics::bit_and(validity + first / 32 + word, valid);
      }
    }
  }

  template <class Converter>
  static void store(const Converter& converter, std::uint32_t row, const Lanes& bits) {
    if (converter.width() == 8) return bits.store(converter.template slot<std::uint64_t>(row));
    if (converter.width() == 4) return bits.store(converter.template slot<std::uint32_t>(row));
    if (converter.width() == 2) return bits.store(converter.template slot<std::uint16_t>(row));
    bits.store(converter.template slot<std::uint8_t>(row));
  }

  alignas(64) std::uint64_t cursors_[most_rows];
  std::uint64_t ends_ahead_[most_rows];  // of fields, from the cursor on; none if they have yet to be loaded
  std::uint64_t begins_[most_rows];
  std::uint64_t ends_[most_rows];
  VectorText text_;
  csv::WholeText whole_text_;
  NextText next_text_;
  const std::uint64_t* field_ends_;
  std::uint32_t first_;
  std::uint32_t rows_;
};

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
