#include "simd/sort_buckets.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace trommel::simd {
namespace {

/// A child has four to eight samples on average, so chance alone does not make it heavy.
constexpr Index least_samples_per_child = 4;

/// A leaf goes to the bucket of its middle sample. With this many, it shares that bucket with no other.
constexpr Index heavy = 2 * BucketMap::samples_per_bucket;

class TreeBuilder {
 public:
  TreeBuilder(BucketMap& map, const std::uint64_t* sample) : map_(map), sample_(sample) {}

  /// Gives children to the node that has the samples from `begin` to `end`.
  void split(std::uint32_t parent, Index begin, Index end, int level) {
    const BucketNode node = map_.nodes[parent] = node_for(begin, end);
    used_ += node.last_offset + 1;
    map_.levels = std::max(map_.levels, level);
    for (std::uint32_t child = node.first_child; child <= node.first_child + node.last_offset; ++child) {
      const Index first = begin;
      while (begin < end && node.child(sample_[begin]) == child) ++begin;
      const bool is_heavy = begin - first >= heavy;
      if (is_heavy && node.shift > 0 && level < BucketMap::most_levels) {
        split(child, first, begin, level + 1);
        continue;
      }
      const auto bucket = static_cast<Bucket>((first + begin) / 2 / BucketMap::samples_per_bucket);
      map_.nodes[child] = {0, child, 0, 0};
      map_.bucket_of_leaf[child] = bucket;
      map_.has_one_code[bucket] = is_heavy && node.shift == 0;
    }
  }

 private:
  /// It reaches past the samples on both sides, so that without a shift, a child with a sample has no other code.
  [[nodiscard]] BucketNode node_for(Index begin, Index end) const {
    const std::uint64_t low = std::max<std::uint64_t>(sample_[begin], 1) - 1;
    const std::uint64_t span = sample_[end - 1] - low;
    const auto shift = static_cast<std::uint16_t>(std::bit_width(span / ((end - begin) / least_samples_per_child)));
    return {low, used_, static_cast<std::uint16_t>((span >> shift) + 1), shift};
  }

  BucketMap& map_;
  const std::uint64_t* sample_;
  std::uint32_t used_ = 1;
};

}  // namespace

void BucketMap::fit(std::span<std::uint64_t> sample) {
  hwy::Sorter()(sample.data(), sample.size(), hwy::SortAscending());
  std::fill_n(has_one_code, buckets, false);
  TreeBuilder(*this, sample.data()).split(0, 0, std::ssize(sample), 1);
}

}  // namespace trommel::simd
