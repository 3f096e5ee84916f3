// Converts a whole group of rows with a lane for each, as a warp does. Cells that need more go one by one.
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
#include "simd/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {

/// As csv::Excerpt.
struct VectorText {
  using Word = Lanes;

  const char* bytes;

  [[nodiscard]] Lanes word(const Lanes& position) const { return load_words(bytes, position); }
};

class VectorRows {
 public:
  static constexpr std::uint32_t rows = csv::group_rows;

  /// Lanes read around a harmless place when they have nothing else to do, so the text must have one.
  static bool suits(const csv::Batch& batch, std::uint32_t first) {
    const csv::Text& text = batch.marks.text;
    return first + rows <= batch.rows && text.end - text.begin > csv::quick_bytes_before + csv::quick_bytes_after;
  }

  VectorRows(const csv::Batch& batch, std::uint32_t first)
      : text_{batch.marks.text.data},
        field_ends_(batch.marks.field_end_words),
        first_(first),
        harmless_(batch.marks.text.begin + csv::quick_bytes_before),
        quote_(static_cast<unsigned char>(batch.marks.dialect.quote)) {
    for (std::uint32_t i = 0; i < rows; ++i) cursors_[i] = csv::RowCursor::of<Atomics>(batch, first + i).at;
  }

  template <class Converter>
  void operator()(const Converter& converter) {
    find_fields(converter);
    Outcome outcome{};
    if constexpr (Converter::has_characters) {
      outcome = place_strings(converter);
    } else if constexpr (Converter::storage != csv::Storage::fixed_string) {
      outcome = read_values(converter);
    }
    for (std::uint32_t left = ~outcome.done; left != 0; left &= left - 1) {
      const int i = trailing_zeros(left);
      const csv::Tally tally =
          converter(first_ + i, {static_cast<std::uint32_t>(begins_[i]), static_cast<std::uint32_t>(ends_[i])});
      outcome.tally = outcome.tally + tally;
      outcome.nulls |= (tally.kinds & kind::null) << i;
    }
    if (converter.has_news(outcome.tally.kinds)) converter.commit(first_, outcome.tally, outcome.nulls);
  }

 private:
  struct Outcome {
    csv::Tally tally;
    std::uint32_t nulls;  // a bit for each row
    std::uint32_t done;
  };

  template <class Converter>
  void find_fields(const Converter& converter) {
    std::uint32_t found = 0;
    for (std::uint32_t i = 0; i < rows && converter.follows_last_field(); i += lane_count) {
      const Lanes begin = Lanes::load(cursors_ + i);
      const Flags is_somewhere = begin != csv::RowCursor::nowhere;
      const Lanes near = load_words(field_ends_, select(is_somewhere, begin >> 3, 0)) >> (begin & 7) & low_bits(52);
      const Lanes end = begin + highest_bit(near & (Lanes(0) - near));
      const Flags is_found = is_somewhere && near != 0;
      begin.store(begins_ + i);
      end.store(ends_ + i);
      select(is_found, end + 1, begin).store(cursors_ + i);
      found |= is_found.bits() << i;
    }
    for (std::uint32_t left = ~found; left != 0; left &= left - 1) {
      const int i = trailing_zeros(left);
      csv::RowCursor cursor{static_cast<std::uint32_t>(cursors_[i])};
      const csv::Span field = converter.next_field(cursor);
      begins_[i] = field.begin;
      ends_[i] = field.end;
      cursors_[i] = cursor.at;
    }
  }

  template <class Converter>
  Outcome read_values(const Converter& converter) const {
    Outcome outcome{};
    Lanes kinds = 0;
    for (std::uint32_t i = 0; i < rows; i += lane_count) {
      Lanes begin = Lanes::load(begins_ + i);
      Lanes end = Lanes::load(ends_ + i);
      const Flags is_null = begin == end;
      Flags suits = converter.suits_short_cuts(begin, end);
      Lanes head = text_.word(select(suits, begin, harmless_));
      if (any(suits && converter.may_be_wrapped(head & 0xff))) {
        const Flags is_quoted = suits && (head & 0xff) == quote_;
        begin = begin + select(is_quoted, 1, trailing_zero_bytes(others_than_spaces(head)));
        end = end - one_if(is_quoted);  // with blanks after the quote, that is left, and no short cut takes it
        suits = suits && converter.suits_short_cuts(begin, end);
        head = text_.word(select(suits, begin, harmless_));
      }
      begin = select(suits, begin, harmless_);
      const auto value = converter.read_quickly(text_, begin, select(suits, end, begin + 1), select(suits, head, '1'));
      const Flags is_read = suits && value.kinds != 0;
      store(converter, first_ + i, select(is_read, value.bits, 0));
      kinds = kinds | select(is_read, value.kinds, 0);
      outcome.nulls |= is_null.bits() << i;
      outcome.done |= (is_read || is_null).bits() << i;
    }
    std::uint64_t each[lane_count];
    kinds.store(each);
    for (const std::uint64_t lane : each) outcome.tally.kinds |= lane;
    if (outcome.nulls != 0) outcome.tally.kinds |= kind::null;
    return outcome;
  }

  static Lanes others_than_spaces(const Lanes& word) { return word ^ ' ' * each_byte; }

  template <class Converter>
  static void store(const Converter& converter, std::uint32_t row, const Lanes& bits) {
    if (converter.width() == 8) return bits.store(converter.template slot<std::uint64_t>(row));
    if (converter.width() == 4) return store_narrow(bits, converter.template slot<std::uint32_t>(row));
    if (converter.width() == 2) return store_narrow(bits, converter.template slot<std::uint16_t>(row));
    store_narrow(bits, converter.template slot<std::uint8_t>(row));
  }

  template <class T>
  static void store_narrow(const Lanes& bits, T* to) {
    const hn::Rebind<T, decltype(word_tag)> tag;
    hn::StoreU(hn::TruncateTo(tag, bits.raw), tag, to);
  }

  template <class Converter>
  Outcome place_strings(const Converter& converter) const {
    Outcome outcome{};
    if (!converter.takes_bare_text()) return outcome;
    Lanes characters = 0;
    for (std::uint32_t i = 0; i < rows; i += lane_count) {
      const Lanes begin = Lanes::load(begins_ + i);
      const Lanes end = Lanes::load(ends_ + i);
      const Flags is_inner = converter.may_read_around(begin);
      const Flags is_bare =
          is_inner && !converter.may_be_wrapped(text_.word(select(is_inner, begin, harmless_)) & 0xff);
      const Flags is_done = begin == end || (is_bare && end - begin < csv::LongText::piece_bytes);
      (end << 32 | begin).store(converter.template slot<std::uint64_t>(first_ + i));
      characters = characters + select(is_done, end - begin, 0);
      outcome.nulls |= (begin == end).bits() << i;
      outcome.done |= is_done.bits() << i;
    }
    outcome.tally = {outcome.nulls != 0 ? kind::null : 0,
                     static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(word_tag, characters.raw)))};
    return outcome;
  }

  alignas(64) std::uint64_t cursors_[rows];
  std::uint64_t begins_[rows];
  std::uint64_t ends_[rows];
  VectorText text_;
  const std::uint64_t* field_ends_;
  std::uint32_t first_;
  std::uint32_t harmless_;
  std::uint32_t quote_;
};

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
