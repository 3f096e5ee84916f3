// Sorting for the other families.
#pragma once

#include "common/sort_job.hpp"
#include "core/call.hpp"

namespace trommel::detail {

/// On the call's path. Scratch: a copy of the keys and values, and a little more.
void sort_rows(Call& call, const SortJob& job);

/// The steps that it chooses from, besides CUDA's.
void sort_portably(Call& call, const SortJob& job);
void sort_in_caches(Call& call, const SortJob& job);

}  // namespace trommel::detail
