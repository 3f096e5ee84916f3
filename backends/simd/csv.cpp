// Highway compiles this file once for each instruction set. Vectors make the masks. The shared rules are flattened into
// each version, and so also get its bit instructions and wide moves.
#include "simd/csv.hpp"

#include <utility>

#include "common/csv_convert.hpp"
#include "common/csv_marking.hpp"
#include "common/csv_strings.hpp"
#include "simd/atomics.hpp"

#define HWY_WANT_AVX3_DL  // which packs bytes, and counts bits in lanes
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/csv.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/vector_bytes.hpp"
#include "simd/vector_strings.hpp"

// Narrower vectors, or those without gathers, are no faster than one word at a time.
#undef TROMMEL_USES_LANES
#define TROMMEL_USES_LANES (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2)
#if TROMMEL_USES_LANES
#include "simd/vector_rows.hpp"
#include "simd/vector_strip.hpp"
#endif

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void guess(const csv::Marks& marks, std::uint32_t strip) {
#if TROMMEL_USES_LANES
  if (csv::is_plain(marks, strip)) {
    return VectorStrip(marks, strip).guess(csv::likely_state(marks.text, marks.dialect, strip * csv::strip_bytes));
  }
#endif
  csv::guess_strip<VectorBytes>(marks, strip);
}

HWY_FLATTEN csv::State mark(const csv::Marks& marks, std::uint32_t strip, csv::State entry) {
#if TROMMEL_USES_LANES
  if (csv::is_plain(marks, strip)) return VectorStrip(marks, strip).mark(entry);
#endif
  return csv::mark_strip<VectorBytes>(marks, strip, entry);
}

/// As RecordLister::list_strip, without a branch on each block. `lister` is a copy, which the stores cannot alias.
HWY_FLATTEN void list(const csv::RecordLister lister, std::uint32_t strip) {
  const std::uint32_t first = strip * csv::strip_blocks;
  const std::uint64_t* field_ends = lister.marks.field_end_words + first;
  const std::uint64_t* record_ends = lister.marks.record_end_words + first;
  csv::Counts before = lister.marks.counts[strip];
  std::uint32_t fields_before[csv::strip_blocks];
  std::uint32_t with_records = 0;
#pragma GCC unroll 32
  for (std::uint32_t b = 0; b < csv::strip_blocks; ++b) {
    fields_before[b] = std::exchange(before.fields, before.fields + count_ones(field_ends[b]));
    with_records |= trommel::one_if(record_ends[b] != 0) << b;
  }
  for (; with_records != 0; with_records &= with_records - 1) {
    const int b = trailing_zeros(with_records);
    lister.list_block<Atomics>(first + b, field_ends[b], record_ends[b], fields_before[b], before.records);
    before.records += count_ones(record_ends[b]);
  }
}

HWY_FLATTEN HWY_NOINLINE void convert_group(const csv::Batch& batch, std::uint32_t group, std::uint32_t segment) {
  csv::SerialRows<csv::group_rows, Atomics>::convert(batch, Index{group} * batch.segments() + segment);
}

HWY_FLATTEN void convert(csv::Batch batch, Tile tile, std::uint32_t segment) {
  batch.has_dropped_bytes = tile.may_have_dropped_bytes(batch);  // as a rule, few tiles have any
  Tile in_lanes{};
#if TROMMEL_USES_LANES
  in_lanes = VectorRows::suitable_part(batch, tile, segment);
  if (in_lanes.groups() > 0) {
    VectorRows rows(batch, in_lanes);
    csv::for_each_column<Atomics>(batch, segment, rows);
  }
#endif
  for (std::uint32_t group = tile.first_group; group < tile.end_group; ++group) {
    if (!in_lanes.has_group(group)) convert_group(batch, group, segment);
  }
}

HWY_FLATTEN void copy(const csv::Batch& batch, Tile tile, std::uint32_t string_number) {
  VectorStrings(batch, tile, string_number).copy();
}

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(guess);
HWY_EXPORT(mark);
HWY_EXPORT(list);
HWY_EXPORT(convert);
HWY_EXPORT(copy);

void guess_strip(const csv::Marks& marks, std::uint32_t strip) { HWY_DYNAMIC_DISPATCH(guess)(marks, strip); }

csv::State mark_strip(const csv::Marks& marks, std::uint32_t strip, csv::State entry) {
  return HWY_DYNAMIC_DISPATCH(mark)(marks, strip, entry);
}

void list_strip(const csv::RecordLister& lister, std::uint32_t strip) { HWY_DYNAMIC_DISPATCH(list)(lister, strip); }

void convert_tile(const csv::Batch& batch, Tile tile, std::uint32_t segment) {
  HWY_DYNAMIC_DISPATCH(convert)(batch, tile, segment);
}

void copy_tile(const csv::Batch& batch, Tile tile, std::uint32_t string_number) {
  HWY_DYNAMIC_DISPATCH(copy)(batch, tile, string_number);
}

}  // namespace trommel::simd
#endif
