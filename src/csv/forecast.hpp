#pragma once

#include "common/csv_blocks.hpp"
#include "csv/source.hpp"

namespace trommel::detail {

/// How many more fields a byte holds from `middle` to `end` than from `begin` to `middle`, by a few probes of each.
/// It is exactly 1 where the difference could be chance.
double relative_density(const Source& source, const csv::Dialect& dialect, Index begin, Index middle, Index end);

}  // namespace trommel::detail
