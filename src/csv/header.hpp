// Tells titles, header and rows apart. Where the text does not settle it, these throw, naming the option that would.
#pragma once

#include "csv/profile.hpp"

namespace trommel::detail {

/// How many of the first records are titles above the table.
std::size_t count_titles(const Source& source, Records records, const csv::Notation& notation);

/// `below` profiles the other records, at the first's width.
bool first_is_header(const Source& source, Records records, const Profiles& below, const csv::Notation& notation,
                     bool comment_has_names);

/// R's write.table gives every row a quoted name, and the header no field for it.
bool header_omits_row_names(Records records);

}  // namespace trommel::detail
