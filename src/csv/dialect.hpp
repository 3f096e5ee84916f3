#pragma once

#include "csv/options.hpp"
#include "csv/sample.hpp"

namespace trommel::detail {

/// The records from `offset` on, split by the delimiter that fits them best.
Sample sample_with_best_delimiter(const Source& source, Index offset, const CsvOptions& options, Sample::Extent extent,
                                  const csv::Notation& notation);

/// "comma", "tab" and so on.
std::string describe(csv::Dialect dialect);

}  // namespace trommel::detail
