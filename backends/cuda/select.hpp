#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/rows.hpp"

namespace trommel::cuda {

void move_kept(const Queue& queue, const Compaction& compaction, const ColumnBatch& columns);

}  // namespace trommel::cuda
