#pragma once

#include "common/csv_convert.hpp"
#include "csv/layout.hpp"

namespace trommel::detail {

/// The type that loses nothing of a column with these kinds.
Type inferred_type(Kinds kinds, const Layout& layout);

csv::Storage storage_of(Type type);

/// Why a column that looked numeric is text, or nothing if that is no surprise.
std::optional<std::string> explain_text(const Source& source, const Layout& layout, std::size_t column,
                                        const csv::Findings& findings);

}  // namespace trommel::detail
