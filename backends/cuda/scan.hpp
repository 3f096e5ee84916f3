#pragma once

#include "cuda/queue.hpp"

namespace trommel::cuda {

void exclusive_sum(const Queue& queue, std::uint32_t* counts, Index size);

}  // namespace trommel::cuda
