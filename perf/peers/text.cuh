// One string on the device, and the comparator that a user would write for it.
#pragma once

#include "strings.hpp"

namespace trommel::perf::cccl {

struct Text {
  const unsigned char* bytes;
  int size;

  __host__ __device__ bool operator<(const Text& other) const {
    const int common = size < other.size ? size : other.size;
    for (int at = 0; at < common; ++at) {
      if (bytes[at] != other.bytes[at]) return bytes[at] < other.bytes[at];
    }
    return size < other.size;
  }
};

struct TextOf {
  Strings strings;

  __host__ __device__ Text operator()(int row) const {
    const bool is_fixed = strings.offsets == nullptr;
    const std::int64_t start = is_fixed ? row * strings.width : strings.offsets[row];
    const std::int64_t size = is_fixed ? strings.width : strings.offsets[row + 1] - start;
    return {reinterpret_cast<const unsigned char*>(strings.chars + start), static_cast<int>(size)};
  }
};

}  // namespace trommel::perf::cccl
