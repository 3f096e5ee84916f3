// Keys alone, by Highway's vectorised quicksort. It is not stable, which shows only where equal keys differ.
#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <algorithm>

#include "simd/sort.hpp"
#include "simd/sort_columns.hpp"

namespace trommel::simd {
namespace {

template <class Integer>
void sort_integers(std::span<Integer> keys, bool descending) {
  if (descending) return hwy::Sorter()(keys.data(), keys.size(), hwy::SortDescending());
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
}

/// As signed integers, the negative ones come out reversed. Comparing floats would depend on the mode for denormals.
template <class Integer>
void sort_floats(std::span<Integer> keys, bool descending) {
  sort_integers(keys, descending);
  const auto middle = std::ranges::partition_point(keys, [=](Integer key) { return (key < 0) != descending; });
  std::reverse(descending ? middle : keys.begin(), descending ? keys.end() : middle);
}

template <class Word>
bool has_nan_or_minus_zero(std::span<const Word> keys) {
  using Coder = FloatCoder<Word>;
  // Each difference borrows from the sign bit, which narrow vectors can do where they cannot compare.
  Word signs = 0;
  for (const Word key : keys) {
    const Word magnitude = key & ~Coder::sign;
    signs |= (Coder::infinity - magnitude) | (key & (magnitude - 1));
  }
  return (signs & Coder::sign) != 0;
}

/// Until Highway had a target for Zen 4, it compressed vectors into memory there, which takes five times as long.
bool is_slow_here([[maybe_unused]] int width, [[maybe_unused]] Index count) {
#if HWY_ARCH_X86 && !defined(HWY_AVX3_ZEN4)
  constexpr Index most_in_network = 256;  // which compresses nothing
  return width == 4 && count > most_in_network && __builtin_cpu_is("amd") && __builtin_cpu_supports("avx512f");
#else
  return false;
#endif
}

template <class Word>
bool try_words(const KeyOrder& order, std::span<const Word> from, Word* to) {
  if constexpr (sizeof(Word) >= 4) {
    if (order.is_float && has_nan_or_minus_zero(from)) return false;
  }
  if (from.data() != to) std::ranges::copy(from, to);
  const std::span with_sign(reinterpret_cast<std::make_signed_t<Word>*>(to), from.size());
  if (order.is_float) {
    sort_floats(with_sign, order.descending);
  } else if (order.is_signed) {
    sort_integers(with_sign, order.descending);
  } else {
    sort_integers(std::span(to, from.size()), order.descending);
  }
  return true;
}

}  // namespace

bool try_vqsort(const SortJob& job, KeyedRows from, RowRange rows) {
  if (job.value_width > 0 || !(job.order.is_float || job.order.tells_all_keys_apart())) return false;
  if (is_slow_here(job.order.width, rows.size())) return false;
  return with_word(job.order.width, [&]<class Word>(Word) {
    if constexpr (sizeof(Word) == 1) {
      return false;
    } else {
      const std::span keys(static_cast<const Word*>(from.keys) + rows.begin, rows.size());
      return try_words<Word>(job.order, keys, static_cast<Word*>(job.result.keys) + rows.begin);
    }
  });
}

}  // namespace trommel::simd
