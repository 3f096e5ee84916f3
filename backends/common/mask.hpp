#pragma once

#include "common/base.hpp"

namespace trommel {

/// An array of bool or of integers, as a predicate on its rows.
struct Mask {
  const void* data;
  Index width;

  TROMMEL_FUNCTION bool operator()(Index row) const {
    if (width == 1) return static_cast<const std::uint8_t*>(data)[row] != 0;
    if (width == 2) return static_cast<const std::uint16_t*>(data)[row] != 0;
    if (width == 4) return static_cast<const std::uint32_t*>(data)[row] != 0;
    return static_cast<const std::uint64_t*>(data)[row] != 0;
  }
};

}  // namespace trommel
