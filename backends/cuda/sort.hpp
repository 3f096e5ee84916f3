#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/sort_job.hpp"

namespace trommel::cuda {

/// Any job, in one launch.
void sort_in_rounds(const Queue& queue, const SortJob& job);

/// CUB's passes take as long whatever the keys, and are quicker than rounds on some.
enum class Choice : std::uint8_t { rounds, cub, by_keys };

Choice choose_sort(const SortJob& job, bool may_wait);

/// Settles Choice::by_keys: `suits_cub`, which the host can read after a wait, becomes 1 or 0.
void judge_keys(const Queue& queue, const SortJob& job, Index* suits_cub);

void sort_with_cub(const Queue& queue, const SortJob& job);

}  // namespace trommel::cuda
