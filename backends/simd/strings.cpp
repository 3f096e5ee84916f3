// These loops are bound by memory: they ask for what they read well ahead, and write large outputs past the caches.
// Highway compiles this file once for each instruction set.
#include "simd/strings.hpp"

#include "simd/atomics.hpp"
#include "simd/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/strings.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/outlet.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

constexpr int lead = 48;

/// Writes `value(k)` for each k below `count`, in order.
template <class Value>
void write_indices(Outlet& outlet, Index* to, Index count, Value value) {
  constexpr Index at_once = Outlet::most_at_once / sizeof(Index);
  outlet.open(reinterpret_cast<char*>(to));
  for (Index first = 0; first < count; first += at_once) {
    const Index batch = min_of(at_once, count - first);
    char* room = outlet.room();
    for (Index k = 0; k < batch; ++k) store_aligned<Index>(room + k * sizeof(Index), value(first + k));
    outlet.advance(batch * Index{sizeof(Index)});
  }
  outlet.close();
}

HWY_FLATTEN void locate_block(const StringSources strings, Index first, const std::function<Index(Index)>& pass) {
  const Index count = min_of(located_at_once, strings.count - first);
  Index entries[located_at_once + lead];  // rows, and then the bytes before each
  for (Index k = 0; k < count; ++k) entries[k] = strings.sources.at<Atomics>(first + k);
  std::fill_n(entries + count, lead, no_row);
  for (Index k = 0; k < lead; ++k) strings.prefetch(entries[k]);

  Outlet outlet(2 * strings.count * Index{sizeof(Index)});
  Index bytes = 0;
  write_indices(outlet, strings.starts + first, count, [&](Index k) {
    strings.prefetch(entries[k + lead]);
    const auto [start, size] = strings.locate(entries[k]);
    entries[k] = bytes;
    bytes += size;
    return start;
  });
  const Index before = pass(bytes);
  write_indices(outlet, strings.offsets + first, count, [&](Index k) { return before + entries[k]; });
}

/// Short strings move in whole steps, and the next one writes over what is too much.
HWY_FLATTEN void copy_tile(const Bytes from, char* to, const SpanTile<Index> tile, Index total) {
  constexpr int step = 32;
  constexpr int longest_by_steps = 8 * step;
  const auto prefetch_span = [&](int span) {
    prefetch(Text{from, tile.starts[span], tile.offsets[span + 1] - tile.offsets[span]});
  };
  for (int span = 0; span < min_of(lead, tile.spans); ++span) prefetch_span(span);

  Outlet outlet(total);
  outlet.open(to + tile.first.place);
  char* room = outlet.room();
  int passed_on = 0;  // the place that `room` stands for
  for (int span = 0, done = 0; span < tile.spans; ++span) {
    if (span + lead < tile.spans) prefetch_span(span + lead);
    const int end = tile.end(span);
    const Index shift = tile.shift(span);
    const bool by_steps = end - done <= longest_by_steps && end + step <= tile.size && shift + end + step <= from.size;
    if (!by_steps || end + step - passed_on > Outlet::most_at_once) {
      outlet.advance(done - passed_on);
      if (!by_steps) outlet.append(from.data + (shift + done), end - done);
      passed_on = by_steps ? done : end;
      room = outlet.room();
    }
    if (by_steps) {
      do {
        std::memcpy(room + (done - passed_on), from.data + (shift + done), step);
      } while ((done += step) < end);
    }
    done = end;
  }
  outlet.close();  // the last string never goes by steps
}

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(locate_block);
HWY_EXPORT(copy_tile);

void locate_strings(const StringSources& strings, Index block, const std::function<Index(Index)>& pass) {
  HWY_DYNAMIC_DISPATCH(locate_block)(strings, block * located_at_once, pass);
}

void copy_strings(const CopyBytes& work, const SpanTile<Index>& tile, Index total) {
  HWY_DYNAMIC_DISPATCH(copy_tile)(work.from, work.to, tile, total);
}

}  // namespace trommel::simd
#endif
