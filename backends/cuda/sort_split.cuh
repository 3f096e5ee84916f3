// The digit that a range of rows is split by.
#pragma once

#include "cuda/sort_block.cuh"

namespace trommel::cuda::sorting {

/// Divides the codes within some bounds into equal parts, whose numbers are the digits.
class Split {
 public:
  Split() = default;

  __device__ Split(const Bounds<std::uint64_t>& bounds, int ways)
      : least_(bounds.least), shift_(max_of(bit_width(bounds.greatest - least_) - step_bits, 0)) {
    steps_ = step_of(bounds.greatest) + 1;
    ways_ = static_cast<int>(min_of<unsigned>(ways, steps_));
    scale_ = ways_ == steps_ ? one : (ways_ * one - 1) / steps_;
  }

  [[nodiscard]] __device__ int ways() const { return ways_; }
  [[nodiscard]] __device__ bool covers(const Bounds<std::uint64_t>& codes) const {
    return codes.least >= least_ && (codes.greatest - least_) >> shift_ < steps_;
  }
  [[nodiscard]] __device__ bool has_one_code_each() const { return scale_ == one; }

  /// Below most_ways, even for a code that is not covered.
  template <class Code>
  [[nodiscard]] __device__ unsigned digit_of(Code code) const {
    return step_of(code) * scale_ / one;
  }

  /// Those of the codes within `all` that have the digit. There has to be one.
  [[nodiscard]] __device__ Bounds<std::uint64_t> codes_with(unsigned digit, const Bounds<std::uint64_t>& all) const {
    return {digit == digit_of(all.least) ? all.least : least_with(digit),
            digit == digit_of(all.greatest) ? all.greatest : least_with(digit + 1) - 1};
  }

 private:
  static constexpr int step_bits = 20;
  static constexpr unsigned one = 1U << (32 - most_digit_bits);  // in fixed point

  template <class Code>
  [[nodiscard]] __device__ unsigned step_of(Code code) const {
    return static_cast<unsigned>((code - static_cast<Code>(least_)) >> shift_);
  }

  [[nodiscard]] __device__ std::uint64_t least_with(unsigned digit) const {
    return least_ + (std::uint64_t{(digit * one - 1) / scale_ + 1} << shift_);
  }

  std::uint64_t least_;
  int shift_;
  unsigned steps_;
  unsigned scale_;
  int ways_;
};

/// A range's roughness is how much its size differs from its neighbours', as a share of it.
constexpr float unknown_roughness = -1;

/// Fewer ways write longer runs and leave fuller batches, but a part that turns out too long costs a round.
__device__ inline int ways_for(Index size, int capacity, std::uint64_t span, float roughness) {
  constexpr float few_ways = 128;
  if (span < most_ways) return most_ways;
  const float parts = static_cast<float>(size) / static_cast<float>(capacity);
  if (roughness > 1.0F / 16) return parts > few_ways ? most_ways : most_ways / 2;
  float ways = max_of(2 * parts, few_ways);
  if (parts > most_ways) {
    ways = max_of(sqrtf(parts * 17 / 16), few_ways);
    if (ways > most_ways) ways = 2 * few_ways;  // a further round is certain
  } else if (roughness != unknown_roughness) {
    // Parts vary more than the range by the root of their number, and by one code where they have few.
    ways = parts * (1 + 4 * roughness * sqrtf(parts) + parts / static_cast<float>(span));
  }
  return static_cast<int>(min_of<float>(ceilf(ways + 0.01F), most_ways));
}

}  // namespace trommel::cuda::sorting
