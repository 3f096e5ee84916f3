// Whether a gather's result fits, found out before any of it is allocated.
#pragma once

#include "strings/gather.hpp"

namespace trommel::detail {

/// What columns take for each row, besides the bytes of strings.
double fixed_bytes_per_row(std::span<const Column> columns);

/// Refuses a result of so many rows and bytes, unless it fits.
void require_memory_for_rows(const Call& call, Index rows, double bytes, std::optional<Index> max_bytes = {});

/// The same for all that gather_columns would make. Waits, if there are strings.
void require_result_to_fit(const Call& call, std::initializer_list<SelectedColumns> parts,
                           std::optional<Index> max_bytes);

}  // namespace trommel::detail
