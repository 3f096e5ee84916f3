// The stable_sort of libstdc++ 12 calls a deprecated function of its own, which Clang reports.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <algorithm>
#pragma GCC diagnostic pop

#include <cmath>

#include "sort/serial_sort.hpp"

namespace trommel::test {
namespace {

template <class Float>
bool is_less(Float a, Float b) {
  return a < b || (std::isnan(b) && !std::isnan(a));
}

class ComesBefore {
 public:
  ComesBefore(Type type, const SortOptions& options) : type_(type), descending_(options.descending) {
    const int all = 8 * width_of(type);
    const int bits = options.bits.value_or(all - options.first_bit);
    if (bits > 0) counted_ = lowest_bits(bits) << options.first_bit;
    if (is_signed_integer(stored_as(type))) sign_ = Word{1} << (all - 1);
  }

  bool operator()(Word a, Word b) const {
    if (descending_) std::swap(a, b);
    if (type_ == Type::float32) return is_less(as_float(a), as_float(b));
    if (type_ == Type::float64) return is_less(std::bit_cast<double>(a), std::bit_cast<double>(b));
    a &= counted_;
    b &= counted_;
    const bool a_is_negative = (a & sign_) != 0;
    const bool b_is_negative = (b & sign_) != 0;
    return a_is_negative == b_is_negative ? a < b : a_is_negative;
  }

 private:
  static float as_float(Word word) { return std::bit_cast<float>(static_cast<std::uint32_t>(word)); }

  Type type_;
  bool descending_;
  Word counted_ = 0;
  Word sign_ = 0;
};

}  // namespace

Sources serial_sort(const Keys& keys, const SortOptions& options, const std::vector<Index>& offsets) {
  struct Row {
    Word key;
    Index number;
  };
  std::vector<Row> rows(offsets.back());
  for (Index row = 0; row < std::ssize(rows); ++row) rows[row] = {keys.words[row], row};
  const ComesBefore comes_before(keys.type, options);
  for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
    std::stable_sort(rows.begin() + offsets[s], rows.begin() + offsets[s + 1],
                     [comes_before](const Row& a, const Row& b) { return comes_before(a.key, b.key); });
  }
  Sources sources(rows.size());
  std::ranges::transform(rows, sources.begin(), &Row::number);
  return sources;
}

Keys serially_sorted(const Keys& keys, bool descending) {
  Keys sorted = keys;
  const Sources sources = serial_sort(keys, {.descending = descending}, {0, keys.size()});
  for (Index row = 0; row < keys.size(); ++row) sorted.words[row] = keys.words[sources[row]];
  return sorted;
}

Bounds serial_bounds(const Keys& sorted, const Keys& queries, bool descending) {
  const ComesBefore comes_before(sorted.type, {.descending = descending});
  Bounds bounds;
  for (const Word query : queries.words) {
    bounds.lower.push_back(std::ranges::lower_bound(sorted.words, query, comes_before) - sorted.words.begin());
    bounds.upper.push_back(std::ranges::upper_bound(sorted.words, query, comes_before) - sorted.words.begin());
  }
  return bounds;
}

}  // namespace trommel::test
