#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/digit_pass.hpp"
#include "common/rows.hpp"

namespace trommel::cuda {

constexpr int digit_tile_rows = 4096;

void count_digits(const Queue& queue, const DigitPass& pass);
void move_by_digit(const Queue& queue, const DigitPass& pass, const ColumnBatch& columns);

}  // namespace trommel::cuda
