#include "csv/profile.hpp"

#include <algorithm>
#include <map>

#include "csv/powers_of_five.hpp"

namespace trommel::detail {
namespace {

constexpr std::string_view digits = "0123456789";

bool has_only(std::string_view text, std::string_view allowed) {
  return text.find_first_not_of(allowed) == std::string_view::npos;
}

Kinds kinds_of(const csv::Cell& cell) {
  const csv::Cell core = cell.trimmed();
  return parse_number(core.begin, core.end, false, powers_of_five().data()).kinds;
}

Content content_of_text(const csv::Cell& cell) {
  const csv::Cell core = cell.trimmed();
  const std::string_view text = spelling_of(core);
  const Scanner word{core.begin, core.end};
  if (has_only(text, "-.?*{}") || word.is("none") || word.is("#n/a")) return Content::nothing;
  const bool is_timestamp = text.size() > 10 && text[4] == '-' && text[10] == 'T';
  const bool has_only_figures = has_only(text, is_timestamp ? "0123456789+-.:TZ" : "0123456789+-.,:/ ");
  return has_only_figures && text.find_first_of(digits) != std::string_view::npos ? Content::figures : Content::words;
}

Content content_of(const csv::Cell& cell, Kinds kinds) {
  if (kinds == kind::text) return content_of_text(cell);
  return kinds == kind::null ? Content::nothing : Content::figures;
}

/// Such as 5,60 or 1.234,5. Not 1,234, whose comma may group thousands.
bool has_decimal_comma(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos || comma == 0) return false;
  const std::string_view fraction = text.substr(comma + 1);
  return has_only(text.substr(0, comma), "0123456789+-.") && has_only(fraction, digits) && !fraction.empty() &&
         fraction.size() != 3;
}

void add_cell(Profile& profile, const csv::Cell& cell) {
  const Kinds kinds = kinds_of(cell);
  profile.kinds |= kinds;
  if (profile.content != Content::words) profile.content = std::max(profile.content, content_of(cell, kinds));
  if (kinds == kind::text) {
    if (profile.texts++ == 0) profile.first_text = cell;
    if (has_decimal_comma(spelling_of(cell.trimmed()))) ++profile.decimal_commas;
  } else if (kinds != kind::null) {
    ++profile.numbers;
  }
}

}  // namespace

Content content_of(const csv::Cell& cell) { return content_of(cell, kinds_of(cell)); }

bool is_empty(const csv::Cell& cell) { return spelling_of(cell.trimmed()).empty(); }

std::vector<Profile> profile_columns(Records records, std::size_t width) {
  std::vector<Profile> profiles(width);
  for (const Record& record : records) {
    if (record.cells.size() != width) continue;
    for (std::size_t c = 0; c < width; ++c) add_cell(profiles[c], record.cells[c]);
  }
  return profiles;
}

std::size_t usual_width(Records records) {
  std::map<std::size_t, Index> frequencies;
  for (const Record& record : records) ++frequencies[record.cells.size()];
  std::pair<Index, std::size_t> best;
  for (const auto& [width, frequency] : frequencies) best = std::max(best, {frequency, width});
  return best.second;
}

}  // namespace trommel::detail
