#include "csv/profile.hpp"

#include <algorithm>
#include <map>

#include "common/csv_quick.hpp"

namespace trommel::detail {
namespace {

bool has_only(std::string_view text, std::string_view allowed) {
  return text.find_first_not_of(allowed) == std::string_view::npos;
}

Scanner scanner_of(std::string_view text) { return {text.data(), text.data() + text.size()}; }

/// `so_far` suggests a short cut.
Kinds kinds_of(std::string_view core, const csv::Notation& notation, Kinds so_far = 0) {
  if (!core.empty() && core.size() < 31 && notation.nulls == nullptr) {
    const csv::Excerpt text{core.data() - csv::quick_bytes_before};
    constexpr std::uint32_t begin = csv::quick_bytes_before;
    const csv::QuickCell cell(text, begin, begin + static_cast<std::uint32_t>(core.size()), text.word(begin));
    Kinds kinds = 0;
    if (has(so_far, kind::fraction)) {
      kinds = cell.read<csv::Storage::float64>({}, notation).kinds;
    } else {
      kinds = (has(so_far, kind::date) ? cell.read<csv::Storage::date>({}, notation)
                                       : cell.read<csv::Storage::integer>({}, notation))
                  .kinds;
    }
    if (kinds != 0) return kinds;
  }
  return csv::infer_value(scanner_of(core), notation, csv::Storage::string, false).kinds;
}

/// What spreadsheets make of numbers and dates: $5, 5 %, 09-Mar-24.
bool is_formatted(std::string_view core) {
  if (MomentReader(scanner_of(core)).read("%d-%b-%y").kinds != kind::text) return true;
  for (const std::string_view unit : {"$", "\u20ac", "\u00a3", "%"}) {
    const std::size_t at = core.find(unit);
    if (at == std::string_view::npos) continue;
    const std::string amount = std::string(core).erase(at, unit.size());
    return has_only(amount, "0123456789+-., ") && std::ranges::any_of(amount, is_digit);
  }
  return false;
}

Content content_of(std::string_view core, Kinds kinds) {
  if (kinds != kind::text) return kinds == kind::null ? Content::nothing : Content::figures;
  if (has_only(core, "-.?*{}") || scanner_of(core).is("none") || scanner_of(core).is("#n/a")) return Content::nothing;
  const bool is_timestamp = core.size() > 10 && core[4] == '-' && core[10] == 'T';
  const bool has_only_figures = has_only(core, is_timestamp ? "0123456789+-.:TZ" : "0123456789+-.,:/ ");
  const bool is_figure =
      (has_only_figures && std::ranges::any_of(core, is_digit)) || Numeral(scanner_of(core), {','}).is_number();
  return is_figure || is_formatted(core) ? Content::figures : Content::words;
}

void try_other_marks(Profile& profile, std::string_view core, const csv::Notation& notation) {
  const auto kinds_with = [&](NumberMarks marks) { return Numeral(scanner_of(core), marks).kinds(notation.powers); };
  const Kinds with_comma = kinds_with({',', '.'});
  if (with_comma == kind::fraction && core.find(',') != std::string_view::npos) ++profile.decimal_commas;
  if (with_comma != kind::text || kinds_with({'.', ','}) != kind::text) ++profile.other_marks;
}

void add_cell(Profile& profile, const SampledCell& cell, const csv::Notation& notation) {
  const std::string_view core = cell.trimmed();
  const Kinds kinds = kinds_of(core, notation, profile.kinds);
  profile.kinds |= kinds;
  if (profile.content != Content::words) profile.content = std::max(profile.content, content_of(core, kinds));
  if (profile.family == 0) profile.family = family_of(kinds);
  if (has(kinds, kind::values & ~profile.family)) {
    ++profile.texts;
    if (!profile.first_text || cell.spelling.data() < profile.first_text->spelling.data()) profile.first_text = cell;
    if (profile.content != Content::words) try_other_marks(profile, core, notation);
  } else if (kinds != kind::null) {
    ++profile.values;
    if (has(kinds, kind::numbers)) ++profile.numbers;
    if (kinds == kind::fraction && !profile.has_decimal_point) {
      profile.has_decimal_point = core.find('.') != std::string_view::npos;
    }
  }
}

/// Then nothing that follows would change what is made of the column.
bool is_plainly_words(const Profile& profile, Index records) {
  return profile.content == Content::words && profile.values == 0 && profile.texts > 1 + records / 8;
}

}  // namespace

Content content_of(const SampledCell& cell, const csv::Notation& notation) {
  return content_of(cell.trimmed(), kinds_of(cell.trimmed(), notation));
}

void extend_profiles(Profiles& profiles, Records records, const csv::Notation& notation) {
  for (const Record& record : records) {
    if (record.cells.size() != profiles.size() || record.syntax.is_bad()) continue;
    for (std::size_t c = 0; c < profiles.size(); ++c) {
      if (profiles[c].is_wanted && !is_plainly_words(profiles[c], std::ssize(records))) {
        add_cell(profiles[c], record.cells[c], notation);
      }
    }
  }
}

Profiles profile_columns(Records records, std::size_t width, const csv::Notation& notation) {
  Profiles profiles(width);
  extend_profiles(profiles, records, notation);
  return profiles;
}

std::size_t usual_width(Records records) {
  const auto is_as_first = [&](const Record& record) { return record.cells.size() == records.front().cells.size(); };
  if (2 * std::ranges::count_if(records, is_as_first) > std::ssize(records)) return records.front().cells.size();
  std::map<std::size_t, Index> frequencies;
  for (const Record& record : records) ++frequencies[record.cells.size()];
  std::pair<Index, std::size_t> best;
  for (const auto& [width, frequency] : frequencies) best = std::max(best, {frequency, width});
  return best.second;
}

}  // namespace trommel::detail
