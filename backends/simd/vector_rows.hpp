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

/// As csv::WholeText.
struct VectorText {
  using Word = Lanes;

  csv::WholeText whole;

  [[nodiscard]] Lanes word(const Lanes& position) const { return load_words(whole.bytes, position); }
  [[nodiscard]] Lanes byte(const Lanes& position) const { return word(position) & 0xff; }
  [[nodiscard]] Flags is_roomy(const Lanes& position) const { return position - whole.first_roomy < whole.roomy_count; }
  [[nodiscard]] Lanes or_harmless(const Flags& is_wanted, const Lanes& position) const {
    return select(is_wanted, position, whole.first_roomy);
  }
};

class VectorRows {
 public:
  VectorRows(const csv::Batch& batch, std::uint32_t first)
      : text_{csv::WholeText(batch.marks.text)}, field_ends_(batch.marks.field_end_words), first_(first) {
    for (std::uint32_t i = 0; i < rows; ++i) cursors_[i] = csv::cursor_of<Atomics>(batch, first + i).at;
  }

  template <class Converter>
  void operator()(const Converter& converter) {
    find_fields(converter);
    constexpr bool is_attempted = Converter::storage != csv::Storage::fixed_string;
    Outcome outcome{};
    if constexpr (is_attempted) outcome = attempt(converter);
    for (std::uint32_t left = ~outcome.done; left != 0; left &= left - 1) {
      const int i = trailing_zeros(left);
      const csv::Span field{static_cast<std::uint32_t>(begins_[i]), static_cast<std::uint32_t>(ends_[i])};
      const csv::Tally tally = is_attempted ? converter.convert_carefully(text_.whole, first_ + i, field)
                                            : converter(text_.whole, first_ + i, field);
      outcome.tally = outcome.tally + tally;
      outcome.nulls |= (tally.kinds & kind::null) << i;
    }
    if (converter.has_news(outcome.tally.kinds)) converter.commit(first_, outcome.tally, outcome.nulls);
  }

 private:
  static constexpr std::uint32_t rows = csv::group_rows;

  struct Outcome {
    csv::Tally tally;
    std::uint32_t nulls;  // a bit for each row
    std::uint32_t done;
  };

  template <class Converter>
  void find_fields(const Converter& converter) {
    std::uint32_t found = 0;
    for (std::uint32_t i = 0; i < rows && converter.sink().skipped == 0; i += lane_count) {
      const Lanes begin = Lanes::load(cursors_ + i);
      const Flags is_somewhere = begin != csv::RowCursor::nowhere;
      const Lanes near = load_bits(field_ends_, select(is_somewhere, begin, 0)) & low_bits(52);
      const Lanes end = begin + highest_bit(lowest_bit(near));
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
  [[nodiscard]] Outcome attempt(const Converter& converter) const {
    Outcome outcome{};
    Lanes kinds = 0;
    Lanes characters = 0;
    prefetch_next_group(converter);
    for (std::uint32_t i = 0; i < rows; i += lane_count) {
      const auto tried = converter.attempt(text_, Lanes::load(begins_ + i), Lanes::load(ends_ + i));
      store(converter, first_ + i, tried.bits);
      kinds = kinds | select(tried.is_done, tried.kinds, 0);
      characters = characters + select(tried.is_done, tried.characters, 0);
      outcome.nulls |= (tried.is_done && tried.kinds == kind::null).bits() << i;
      outcome.done |= tried.is_done.bits() << i;
    }
    if (Converter::has_characters) outcome.tally.characters = hn::GetLane(hn::SumOfLanes(word_tag, characters.raw));
    if (any((kinds & ~converter.sink().known) != 0)) {
      std::uint64_t each[lane_count];
      kinds.store(each);
      for (const std::uint64_t lane : each) outcome.tally.kinds |= lane;
    }
    return outcome;
  }

  /// A table has more columns than a processor can follow by itself.
  template <class Converter>
  void prefetch_next_group(const Converter& converter) const {
    const std::size_t bytes = std::size_t{rows} * converter.width();
    const char* next = converter.sink().values + converter.row_in_table(first_ + rows) * converter.width();
    for (std::size_t at = 0; at < bytes; at += 64) __builtin_prefetch(next + at, 1);
  }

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

  alignas(64) std::uint64_t cursors_[rows];
  std::uint64_t begins_[rows];
  std::uint64_t ends_[rows];
  VectorText text_;
  const std::uint64_t* field_ends_;
  std::uint32_t first_;
};

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
