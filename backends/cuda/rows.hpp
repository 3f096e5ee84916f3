#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/rows.hpp"

namespace trommel::cuda {

void move_rows(const Queue& queue, const RowMove& move, const ColumnPair& column);

}  // namespace trommel::cuda
