// Rows that fit the cache are ordered by a prefix of their codes, just long enough to tell nearly all of them apart.
// The few runs that are then out of order get the same treatment, and each column is gathered once.
// Highway compiles this file once for each instruction set.
#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "simd/sort.hpp"
#include "simd/sort_columns.hpp"
#include "simd/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/sort_in_cache.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/outlet.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

using Code = std::uint64_t;
using Row = std::uint32_t;  // among those in the cache

constexpr Index most_inserted = 6;

/// Comparing all pairs in vectors beats two counting passes up to here.
constexpr int ranked_row_bits = 6;
constexpr Index most_ranked = Index{1} << ranked_row_bits;

/// A prefix has up to 32 values for each row. More would cost in the passes what they save in ties.
constexpr int spare_prefix_bits = 5;

/// The counters of a pass stay in the L1 cache.
constexpr int most_digit_bits = 11;

/// From this many rows on, a pass writes beyond the L1 cache, and a store that misses holds up those after it.
constexpr Index least_prefetched = 8192;

/// Moves `word_at(i)` to the next place of `digit_at(i)`.
template <class DigitAt, class WordAt>
HWY_INLINE void place_by_digit(Index count, Row* places, Row* to, DigitAt digit_at, WordAt word_at) {
  constexpr Index lead = 16;
  const Index prefetched = count >= least_prefetched ? count - lead : 0;
  Index i = 0;
#pragma GCC unroll 2
  for (; i < prefetched; ++i) {
    __builtin_prefetch(to + places[digit_at(i + lead)], 1);
    const Row word = word_at(i);
    to[places[digit_at(i)]++] = word;
  }
#pragma GCC unroll 2
  for (; i < count; ++i) {
    const Row word = word_at(i);
    to[places[digit_at(i)]++] = word;
  }
}

struct AdjacentRows {
  Index first;

  Index operator[](Index i) const { return first + i; }
};

/// The leading bits of a code's distance from the least.
struct Prefix {
  Code low;
  int bits;
  int shift = 0;

  [[nodiscard]] Prefix cut_to(int most) const { return {low, min_of(bits, most), max_of(bits - most, 0)}; }
  std::uint32_t operator()(Code code) const { return static_cast<std::uint32_t>((code - low) >> shift); }
};

/// Lists rows in the order of their codes.
struct Orderer {
  const Code* codes;
  Row* spare;

  /// `rows` ascend, and may be `ordered` itself.
  template <class Rows>
  void order(Rows rows, Index count, Row* ordered) const {
    if (count <= most_inserted) return insert(rows, count, ordered);
    Prefix prefix = whole_codes(rows, count);
    const int row_bits = std::bit_width(static_cast<Code>(count - 1));
    if (prefix.bits == 0) {
      for (Index i = 0; i < count; ++i) ordered[i] = rows[i];
    } else if (count <= most_ranked) {
      prefix = prefix.cut_to(31 - ranked_row_bits);
      rank(rows, count, prefix, ordered);
    } else if (std::is_same_v<Rows, AdjacentRows> && prefix.bits <= min_of(row_bits, most_digit_bits + 1)) {
      count_once(rows, count, prefix, ordered);
    } else {
      prefix = prefix.cut_to(2 * min_of((row_bits + spare_prefix_bits) / 2, most_digit_bits));
      count_twice(rows, count, prefix, ordered);
    }
    if (prefix.shift > 0) settle_ties(prefix, ordered, count);
  }

  template <class Rows>
  HWY_INLINE Prefix whole_codes(Rows rows, Index count) const {
    Code low = ~Code{0};
    Code high = 0;
    for (Index i = 0; i < count; ++i) {
      low = min_of(low, codes[rows[i]]);
      high = max_of(high, codes[rows[i]]);
    }
    return {low, static_cast<int>(std::bit_width(high - low))};
  }

  template <class Rows>
  HWY_INLINE void insert(Rows rows, Index count, Row* ordered) const {
    for (Index i = 0; i < count; ++i) {
      const Row row = rows[i];
      Index place = i;
      for (; place > 0 && codes[row] < codes[ordered[place - 1]]; --place) ordered[place] = ordered[place - 1];
      ordered[place] = row;
    }
  }

