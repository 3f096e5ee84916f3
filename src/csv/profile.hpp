// What sampled records show of their columns.
#pragma once

#include <optional>

#include "common/csv_value.hpp"
#include "csv/sample.hpp"

namespace trommel::detail {

/// What a cell suggests about the table's shape. Codes, dates and numbers with other marks count as figures, and
/// placeholders such as "-" as nothing.
enum class Content : std::uint8_t { nothing, figures, words };
Content content_of(const SampledCell& cell, const csv::Notation& notation);

struct Profile {
  bool is_wanted = true;
  Kinds kinds = 0;
  Kinds family = 0;  // of the first typed value
  Index numbers = 0;
  Index values = 0;                // of that family
  Index texts = 0;                 // all others but nulls
  bool has_decimal_point = false;  // in a number such as 5.60; not 1.234
  Index decimal_commas = 0;        // texts such as 5,60; not 1,234, whose comma may group thousands
  Index other_marks = 0;           // texts that other decimal and thousands marks would make numbers
  std::optional<SampledCell> first_text = std::nullopt;
  Content content = Content::nothing;  // the greatest of any cell

  [[nodiscard]] bool is_typed() const { return content == Content::figures; }
};

using Profiles = std::vector<Profile>;

/// Adds the records that are sound and have a field for each profile.
void extend_profiles(Profiles& profiles, Records records, const csv::Notation& notation);

Profiles profile_columns(Records records, std::size_t width, const csv::Notation& notation);

/// The field count that most records have; of several, the greatest.
std::size_t usual_width(Records records);

}  // namespace trommel::detail
