// How the host's tuned sort cuts up its rows: into tiles of short segments, stripes for threads, and buckets.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/call.hpp"
#include "simd/sort.hpp"

namespace trommel::detail::in_caches {

using simd::Bucket;
using simd::BucketMap;
using simd::RowRange;

/// Short segments that start within so many rows are sorted together, to share the cost of starting.
constexpr Index tile_rows = 2048;

/// One thread sorts these sooner than all of them meet three times.
constexpr Index most_unshared_rows = 4096;

/// In the cache, this many are sorted a quarter faster than four times as many.
constexpr Index bucket_rows = 16384;

/// In a smaller bucket, threads would mostly write to the same cache lines.
constexpr Index least_bucket_rows = 1024;

/// Below this, vqsort's start costs more than it saves.
constexpr Index least_vqsort_rows = 1024;

/// Several items for each thread let the fast ones make up for the slow.
constexpr Index items_per_thread = 4;

inline Segments segments_at(const Index* offsets, Index count) { return {{offsets, true, true}, count}; }

inline RowRange rows_of(const Segments& segments, Index first, Index last) {
  return {segments.start(first), segments.start(last)};
}

inline RowRange part_of(RowRange rows, Index part, Index parts) {
  return {rows.begin + rows.size() * part / parts, rows.begin + rows.size() * (part + 1) / parts};
}

/// A stripe has to be long to fill the blocks of all buckets many times.
inline Index stripes_of(RowRange rows, Index threads) {
  return threads * std::clamp<Index>(rows.size() / threads >> 18, 1, items_per_thread);
}

inline Index buckets_for(Index rows, Index threads) {
  // If one pass cannot do, the first leaves buckets that are still worth sharing.
  if (rows > BucketMap::most_buckets * simd::most_cached_rows * 2 / 3) return 256;
  // Beyond 2^24 rows, more buckets cost as much as larger ones do.
  const Index for_caches = std::min(rows / bucket_rows, static_cast<Index>(std::sqrt(rows)) / 4);
  const Index for_threads = std::min(items_per_thread * threads, rows / least_bucket_rows);
  // The sample grows with the buckets, and this one shows each of a few dozen distinct keys as heavy.
  const Index for_repeats = std::min<Index>(128, rows / 4096);
  return std::clamp<Index>(std::max({for_caches, for_threads, for_repeats}), 8, BucketMap::most_buckets);
}

/// Where the rows of each stripe go in each bucket.
struct Partition {
  RowRange rows;
  Index stripes;
  Index buckets;
  Index pitch = round_up(buckets, 32);  // keeps threads off each other's lines
  Index* places;
  Index* starts;
  bool* has_one_code;

  Partition(Call& call, RowRange all, Index stripe_count, Index bucket_count)
      : rows(all),
        stripes(stripe_count),
        buckets(bucket_count),
        places(call.take<Index>(stripes * pitch)),
        starts(call.take<Index>(buckets + 1)),
        has_one_code(call.take<bool>(buckets)) {}

  [[nodiscard]] RowRange rows_of_stripe(Index stripe) const { return part_of(rows, stripe, stripes); }
  [[nodiscard]] std::span<Index> places_of(Index stripe) const {
    return {places + stripe * pitch, places + stripe * pitch + buckets};
  }
  [[nodiscard]] RowRange rows_in(Index bucket) const { return {starts[bucket], starts[bucket + 1]}; }
  [[nodiscard]] Segments segments() const { return segments_at(starts, buckets); }

  void turn_counts_into_places() const {
    Index place = starts[0] = rows.begin;
    for (Index bucket = 0; bucket < buckets; ++bucket) {
      for (Index stripe = 0; stripe < stripes; ++stripe) place += std::exchange(places_of(stripe)[bucket], place);
      starts[bucket + 1] = place;
    }
  }

  /// Of a bucket that has any.
  [[nodiscard]] Index first_row_of(Index bucket, const Bucket* bucket_of_row) const {
    Index stripe = 0;
    while (stripe + 1 < stripes && places_of(stripe + 1)[bucket] == starts[bucket]) ++stripe;
    return std::find(bucket_of_row + rows_of_stripe(stripe).begin, bucket_of_row + rows.end, bucket) - bucket_of_row;
  }
};

}  // namespace trommel::detail::in_caches
