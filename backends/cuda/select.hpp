#pragma once

#include "common/mask.hpp"
#include "cuda/queue.hpp"

namespace trommel::cuda {

void list_kept(const Queue& queue, Mask mask, Index size, Index* kept, Index* count);

}  // namespace trommel::cuda
