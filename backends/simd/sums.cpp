// A block is scanned in batches that stay in the L1 cache. The compiler vectorises the loops around the shared rules.
// Highway compiles this file once for each instruction set.
#include "simd/sums.hpp"

#include "simd/atomics.hpp"
#include "simd/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/sums.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/outlet.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

template <class T>
constexpr Index batch_size = Outlet::most_at_once / sizeof(T);

/// Replaces each value by the sum through it.
template <class T>
void scan_batch(T* values, Index count, T prefix) {
  const hn::CappedTag<T, line_bytes / sizeof(T)> tag;
  const hn::RebindToSigned<decltype(tag)> index_tag;
  constexpr Index lanes = hn::MaxLanes(tag);
  const auto last_lane = hn::IndicesFromVec(tag, hn::Set(index_tag, lanes - 1));
  auto before = hn::Set(tag, prefix);
  for (Index at = 0; at < count; at += lanes) {
    auto sums = hn::Load(tag, values + at);
#pragma GCC unroll 4
    for (int distance = 1; distance < lanes; distance *= 2) {
      const auto back = hn::IndicesFromVec(tag, hn::Max(hn::Iota(index_tag, -distance), hn::Zero(index_tag)));
      sums = hn::Add(sums, hn::IfThenZeroElse(hn::FirstN(tag, distance), hn::TableLookupLanes(sums, back)));
    }
    hn::Store(hn::Add(before, sums), tag, values + at);
    before = hn::Add(before, hn::TableLookupLanes(sums, last_lane));
  }
}

template <class In, class Out>
HWY_FLATTEN void reduce_typed(const Summands<In, Out>& given, Index begin, Index end, Out& total) {
  constexpr Index batch = batch_size<Out>;
  constexpr Index lead = 4096 / sizeof(In);
  const Summands<In, Out> sum = given;
  Out so_far = 0;
  for (; begin + batch <= end; begin += batch) {
    for (Index k = 0; k < batch; k += line_bytes / sizeof(In)) {
      prefetch_line(sum.in + min_of(begin + k + lead, end - 1));
    }
    if constexpr (std::is_integral_v<Out>) {
      for (Index k = 0; k < batch; ++k) so_far += sum.load(begin + k);
    } else {
      // A total for each lane could round where no sum of adjacent elements does.
      alignas(line_bytes) Out through[batch];
      for (Index k = 0; k < batch; ++k) through[k] = sum.load(begin + k);
      scan_batch(through, batch, so_far);
      so_far = through[batch - 1];
    }
  }
  for (; begin < end; ++begin) so_far += sum.load(begin);
  total = so_far;
}

template <class In, class Out>
HWY_FLATTEN void scan_typed(const Summands<In, Out>& given, Index begin, Index end, Out& sum_so_far) {
  constexpr Index batch = batch_size<Out>;
  constexpr Index margin = line_bytes / sizeof(Out);
  const ArraySum<In, Out, Atomics> sum{given};
  alignas(line_bytes) Out buffer[margin + batch];
  Out* through = buffer + margin;
  Out* before = through - 1;

  // In place, the lines are in the cache already.
  Outlet outlet(static_cast<const void*>(sum.in) == sum.out ? 0 : sum.extent.size() * Index{sizeof(Out)});
  outlet.open(reinterpret_cast<char*>(sum.out + begin));
  for (; begin + batch <= end; begin += batch) {
    for (Index k = 0; k < batch; ++k) through[k] = sum.load(begin + k);
    scan_batch(through, batch, before[0] = sum_so_far);
    unsigned overflows = 0;
    for (Index k = 0; k < batch; ++k) overflows |= sum.overflows(before[k], through[k]);
    if (overflows != 0) break;
    Out* results = reinterpret_cast<Out*>(outlet.room());
    for (Index k = 0; k < batch; ++k) results[k] = (sum.is_exclusive ? before : through)[k];
    outlet.advance(Outlet::most_at_once);
    sum_so_far = through[batch - 1];
  }
  outlet.close();
  if (begin < end) sum_so_far = detail::scan_serially(sum, begin, end, detail::Maybe<Out>{sum_so_far, true});
}

/// Highway exports only plain functions, so this one finds the types again.
void sum_block(const AnySummands& summands, bool scans, Index begin, Index end, void* value) {
  std::visit(
      [&]<class In, class Out>(const Summands<In, Out>* sum) {
        (scans ? scan_typed<In, Out> : reduce_typed<In, Out>)(*sum, begin, end, *static_cast<Out*>(value));
      },
      summands);
}

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(sum_block);

void reduce_block(const AnySummands& sum, Index begin, Index end, void* total) {
  HWY_DYNAMIC_DISPATCH(sum_block)(sum, false, begin, end, total);
}

void scan_block(const AnySummands& sum, Index begin, Index end, void* sum_so_far) {
  HWY_DYNAMIC_DISPATCH(sum_block)(sum, true, begin, end, sum_so_far);
}

}  // namespace trommel::simd
#endif
