// Least significant digit first.
#include "sort/radix_sort.hpp"

#include "core/steps.hpp"
#include "cuda/sort.hpp"
#include "rows/digit_pass.hpp"

namespace trommel::detail {
namespace {

template <class Space>
struct PortableSort : Steps<Space> {
  std::uint64_t* sort_keys(std::uint64_t* keys, std::uint64_t* spare, Index size, int bits) const {
    constexpr int digit_bits = 8;
    constexpr std::uint32_t digits = 1 << digit_bits;
    Call& call = this->call;
    for (int shift = 0; shift < bits; shift += digit_bits) {
      const auto frame = call.frame();
      const DigitPass pass = count_digits(call, {keys, sizeof *keys, digits, shift, digits - 1}, {size}, size);
      move_by_digit(call, pass, std::array{pair_of(keys, spare)});
      std::swap(keys, spare);
    }
    return keys;
  }
};

template <class Space>
struct CudaSort : PortableSort<Space> {
  std::uint64_t* sort_keys(std::uint64_t* keys, std::uint64_t* spare, Index size, int bits) const {
    return cuda::sort_keys(queue_of(*this), keys, spare, size, bits);
  }
};

}  // namespace

const std::uint64_t* sort_keys(Call& call, std::uint64_t* keys, Index size, int bits) {
  auto* spare = call.take<std::uint64_t>(size);
  const auto frame = call.frame();
  return with_steps<PortableSort, CudaSort>(
      call, [&](const auto& steps) { return steps.sort_keys(keys, spare, size, bits); });
}

}  // namespace trommel::detail
