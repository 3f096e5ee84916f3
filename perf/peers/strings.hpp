// CUB and Thrust on strings and joins, with their scratch memory ready-made. Defined only in a build with CUDA.
#pragma once

#include <variant>

#include "cccl.hpp"

namespace trommel::perf::cccl {

struct Strings {
  char* chars;
  std::int64_t* offsets;  // or null, with a width
  std::int64_t width;
  std::int64_t size;
};

/// Fetches the total length, as Trommel's call does.
Run gather_strings(CUstream_st* stream, const int* indices, Strings from, Strings to);

Run sort_strings(CUstream_st* stream, Strings strings, int* order);

struct JoinSide {
  std::variant<const std::int32_t*, const std::int64_t*, Strings> keys;
  std::int64_t size;
};

/// Has the size of the result. The join still computes and fetches that, as it would have to before allocating.
struct Pairs {
  int* left;
  int* right;
  std::int64_t size;
};

/// Sorts the right keys and searches them for the left ones, which gives the pairs in order.
Run inner_join(CUstream_st* stream, const JoinSide& left, const JoinSide& right, Pairs pairs);

}  // namespace trommel::perf::cccl
