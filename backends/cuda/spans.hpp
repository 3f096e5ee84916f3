#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/spans.hpp"

namespace trommel::cuda {

/// `Work` is CopyBytes or ListPairs, and the tiling has its costs.
template <class Work>
void make_tiles(const Queue& queue, const Work& work, const Tiling& tiling, const Cut* cuts);

}  // namespace trommel::cuda
