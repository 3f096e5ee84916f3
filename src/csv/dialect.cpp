#include "csv/dialect.hpp"

#include <algorithm>
#include <array>

#include "csv/profile.hpp"

namespace trommel::detail {
namespace {

struct NamedDelimiter {
  char byte;
  std::string_view name;
};

// In the order that breaks a tie: the rarer a character is in ordinary text, the likelier it was meant.
constexpr std::array<NamedDelimiter, 4> candidates{{{'\t', "tab"}, {';', "semicolon"}, {'|', "bar"}, {',', "comma"}}};

constexpr csv::Dialect whitespace{.delimiter = ' ', .whitespace = true};

/// How well a dialect fits; the greater, the better. All zeros if it does not split the records at all.
struct Fit {
  double steady_share = 0;
  Index fewer_loose_quotes = 0;  // a wrong delimiter cuts through quoted fields

  auto operator<=>(const Fit&) const = default;
};

bool has_loose_quote(const csv::Cell& cell) {
  if (!cell.quoted) return spelling_of(cell).find(csv::quote) != std::string_view::npos;
  const char* fault = csv::measure_text(cell).fault;
  return fault != nullptr && *fault == csv::quote;
}

Fit fit_of(Records records) {
  const std::size_t width = usual_width(records);
  if (width <= 1) return {};
  const auto steady = std::ranges::count(records, width, [](const Record& record) { return record.cells.size(); });
  const auto loose = std::ranges::count_if(
      records, [](const Record& record) { return std::ranges::any_of(record.cells, has_loose_quote); });
  return {static_cast<double>(steady) / static_cast<double>(records.size()), -loose};
}

/// Whitespace is the last resort. It also serves where tabs and spaces are mixed, and where all commas are decimal.
bool prefers_whitespace(Records records, csv::Dialect rival, Fit rival_fit) {
  const Fit fit = fit_of(records);
  if (fit == Fit{}) return false;
  // The first record may be a header.
  const auto columns = profile_columns(records.subspan(records.size() > 1 ? 1 : 0), usual_width(records));
  const bool has_numbers = std::ranges::any_of(columns, [](const Profile& each) { return each.numbers > each.texts; });
  if (rival_fit == Fit{}) return has_numbers;
  if (fit.steady_share < 1) return false;
  if (rival.delimiter == '\t') return has_numbers && rival_fit.steady_share < 1;
  return rival.delimiter == ',' && std::ranges::any_of(columns, &Profile::decimal_commas) &&
         std::ranges::all_of(columns, [](const Profile& each) { return each.texts == each.decimal_commas; });
}

csv::Dialect detect_delimiter(const Source& source, Index offset) {
  // Under the wrong delimiter a quote may never close, so no candidate reads further than some other needs to.
  for (Index bytes = Sample::ample_bytes;; bytes = std::min(4 * bytes, csv::Text::longest)) {
    csv::Dialect best;
    Fit best_fit;
    bool has_records = false;
    for (const NamedDelimiter& candidate : candidates) {
      const csv::Dialect dialect{.delimiter = candidate.byte};
      const Sample sample(source, offset, dialect, sampled_records, bytes);
      has_records = has_records || sample.records().size() > 1;
      if (const Fit fit = fit_of(sample.records()); fit > best_fit) {
        best = dialect;
        best_fit = fit;
      }
    }
    if (has_records || offset + bytes >= source.size() || bytes == csv::Text::longest) {
      const Sample sample(source, offset, whitespace, sampled_records, bytes);
      return prefers_whitespace(sample.records(), best, best_fit) ? whitespace : best;
    }
  }
}

bool space_follows_every_delimiter(Records records) {
  const std::size_t width = usual_width(records);
  bool any = false;
  for (const Record& record : records) {
    if (record.cells.size() != width) continue;
    for (const csv::Cell& cell : std::span(record.cells).subspan(1)) {
      if (cell.is_bare_empty()) continue;
      // Before a quoted cell stand its quote and at least a delimiter.
      if ((cell.quoted ? cell.begin[-2] : cell.begin[0]) != ' ') return false;
      any = true;
    }
  }
  return any;
}

}  // namespace

csv::Dialect detect_dialect(const Source& source, Index offset, std::optional<Delimiter> delimiter) {
  if (delimiter) {
    if (delimiter->runs_of_blanks) return whitespace;
    const auto byte = static_cast<unsigned char>(delimiter->byte);
    if (byte == csv::quote || byte == '\r' || byte == '\n' || byte >= 0x80) {
      source.fail(": the delimiter cannot be ", in_quotes({&delimiter->byte, 1}));
    }
    return {.delimiter = delimiter->byte};
  }
  csv::Dialect dialect = detect_delimiter(source, offset);
  dialect.padded =
      !dialect.whitespace && space_follows_every_delimiter(Sample(source, offset, dialect, sampled_records).records());
  return dialect;
}

std::string describe(csv::Dialect dialect) {
  if (dialect.whitespace) return "whitespace";
  const auto* named = std::ranges::find(candidates, dialect.delimiter, &NamedDelimiter::byte);
  const std::string name = named != candidates.end() ? std::string(named->name) : in_quotes({&dialect.delimiter, 1});
  return dialect.padded ? name + " and a space" : name;
}

}  // namespace trommel::detail
