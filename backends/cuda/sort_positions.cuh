// Where a row of a batch is likely to end up: from its code, and from its segment.
#pragma once

#include "cuda/sort_agenda.cuh"

namespace trommel::cuda::sorting {

/// Which segment each row of a tile is in.
class TileSegments {
 public:
  struct Segment {
    int begin;
    int end;
  };

  /// For a whole block. A barrier has to follow.
  __device__ void mark(const Segments& segments, const Batch& batch) {
    if (thread() < groups) groups_[thread()] = {};
    if (thread() == 0) longest_ = 0;
    __syncthreads();
    unsigned longest = 0;
    for (Index s = batch.first_segment + thread(); s < batch.first_segment + batch.segments; s += threads) {
      const int begin = static_cast<int>(segments.start(s) - batch.rows.begin);
      const int end = static_cast<int>(segments.start(s + 1) - batch.rows.begin);
      if (begin == end) continue;
      longest = max_of<unsigned>(longest, end - begin);
      atomicOr(&groups_[begin / warp_size].heads, 1U << begin % warp_size);
      for (int group = begin / warp_size; group * warp_size < end; ++group) {
        if (begin <= group * warp_size) groups_[group].begin = begin;
        if (end >= min_of((group + 1) * warp_size, static_cast<int>(batch.rows.size))) groups_[group].end = end;
      }
    }
    longest = warp_max(longest);
    if (lane() == 0) atomicMax(&longest_, longest);
  }

  [[nodiscard]] __device__ unsigned longest() const { return longest_; }

  [[nodiscard]] __device__ Segment around(int row) const {
    const Group group = groups_[static_cast<unsigned>(row) / warp_size];
    const unsigned in_group = static_cast<unsigned>(row) % warp_size;
    const unsigned earlier = group.heads << (warp_size - 1 - in_group);
    const unsigned later = group.heads >> in_group & ~1U;
    const int begin = row - __clz(static_cast<int>(earlier));
    const int end = row + __clz(static_cast<int>(__brev(later)));
    return {earlier != 0 ? begin : group.begin, later != 0 ? end : group.end};
  }

 private:
  /// 32 rows.
  struct alignas(8) Group {
    unsigned heads;       // those that start a segment
    std::uint16_t begin;  // of the first row's segment
    std::uint16_t end;    // of the last row's
  };

  static constexpr int groups = most_tile_rows / warp_size;

  Group groups_[groups];
  unsigned longest_;
};

/// How far a code is on the way from a tile's least to its greatest, as a fraction of 32 bits. It never falls as the
/// code rises; the rest only decides how evenly bins are filled.
template <class Code>
struct ShareOfCode {
  Code least;
  int bits;

  __device__ unsigned operator()(Code code) const {
    constexpr int code_bits = 8 * sizeof(Code);
    return static_cast<unsigned>((code - least) << (code_bits - bits) >> (code_bits - 32));
  }
};

/// The same for floats of many magnitudes, most of whose codes are for values next to zero.
template <class Code>
class ShareOfValue {
 public:
  __device__ static bool suits(const Bounds<Code>& bounds) {
    return bounds.greatest - bounds.least > 4 * lowest_bit(Code{Coder::infinity}) &&
           isfinite(value_of(bounds.greatest) - value_of(bounds.least));
  }

  __device__ explicit ShareOfValue(const Bounds<Code>& bounds)
      : least_(value_of(bounds.least)), scale_(0x1p32F / (value_of(bounds.greatest) - least_)) {}

  __device__ unsigned operator()(Code code) const {
    return __float2uint_rz(static_cast<float>((value_of(code) - least_) * scale_));
  }

 private:
  using Coder = FloatCoder<Code>;
  using Float = std::conditional_t<sizeof(Code) == 8, double, float>;

  __device__ static Float value_of(Code code) {
    const Code bits = code >= Coder::sign ? code - Coder::sign : Coder::sign | (Coder::sign - code);
    Float value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }

  Float least_;
  Float scale_;
};

}  // namespace trommel::cuda::sorting
