#pragma once

#include <trommel/csv.hpp>

#include "csv/sample.hpp"

namespace trommel::detail {

/// How many records detection looks at.
constexpr std::size_t sampled_records = 1000;

/// The dialect of the records from `offset` on. The delimiter is detected unless it is given.
csv::Dialect detect_dialect(const Source& source, Index offset, std::optional<Delimiter> delimiter);

/// "comma", "tab" and so on.
std::string describe(csv::Dialect dialect);

}  // namespace trommel::detail
