// Highway compiles this file once for each instruction set. Vectors make the masks. The shared rules are flattened into
// each version, and so also get its bit instructions and wide moves.
#include "simd/csv.hpp"

#include "common/csv_convert.hpp"
#include "common/csv_marking.hpp"
#include "common/csv_strings.hpp"
#include "simd/atomics.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/csv.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/vector_bytes.hpp"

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

HWY_FLATTEN void list(const csv::RecordLister& lister, std::uint32_t strip) { lister.list_strip<Atomics>(strip); }

HWY_FLATTEN HWY_NOINLINE void convert_serially(const csv::Batch& batch, Index item) {
  csv::SerialRows<csv::group_rows, Atomics>::convert(batch, item);
}

HWY_FLATTEN void convert(const csv::Batch& batch, Index item) {
#if TROMMEL_USES_LANES
  const auto [first, segment] = batch.share_of<csv::group_rows>(item);
  if (first + csv::group_rows <= batch.rows) {
    VectorRows rows(batch, first);
    return csv::for_each_column<Atomics>(batch, segment, rows);
  }
#endif
  convert_serially(batch, item);
}

HWY_FLATTEN void copy(const csv::Batch& batch, std::uint32_t item) {
  csv::SerialCopier<csv::VectorWriter>::copy_group(batch, item);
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

void convert_rows(const csv::Batch& batch, Index item) { HWY_DYNAMIC_DISPATCH(convert)(batch, item); }

void copy_strings(const csv::Batch& batch, std::uint32_t item) { HWY_DYNAMIC_DISPATCH(copy)(batch, item); }

}  // namespace trommel::simd
#endif
