// Thousands of buckets are too many streams for the caches and the TLB. So each bucket collects a block of words in the
// cache, which is then written past the caches. Highway compiles this file once for each instruction set.
#include <algorithm>

#include "simd/sort.hpp"
#include "simd/sort_columns.hpp"
#include "simd/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/sort_distribute.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/outlet.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

/// Filling one costs a mispredicted branch, so they are longer than a line. Longer still gains nothing.
constexpr Index block_bytes = 2 * line_bytes;

/// The blocks are in the L2 cache, and a store that misses the L1 holds up those after it.
constexpr Index block_lead = 16;

/// Each block mirrors an aligned block of the output. A bucket's first and last are partly others'.
template <class Word>
class Blocks {
 public:
  Blocks(Word* to, std::span<const Index> places, char* memory)
      : to_(to),
        places_(places),
        words_(reinterpret_cast<Word*>(memory)),
        mirrored_(reinterpret_cast<Index*>(words_ + places.size() * block_words)),
        slots_(reinterpret_cast<std::uint32_t*>(mirrored_ + places.size())) {
    for (std::size_t bucket = 0; bucket < places.size(); ++bucket) {
      const Index foreign = reinterpret_cast<std::uintptr_t>(to + places[bucket]) / sizeof(Word) % block_words;
      mirrored_[bucket] = places[bucket] - foreign;
      slots_[bucket] = bucket * block_words + foreign;
    }
  }

  HWY_INLINE void prefetch(Bucket bucket) const { __builtin_prefetch(words_ + slots_[bucket], 1); }

  HWY_INLINE void append(Bucket bucket, Word word) const {
    std::uint32_t slot = slots_[bucket];
    words_[slot++] = word;
    if (HWY_UNLIKELY(slot % block_words == 0)) {
      write_full(bucket);
      slot -= block_words;
    }
    slots_[bucket] = slot;
  }

  void close() const {
    for (std::size_t bucket = 0; bucket < places_.size(); ++bucket) write_own(bucket, slots_[bucket] % block_words);
    hwy::FlushStream();
  }

 private:
  static constexpr Index block_words = block_bytes / sizeof(Word);

  HWY_INLINE void write_full(Index bucket) const {
    const Index place = mirrored_[bucket];
    if (place < places_[bucket]) {
      write_own(bucket, block_words);
    } else {
      const hn::CappedTag<std::uint32_t, line_bytes / 4> tag;
      const auto* from = reinterpret_cast<const std::uint32_t*>(words_ + bucket * block_words);
      auto* to = reinterpret_cast<std::uint32_t*>(to_ + place);
      for (Index at = 0; at < block_bytes / 4; at += hn::Lanes(tag)) hn::Stream(hn::Load(tag, from + at), tag, to + at);
    }
    mirrored_[bucket] = place + block_words;
  }

  HWY_INLINE void write_own(Index bucket, Index filled) const {
    const Word* block = words_ + bucket * block_words;
    const Index foreign = max_of(places_[bucket] - mirrored_[bucket], Index{0});
    std::copy(block + foreign, block + filled, to_ + (mirrored_[bucket] + foreign));
  }

  Word* to_;
  std::span<const Index> places_;
  Word* words_;
  Index* mirrored_;       // where in the output each block belongs
  std::uint32_t* slots_;  // for each bucket's next word
};

template <class Word>
HWY_NOINLINE void distribute_column(const Word* from, Word* to, RowRange rows, const Bucket* bucket_of_row,
                                    std::span<const Index> places, char* memory) {
  constexpr Index step = line_bytes / sizeof(Word);
  constexpr Index lead = 2048 / sizeof(Word);
  const Blocks<Word> blocks(to, places, memory);
  const auto word_of = [from](Index row) { return from != nullptr ? from[row] : static_cast<Word>(row); };
  Index row = rows.begin;
  for (; row + lead < rows.end; row += step) {
    if (from != nullptr) prefetch_line(from + row + lead);
    prefetch_line(bucket_of_row + row + lead);
#pragma GCC unroll 4
    for (Index k = 0; k < step; ++k) {
      blocks.prefetch(bucket_of_row[row + k + block_lead]);
      blocks.append(bucket_of_row[row + k], word_of(row + k));
    }
  }
  for (; row < rows.end; ++row) blocks.append(bucket_of_row[row], word_of(row));
  blocks.close();
}

void distribute(const SortJob& job, KeyedRows from, KeyedRows to, RowRange rows, const Bucket* bucket_of_row,
                std::span<const Index> places, char* memory) {
  for_each_column(job, from, to, [&](const auto* source, auto* target) {
    distribute_column(source, target, rows, bucket_of_row, places, memory);
  });
}

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(distribute);

void distribute(const SortJob& job, KeyedRows from, KeyedRows to, RowRange rows, const Bucket* bucket_of_row,
                std::span<const Index> places, char* memory) {
  HWY_DYNAMIC_DISPATCH(distribute)(job, from, to, rows, bucket_of_row, places, memory);
}

}  // namespace trommel::simd
#endif
