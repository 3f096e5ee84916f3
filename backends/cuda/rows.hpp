#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/rows.hpp"

namespace trommel::cuda {

void move_rows(const Queue& queue, const RowMove& move, const ColumnPair& column);

/// For random targets among more rows than the L2 cache holds. `Number` is int32_t or Index.
template <class Number>
void claim_by_windows(const Queue& queue, const Claims<Number>& claims);

}  // namespace trommel::cuda
