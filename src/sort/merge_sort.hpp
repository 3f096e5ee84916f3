#pragma once

#include "common/sort_job.hpp"
#include "core/call.hpp"

namespace trommel::detail {

/// The portable sort of segments, or of all rows as one. It never waits. `spare` has room for the keys and values, and
/// may be the job's source.
void merge_sort(Call& call, const SortJob& job, const KeyedRows& spare);

}  // namespace trommel::detail
