#pragma once

#include <trommel/detail/cuda/queue.hpp>

namespace trommel::cuda {

/// Returns whichever of `keys` and `spare` holds the result.
std::uint64_t* sort_keys(const Queue& queue, std::uint64_t* keys, std::uint64_t* spare, Index size, int bits);

}  // namespace trommel::cuda
