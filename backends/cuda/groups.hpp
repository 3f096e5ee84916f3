#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/row_tables.hpp"

namespace trommel::cuda {

template <class Table, class Row, bool Inserts>
void consult(const Queue& queue, const Consult<Table, Row, Inserts>& step, Index rows);

}  // namespace trommel::cuda
