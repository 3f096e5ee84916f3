#include "csv/dialect.hpp"

#include <algorithm>
#include <array>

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

bool has_numeric_column(Records records) {
  // The first record may be a header.
  const Records body = records.size() > 1 ? records.subspan(1) : records;
  return std::ranges::any_of(column_kinds(body, usual_width(records)),
                             [](Kinds found) { return (found & kind::text) == 0 && (found & ~kind::null) != 0; });
}

csv::Dialect detect_delimiter(const Source& source, Index offset) {
  csv::Dialect best;
  Fit best_fit;
  for (const NamedDelimiter& candidate : candidates) {
    const csv::Dialect dialect{.delimiter = candidate.byte};
    const Fit fit = fit_of(Sample(source, offset, dialect, sampled_records).records());
    if (fit > best_fit) {
      best = dialect;
      best_fit = fit;
    }
  }
  // Whitespace is the last resort, and also serves where tabs and spaces are mixed.
  if (best_fit == Fit{} || (best.delimiter == '\t' && best_fit.steady_share < 1)) {
    const Sample sample(source, offset, whitespace, sampled_records);
    const double needed_share = best_fit == Fit{} ? 0 : 1;
    const Fit fit = fit_of(sample.records());
    if (fit != Fit{} && fit.steady_share >= needed_share && has_numeric_column(sample.records())) return whitespace;
  }
  return best;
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
