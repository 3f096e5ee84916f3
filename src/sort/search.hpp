#pragma once

#include "common/key_order.hpp"
#include "core/call.hpp"

namespace trommel::detail {

/// Adjacent ranges of 2^`shift` codes, of which the last has no end.
struct Bins {
  Index count;
  std::uint64_t first_code = 0;
  int shift = 0;
};

/// Writes where each bin starts and the last ends, among keys that are sorted by bin. Takes no scratch.
void find_offsets(const Call& call, const KeyOrder& order, const void* keys, Extent extent, const Bins& bins,
                  const Output& offsets);

}  // namespace trommel::detail
