#include "csv/dialect.hpp"

#include <algorithm>
#include <array>

#include "csv/faults.hpp"
#include "csv/profile.hpp"

namespace trommel::detail {
namespace {

struct NamedDelimiter {
  char byte;
  std::string_view name;
};

// A tie goes to the later: the rarer a character is in ordinary text, the likelier it was meant.
constexpr std::array<NamedDelimiter, 4> candidates{{{',', "comma"}, {'|', "bar"}, {';', "semicolon"}, {'\t', "tab"}}};

/// The share of records that have the usual number of fields, or 0 if that is one.
double steadiness(Records records) {
  const std::size_t width = usual_width(records);
  if (width <= 1) return 0;
  const auto steady = std::ranges::count(records, width, [](const Record& record) { return record.cells.size(); });
  return static_cast<double>(steady) / static_cast<double>(records.size());
}

/// A wrong delimiter cuts through quoted fields.
Index records_with_loose_quotes(const Sample& sample) {
  const auto is_loose = [&](const SampledCell& cell) {
    return !cell.quoted && cell.spelling.find(sample.dialect().quote) != std::string_view::npos;
  };
  return std::ranges::count_if(sample.records(), [&](const Record& record) {
    return (record.syntax.is_bad() && record.syntax.reason() == csv::Reason::bad_quoting) ||
           std::ranges::any_of(record.cells, is_loose);
  });
}

bool fits_as_well(const Sample& sample, const Sample& rival) {
  const double share = steadiness(sample.records());
  const double rival_share = steadiness(rival.records());
  if (share != rival_share || share == 0) return share > rival_share;
  return records_with_loose_quotes(sample) <= records_with_loose_quotes(rival);
}

/// The first record may be a header.
Records likely_rows(const Sample& sample) { return sample.records().subspan(sample.records().size() > 1 ? 1 : 0); }

/// Without its line end.
Scanner scan_line(const Sample& sample, const Record& record) {
  const std::string_view line(sample.byte_at(record.begin), sample.byte_at(record.end));
  return csv::scan_trimmed(line.data(), {0, static_cast<std::uint32_t>(line.find_last_not_of("\r\n") + 1)});
}

/// As in March 2024.
bool has_only_months(const Sample& sample) {
  const Records rows = likely_rows(sample);
  return !rows.empty() && std::ranges::all_of(rows, [&](const Record& row) {
    return MomentReader(scan_line(sample, row)).read("%b %Y").kinds != kind::text;
  });
}

/// Asks if every row could be one number such as 1 234,56, which both a comma and whitespace would split.
void require_no_grouped_numbers(const Source& source, const Sample& sample, const CsvOptions& options) {
  if (options.decimal == '.' || options.thousands.value_or(' ') != ' ' || (options.decimal && options.thousands)) {
    return;
  }
  const Record* example = nullptr;
  for (const Record& row : likely_rows(sample)) {
    const Scanner line = scan_line(sample, row);
    if (!Numeral(line, {',', ' '}).is_number()) return;
    const std::string_view text(line.at, line.end);
    if (example == nullptr && text.find(',', text.find(' ')) != std::string_view::npos) example = &row;
  }
  if (example == nullptr) return;
  source.fail_at(
      example->begin, ": cannot tell whether ", excerpt(source, example->begin),
      " is one number or several fields; set decimal (--decimal) to a comma and thousands (--thousands) to a "
      "space, or else delimiter (--delimiter)");
}

/// Whitespace is the last resort. It also serves where tabs and spaces are mixed, and where all commas are decimal.
bool may_yield_to_whitespace(const Sample& rival, const csv::Notation& notation) {
  const double share = steadiness(rival.records());
  if (share == 0) {
    const Profile whole = profile_columns(likely_rows(rival), 1, notation).front();
    return whole.values <= whole.texts && !has_only_months(rival);  // 9 March 2024 is one value
  }
  if (rival.dialect().delimiter == '\t') return share < 1;
  const Record& row = rival.records().back();
  const std::string_view text(rival.byte_at(row.begin), rival.byte_at(row.end));
  return rival.dialect().delimiter == ',' && std::ranges::any_of(text, csv::is_blank) &&
         !std::ranges::any_of(row.cells, &SampledCell::quoted) &&
         std::ranges::all_of(row.cells.subspan(1),
                             [](const SampledCell& cell) { return is_digit(*cell.spelling.data()); });
}

bool prefers_whitespace(const Sample& sample, const Sample& rival, const csv::Notation& notation) {
  const double share = steadiness(sample.records());
  if (share == 0) return false;
  const Profiles columns = profile_columns(likely_rows(sample), usual_width(sample.records()), notation);
  const bool has_numbers = std::ranges::any_of(columns, [](const Profile& each) { return each.numbers > each.texts; });
  if (steadiness(rival.records()) == 0) return has_numbers;
  if (share < 1) return false;
  if (rival.dialect().delimiter == '\t') return has_numbers;
  return std::ranges::any_of(columns, &Profile::decimal_commas) &&
         std::ranges::all_of(columns, [](const Profile& each) { return each.texts == each.other_marks; });
}

bool space_follows_every_delimiter(Records records) {
  const std::size_t width = usual_width(records);
  bool any = false;
  for (const Record& record : records) {
    if (record.cells.size() != width) continue;
    for (const SampledCell& cell : record.cells.subspan(1)) {
      if (!cell.quoted && cell.spelling.empty()) continue;
      // Before a quoted cell stand its quote and at least a delimiter.
      if (*(cell.spelling.data() - (cell.quoted ? 2 : 0)) != ' ') return false;
      any = true;
    }
  }
  return any;
}

Sample sample_with_best_candidate(const Source& source, Index offset, const CsvOptions& options,
                                  Sample::Extent extent) {
  std::optional<Sample> best;
  // Under the wrong delimiter a quote may never close, so no candidate reads further than some other needs to.
  for (extent.most_bytes = extent.ample_bytes;;
       extent.most_bytes = std::min(16 * extent.most_bytes, csv::Text::longest)) {
    bool has_records = false;
    best.reset();
    for (const auto& [byte, name] : candidates) {
      if (options.quote == byte || options.escape == byte || options.comment == byte) continue;
      if (best && best->text().find(byte) == std::string_view::npos) continue;
      Sample sample(source, offset, dialect_of(options, byte), extent);
      // Beside decimal commas, only quotes could set a delimiting comma apart.
      if (byte == options.decimal && sample.text().find(sample.dialect().quote) == std::string_view::npos) continue;
      has_records = has_records || sample.records().size() > 1;
      if (!best || fits_as_well(sample, *best)) best = std::move(sample);
    }
    if (!best) source.fail(": every usual delimiter has another role; set delimiter (--delimiter)");
    if (has_records || source.ends_at(offset + extent.most_bytes) || extent.most_bytes == csv::Text::longest) {
      return *std::move(best);
    }
  }
}

}  // namespace

Sample sample_with_best_delimiter(const Source& source, Index offset, const CsvOptions& options, Sample::Extent extent,
                                  const csv::Notation& notation) {
  Sample best = sample_with_best_candidate(source, offset, options, extent);
  require_no_grouped_numbers(source, best, options);
  if (may_yield_to_whitespace(best, notation)) {
    Sample::Extent no_further = extent;
    no_further.most_bytes = std::max(extent.ample_bytes, std::ssize(best.text()));
    Sample by_blanks(source, offset, dialect_of(options, Delimiter::whitespace()), no_further);
    if (prefers_whitespace(by_blanks, best, notation)) return by_blanks;
  }
  csv::Dialect dialect = best.dialect();
  dialect.padded = space_follows_every_delimiter(best.records());
  if (dialect.padded || std::ssize(best.records()) < Sample::few_records) return {source, offset, dialect, extent};
  return best;
}

std::string describe(csv::Dialect dialect) {
  if (dialect.whitespace) return "whitespace";
  const auto* named = std::ranges::find(candidates, dialect.delimiter, &NamedDelimiter::byte);
  const std::string name = named != candidates.end() ? std::string(named->name) : in_quotes({&dialect.delimiter, 1});
  return dialect.padded ? name + " and a space" : name;
}

}  // namespace trommel::detail