  /// A row's place is the number of rows that come before it.
  template <class Rows>
  HWY_INLINE void rank(Rows rows, Index count, Prefix prefix, Row* ordered) const {
    const hn::CappedTag<std::int32_t, line_bytes / 4> tag;
    alignas(line_bytes) std::int32_t words[most_ranked] = {};
    alignas(line_bytes) std::int32_t places[most_ranked];
    Row unordered[most_ranked];
    for (Index i = 0; i < count; ++i) {
      unordered[i] = rows[i];
      words[i] = prefix(codes[rows[i]]) << ranked_row_bits | i;
    }
    for (Index at = 0; at < count; at += hn::Lanes(tag)) {
      const auto own = hn::Load(tag, words + at);
      auto before = hn::Zero(tag);
#pragma GCC unroll 4
      for (Index i = 0; i < count; ++i) {
        before = hn::Sub(before, hn::ShiftRight<31>(hn::Sub(hn::Set(tag, words[i]), own)));
      }
      hn::Store(before, tag, places + at);
    }
    for (Index i = 0; i < count; ++i) ordered[places[i]] = unordered[i];
  }

  template <class Rows>
  HWY_NOINLINE void count_once(Rows rows, Index count, Prefix prefix, Row* ordered) const {
    Row places[2 << most_digit_bits];
    std::fill_n(places, 1 << prefix.bits, 0);
    const auto digit_at = [=, codes = codes](Index i) { return prefix(codes[rows[i]]); };
    for (Index i = 0; i < count; ++i) ++places[digit_at(i)];
    std::exclusive_scan(places, places + (1 << prefix.bits), places, Row{0});
    place_by_digit(count, places, ordered, digit_at, [=](Index i) { return rows[i]; });
  }

  /// By the low digit, and then by the high one, which travels above the row's number.
  template <class Rows>
  HWY_NOINLINE void count_twice(Rows rows, Index count, Prefix prefix, Row* ordered) const {
    const int bits = (prefix.bits + 1) / 2;
    const Row digits = Row{1} << bits;
    Row low_places[1 << most_digit_bits];
    Row high_places[1 << most_digit_bits];
    std::fill_n(low_places, digits, 0);
    std::fill_n(high_places, digits, 0);
    const auto prefix_at = [=, codes = codes](Index i) { return prefix(codes[rows[i]]); };
#pragma GCC unroll 4
    for (Index i = 0; i < count; ++i) {
      const std::uint32_t both = prefix_at(i);
      ++low_places[both & (digits - 1)];
      ++high_places[both >> bits];
    }
    for (Row digit = 0, low = 0, high = 0; digit < digits; ++digit) {
      low += std::exchange(low_places[digit], low);
      high += std::exchange(high_places[digit], high);
    }
    Row* words = spare;
    place_by_digit(
        count, low_places, words, [=](Index i) { return prefix_at(i) & (digits - 1); },
        [=](Index i) { return prefix_at(i) >> bits << cached_row_bits | rows[i]; });
    place_by_digit(
        count, high_places, ordered, [=](Index i) { return words[i] >> cached_row_bits; },
        [=](Index i) { return words[i] & (most_cached_rows - 1); });
  }

  void settle_ties(Prefix prefix, Row* ordered, Index count) const {
    Code last = 0;
    for (Index i = 0; i < count; ++i) {
      const Code code = codes[ordered[i]];
      if (HWY_LIKELY(std::exchange(last, code) <= code)) continue;
      Index first = i - 1;
      while (first > 0 && prefix(codes[ordered[first - 1]]) == prefix(code)) --first;
      while (i + 1 < count && prefix(codes[ordered[i + 1]]) == prefix(code)) ++i;
      order<const Row*>(ordered + first, i + 1 - first, ordered + first);
    }
  }
};

/// By a glance at the middle, since a bucket has the rows that strayed into it at its ends.
bool seem_to_ascend(const Code* codes, Index count) {
  constexpr Index glanced = 64;
  if (count < 8 * glanced) return false;
  const Code* middle = codes + count / 2;
  Index descents = 0;
  for (Index i = 0; i < glanced; ++i) descents += middle[i + 1] < middle[i];
  return descents <= glanced / 16;
}

/// Sets both rows of each descent aside, orders those, and merges them back. Gives up if they are over a quarter.
bool try_mending(const Code* codes, Row begin, Row end, Row* kept, Row* ordered) {
  const Index count = end - begin;
  Index kept_count = 0;
  Code last = 0;
  for (Row row = begin; row < end; ++row) {
    if (HWY_LIKELY(last <= codes[row])) {
      kept[kept_count++] = row;
      last = codes[row];
    } else {
      last = --kept_count > 0 ? codes[kept[kept_count - 1]] : 0;
      if (row - begin - kept_count > count / 4) return false;
    }
  }

  Row* strays = ordered + kept_count;  // the merge does not overtake them
  Row* stray = strays;
  Row row = begin;
  for (Index i = 0; i < kept_count; ++i, ++row) {
    while (HWY_UNLIKELY(row < kept[i])) *stray++ = row++;
  }
  std::iota(stray, ordered + count, row);
  Orderer{codes, kept + kept_count}.order<const Row*>(strays, count - kept_count, strays);

  const Row* next = kept;
  const Row* kept_end = kept + kept_count;
  for (const Row merged : std::span(strays, count - kept_count)) {
    const std::pair limit(codes[merged], merged);
    while (next < kept_end && std::pair(codes[*next], *next) < limit) *ordered++ = *next++;
    *ordered++ = merged;
  }
  std::copy(next, kept_end, ordered);
  return true;
}

