// What sampled records show of their columns.
#pragma once

#include <optional>

#include "common/number.hpp"
#include "csv/sample.hpp"

namespace trommel::detail {

/// What a cell suggests about the table's shape. Codes, dates and numbers with decimal commas count as figures, and
/// placeholders such as "-" as nothing.
enum class Content : std::uint8_t { nothing, figures, words };
Content content_of(const csv::Cell& cell);

bool is_empty(const csv::Cell& cell);

struct Profile {
  Kinds kinds = 0;
  Index numbers = 0;
  Index texts = 0;
  Index decimal_commas = 0;  // among the texts
  std::optional<csv::Cell> first_text = std::nullopt;
  Content content = Content::nothing;  // the greatest of any cell

  [[nodiscard]] bool is_typed() const { return content == Content::figures; }
};

/// The profiles of `width` columns, over the records of that width.
std::vector<Profile> profile_columns(Records records, std::size_t width);

/// The field count that most records have; of several, the greatest.
std::size_t usual_width(Records records);

}  // namespace trommel::detail
