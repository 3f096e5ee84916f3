#pragma once

#include "common/base.hpp"

namespace trommel {

/// Spreads every bit of `key` over the whole word, one to one. The multiplier is 2^64 over the golden ratio.
TROMMEL_FUNCTION constexpr std::uint64_t hash(std::uint64_t key) {
  constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
  key = (key ^ key >> 32) * multiplier;
  key = (key ^ key >> 29) * multiplier;
  return key ^ key >> 32;
}

}  // namespace trommel
