#pragma once

#include "common/csv_value.hpp"
#include "csv/sample.hpp"

namespace trommel::detail {

/// The trimmed text of each cell.
std::vector<std::string> names_in(const Record& record, const csv::Dialect& dialect);

/// The names in the last comment, or else the first, if it has one for each column. Otherwise none.
std::vector<std::string> names_in_comments(std::span<const std::string> comments, csv::Dialect dialect,
                                           const csv::Notation& notation, std::size_t width);

/// Calls empty names c0, c1, ... by position, and gives a repeated one a suffix .1, .2, ... that no other has.
std::vector<std::string> made_unique(std::vector<std::string> names);

}  // namespace trommel::detail
