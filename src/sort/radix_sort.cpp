// Least significant digit first. Each thread owns a run of the keys and a counter for each digit. The counters are laid
// out digit by digit, so that their scan gives every thread its place in every bucket, and the pass is stable.
#include "sort/radix_sort.hpp"

#include "cuda/sort.hpp"
#include "scan/scan.hpp"

namespace trommel::detail {
namespace {

constexpr int digit_bits = 8;
constexpr Index digits = Index{1} << digit_bits;

struct DigitPass {
  const std::uint64_t* from;
  std::uint64_t* to;
  int shift;
  Runs runs;
  Index run_count;
  Index* counters;

  [[nodiscard]] KOKKOS_FUNCTION Index& counter(Index run, std::uint64_t key) const {
    return counters[static_cast<Index>(key >> shift & (digits - 1)) * run_count + run];
  }
};

struct CountDigits : DigitPass {
  KOKKOS_FUNCTION void operator()(Index run) const {
    for (Index i = runs.begin(run), end = runs.end(run); i < end; ++i) ++counter(run, from[i]);
  }
};

struct MoveKeys : DigitPass {
  KOKKOS_FUNCTION void operator()(Index run) const {
    for (Index i = runs.begin(run), end = runs.end(run); i < end; ++i) to[counter(run, from[i])++] = from[i];
  }
};

template <class Space>
struct PortableSort : Steps<Space> {
  // Short runs keep a GPU busy. Long ones give a host thread many, whose counters fill cache lines of their own.
  static constexpr Index run_length = is_host<Space> ? 8192 : 256;

  std::uint64_t* sort_keys(std::uint64_t* keys, std::uint64_t* spare, Index size, int bits) const {
    Call& call = this->call;
    const Runs runs{size, run_length};
    for (int shift = 0; shift < bits; shift += digit_bits) {
      const auto frame = call.frame();
      const Index counters = digits * runs.count();
      const DigitPass pass{keys, spare, shift, runs, runs.count(), call.take_filled<Index>(counters, 0)};
      for_each(this->exec, "trommel::count_digits", runs.count(), CountDigits{pass});
      ordered_scan(*this, "trommel::place_digits", counters, InPlace<Sum<Index>>{{}, pass.counters});
      for_each(this->exec, "trommel::move_keys", runs.count(), MoveKeys{pass});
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
