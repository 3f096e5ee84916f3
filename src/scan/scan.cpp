#include "scan/scan.hpp"

#include <trommel/detail/kernels.hpp>

namespace trommel::detail {

template <class Count>
void exclusive_sum(Call& call, Count* counts, Index size) {
  const auto frame = call.frame();
  scan_in_order(launch_of(call, "trommel::exclusive_sum"), InPlace<Sum<Count>>{{}, counts}, {size}, counts + size);
}

template void exclusive_sum(Call&, std::uint32_t*, Index);
template void exclusive_sum(Call&, Index*, Index);

}  // namespace trommel::detail
