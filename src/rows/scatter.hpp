// Scattering for the other families.
#pragma once

#include <trommel/rows.hpp>

#include "rows/columns.hpp"

namespace trommel::detail {

/// Unlike scatter_rows, this allows a target to be repeated, and its last row then wins.
void scatter_columns(Call& call, const RowIndices& targets, Extent extent, std::span<const ColumnPair> columns,
                     const ScatterOptions& options = {});

}  // namespace trommel::detail
