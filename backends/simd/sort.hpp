// One item of each step of the sort. Rows come from any arrays like the job's, where they have the same positions.
#pragma once

#include <span>

#include "common/sort_job.hpp"
#include "simd/built.hpp"
#include "simd/sort_buckets.hpp"

namespace trommel::simd {

struct RowRange {
  Index begin;
  Index end;

  [[nodiscard]] Index size() const { return end - begin; }
};

/// The most that a thread sorts at once. At 16 bytes a row, they fill an L2 cache of 2 MiB.
constexpr int cached_row_bits = 17;
constexpr Index most_cached_rows = Index{1} << cached_row_bits;

/// Bytes of a thread's own memory, which starts at a cache line. They also do to distribute into a 16th as many
/// buckets.
constexpr Index own_bytes_for(Index rows) { return 16 * round_up(min_of(rows, most_cached_rows), 16); }

/// The codes of `rows`, from codes[0] on.
void encode(const KeyOrder& order, const void* keys, RowRange rows, std::uint64_t* codes);

bool are_in_order(const KeyOrder& order, const void* keys, RowRange rows);

/// Notes each row's bucket, and counts the rows of each bucket.
void classify(const KeyOrder& order, const void* keys, RowRange rows, const BucketMap& map, Bucket* bucket_of_row,
              Index* counts);

/// Moves each row to its bucket's next place, counting from `places`. A column stays if `to` has none.
void distribute(const SortJob& job, KeyedRows from, KeyedRows to, RowRange rows, const Bucket* bucket_of_row,
                std::span<const Index> places, char* memory);

/// These write the job's result. Given one key for all, the first reads no others.
void copy_to_result(const SortJob& job, KeyedRows from, RowRange rows, const void* only_key);
void sort_in_cache(const SortJob& job, KeyedRows from, const Segments& segments, Index first, Index last, char* memory);

/// Declines, and writes nothing, unless the rows are keys alone and those that are equal have the same bits.
bool try_vqsort(const SortJob& job, KeyedRows from, RowRange rows);

}  // namespace trommel::simd
