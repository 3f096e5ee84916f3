// Others' sorts and searches.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "peer.hpp"

struct CUstream_st;

namespace trommel::perf {

struct SortArrays {
  std::variant<std::uint32_t*, std::uint64_t*, float*, double*> keys;
  std::uint32_t* values;  // or null
  std::int64_t size;
};

/// Segments of std::uint32_t keys with values.
struct SegmentOffsets {
  const int* offsets;
  std::int64_t count;
};

struct SearchArrays {
  const std::uint32_t* sorted;
  std::int64_t size;
  const std::uint32_t* queries;
  std::uint32_t* positions;
  std::int64_t query_count;
};

/// Defined only in a build with CUDA. The sorts overwrite their arrays, and may leave the result in others of their
/// own.
namespace cccl {

std::function<void()> radix_sort(CUstream_st* stream, const SortArrays& arrays, int bits);
std::function<void()> segmented_sort(CUstream_st* stream, const SortArrays& arrays, SegmentOffsets segments);
std::function<void()> lower_bound(CUstream_st* stream, const SearchArrays& arrays);

}  // namespace cccl

/// These sort a copy of the arrays, in the layout that suits them.
namespace host {

/// IPS4o, which is not stable; and the parallel std::stable_sort for pairs, or vqsort for keys on one thread.
std::vector<Peer> sorts(int threads, const SortArrays& arrays);

/// OpenMP loops around std::stable_sort and std::lower_bound.
Peer segmented_sort(int threads, const SortArrays& arrays, SegmentOffsets segments);
Peer lower_bound(int threads, const SearchArrays& arrays);

}  // namespace host
}  // namespace trommel::perf
