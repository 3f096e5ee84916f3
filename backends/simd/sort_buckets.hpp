// Splits the codes into buckets of about equal weight, whatever their distribution, by a radix tree over a sample.
// Uniform codes need the root alone, floats and clusters a second level, and codes that repeat often a third.
#pragma once

#include <span>

#include "common/base.hpp"

namespace trommel::simd {

using Bucket = std::uint16_t;

/// Divides a range of codes evenly among adjacent nodes. The first and last of those take all codes beyond it.
struct BucketNode {
  std::uint64_t low;
  std::uint32_t first_child;
  std::uint16_t last_offset;
  std::uint16_t shift;

  [[nodiscard]] std::uint32_t child(std::uint64_t code) const {
    return first_child +
           static_cast<std::uint32_t>(min_of<std::uint64_t>((max_of(code, low) - low) >> shift, last_offset));
  }
};

struct BucketMap {
  /// Their blocks of words then take a quarter of an L2 cache of 2 MiB.
  static constexpr Index most_buckets = 4096;
  /// A bucket's size then varies by a quarter.
  static constexpr Index samples_per_bucket = 16;
  /// Each level costs every row a look-up. What is still too heavy gets a pass of its own.
  static constexpr int most_levels = 4;

  static constexpr Index samples_for(Index buckets) { return (buckets - 1) * samples_per_bucket; }
  /// A level has a node for every four samples, and two more for each parent.
  static constexpr Index nodes_for(Index buckets) { return most_levels * samples_for(buckets) / 3 + 4; }

  Index buckets;
  BucketNode* nodes;  // from the root on. A leaf is its own child
  Bucket* bucket_of_leaf;
  bool* has_one_code;  // for each bucket
  int levels = 0;

  /// Fills the arrays, and sorts the sample.
  void fit(std::span<std::uint64_t> sample);
};

}  // namespace trommel::simd
