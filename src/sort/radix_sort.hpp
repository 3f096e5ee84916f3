#pragma once

#include "core/call.hpp"

namespace trommel::detail {

/// Sorts keys below 2^`bits`. Returns the result: `keys`, or scratch memory. Overwrites `keys` either way.
const std::uint64_t* sort_keys(Call& call, std::uint64_t* keys, Index size, int bits);

}  // namespace trommel::detail