Index result_bytes(const SortJob& job) { return job.extent.size() * (job.order.width + job.value_width); }

template <class Word, class WordAt>
HWY_NOINLINE void write_words(Word* to, Index count, Index output_bytes, WordAt word_at) {
  constexpr Index batch = Outlet::most_at_once / sizeof(Word);
  Outlet outlet(output_bytes);
  outlet.open(reinterpret_cast<char*>(to));
  for (Index done = 0; done < count; done += batch) {
    const Index size = min_of(batch, count - done);
    Word* words = reinterpret_cast<Word*>(outlet.room());
    for (Index i = 0; i < size; ++i) words[i] = word_at(done + i);
    outlet.advance(size * sizeof(Word));
  }
  outlet.close();
}

template <class Word>
void gather_column(const Word* from, Word* to, RowRange rows, const Row* ordered, void* room, Index output_bytes) {
  if (from == nullptr) {
    return write_words(to + rows.begin, rows.size(), output_bytes, [=](Index i) { return rows.begin + ordered[i]; });
  }
  // Copying brings the column into the cache in order, and lets the result overwrite it.
  const auto* copy = static_cast<const Word*>(std::memcpy(room, from + rows.begin, rows.size() * sizeof(Word)));
  write_words(to + rows.begin, rows.size(), from == to ? 0 : output_bytes, [=](Index i) { return copy[ordered[i]]; });
}

void sort_in_cache(const SortJob& job, KeyedRows from, const Segments& segments, Index first, Index last,
                   char* memory) {
  const RowRange rows{segments.start(first), segments.start(last)};
  auto* codes = reinterpret_cast<Code*>(memory);
  auto* spare = reinterpret_cast<Row*>(codes + rows.size());
  Row* ordered = spare + rows.size();
  encode(job.order, from.keys, rows, codes);
  for (Index segment = first, begin = 0; segment < last; ++segment) {
    const Index end = segments.start(segment + 1) - rows.begin;
    if (!seem_to_ascend(codes + begin, end - begin) || !try_mending(codes, begin, end, spare, ordered + begin)) {
      Orderer{codes, spare}.order(AdjacentRows{begin}, end - begin, ordered + begin);
    }
    begin = end;
  }
  for_each_column(job, from, job.result, [&](const auto* source, auto* target) {
    gather_column(source, target, rows, ordered, codes, result_bytes(job));
  });
}

template <class Word>
void copy_column(const Word* from, Word* to, RowRange rows, Index output_bytes) {
  if (from == to) return;
  write_words(to + rows.begin, rows.size(), output_bytes,
              [=](Index i) { return from != nullptr ? from[rows.begin + i] : static_cast<Word>(rows.begin + i); });
}

void copy_to_result(const SortJob& job, KeyedRows from, RowRange rows, const void* only_key) {
  KeyedRows to = job.result;
  if (only_key != nullptr) {
    with_word(job.order.width, [&]<class Key>(Key) {
      write_words(static_cast<Key*>(std::exchange(to.keys, nullptr)) + rows.begin, rows.size(), result_bytes(job),
                  [key = *static_cast<const Key*>(only_key)](Index) { return key; });
    });
  }
  for_each_column(job, from, to,
                  [&](const auto* source, auto* target) { copy_column(source, target, rows, result_bytes(job)); });
}

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(sort_in_cache);
HWY_EXPORT(copy_to_result);

void sort_in_cache(const SortJob& job, KeyedRows from, const Segments& segments, Index first, Index last,
                   char* memory) {
  HWY_DYNAMIC_DISPATCH(sort_in_cache)(job, from, segments, first, last, memory);
}

void copy_to_result(const SortJob& job, KeyedRows from, RowRange rows, const void* only_key) {
  HWY_DYNAMIC_DISPATCH(copy_to_result)(job, from, rows, only_key);
}

}  // namespace trommel::simd
#endif
