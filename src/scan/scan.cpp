#include "scan/scan.hpp"

#include "cuda/scan.hpp"

namespace trommel::detail {
namespace {

template <class Space>
struct PortableScan : Steps<Space> {
  void exclusive_sum(std::uint32_t* counts, Index size) const {
    ordered_scan(*this, "trommel::exclusive_sum", size, InPlace<Sum<std::uint32_t>>{{}, counts}, counts + size);
  }
};

template <class Space>
struct CudaScan : PortableScan<Space> {
  void exclusive_sum(std::uint32_t* counts, Index size) const { cuda::exclusive_sum(queue_of(*this), counts, size); }
};

}  // namespace

void exclusive_sum(Call& call, std::uint32_t* counts, Index size) {
  const auto frame = call.frame();
  with_steps<PortableScan, CudaScan>(call, [&](const auto& steps) { steps.exclusive_sum(counts, size); });
}

}  // namespace trommel::detail
