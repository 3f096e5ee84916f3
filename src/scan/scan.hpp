// Scans for the other families.
#pragma once

#include <trommel/detail/ordered_scan.hpp>

#include "core/steps.hpp"

namespace trommel::detail {

/// The portable scan, as part of a portable step.
template <class Space, OrderedScan Scan>
void ordered_scan(const Steps<Space>& steps, const char* label, Index size, const Scan& scan,
                  typename Scan::Value* total = nullptr) {
  Call& call = steps.call;
  const auto frame = call.frame();
  ordered_scan(steps.exec, label, scan, {size}, total, [&](Index bytes) -> void* { return call.take<char>(bytes); });
}

/// Turns `size` counts into `size` + 1 offsets, in place, on the call's path. For uint32_t and Index.
template <class Count>
void exclusive_sum(Call& call, Count* counts, Index size);

}  // namespace trommel::detail
