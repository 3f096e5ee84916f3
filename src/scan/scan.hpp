// Scans for the other families.
#pragma once

#include <trommel/detail/ordered_scan.hpp>

#include "core/steps.hpp"

namespace trommel::detail {

template <class Space, OrderedScan Scan>
void ordered_scan(const Steps<Space>& steps, const char* label, Index size, const Scan& scan,
                  typename Scan::Value* total = nullptr) {
  Call& call = steps.call;
  const auto frame = call.frame();
  ordered_scan(steps.exec, label, size, scan, call.take<typename Scan::Value>(scan_workspace(steps.exec, size)), total);
}

/// Turns `size` counts into `size` + 1 offsets, in place.
void exclusive_sum(Call& call, std::uint32_t* counts, Index size);

}  // namespace trommel::detail
