#include "csv/inference.hpp"

namespace trommel::detail {
namespace {

bool has(Kinds kinds, Kinds any_of) { return (kinds & any_of) != 0; }

/// Why numbers have to stay text, or null if they need not.
const char* obstacle(Kinds kinds, const Layout& layout) {
  if (layout.points_may_group && has(kinds, kind::maybe_thousands) && !has(kinds, kind::fraction)) {
    return "its points could be decimal points or thousands marks";
  }
  if (has(kinds, kind::fraction | kind::maybe_thousands)) {
    return has(kinds, kind::beyond_double) ? "it has fractions, and an integer that a double would round" : nullptr;
  }
  const bool fits = !has(kinds, kind::beyond_64_bits) && !(has(kinds, kind::negative) && has(kinds, kind::above_int64));
  return fits ? nullptr : "no 64-bit type holds all its integers";
}

}  // namespace

Type inferred_type(Kinds kinds, const Layout& layout) {
  if (has(kinds, kind::text) || !has(kinds, ~kind::null) || obstacle(kinds, layout) != nullptr) return Type::string;
  if (has(kinds, kind::fraction | kind::maybe_thousands)) return Type::float64;
  return has(kinds, kind::above_int64) ? Type::uint64 : Type::int64;
}

csv::Storage storage_of(Type type) {
  if (type == Type::string) return csv::Storage::string;
  return type == Type::float64 ? csv::Storage::real : csv::Storage::integer;
}

std::optional<std::string> explain_text(const Source& source, const Layout& layout, std::size_t column,
                                        const csv::Findings& findings) {
  const std::string subject = "the column " + in_quotes(layout.names[column]) + " is text because ";
  if (!has(findings.kinds, kind::text)) {
    const char* reason = obstacle(findings.kinds, layout);
    return reason != nullptr ? std::optional(subject + reason) : std::nullopt;
  }
  const SampledColumn& sampled = layout.columns[column];
  const bool looked_numeric = !has(sampled.kinds, kind::text) && has(sampled.kinds, ~kind::null);
  const std::optional<Index> first_text = looked_numeric ? findings.first_text.index() : sampled.surprise;
  if (!first_text) return std::nullopt;
  const Sample rest_of_record(source, *first_text, layout.dialect, 1);
  if (rest_of_record.records().empty()) return std::nullopt;
  return concat(subject, "line ", source.line_of(*first_text), " has ",
                in_quotes(spelling_of(rest_of_record.records().front().cells.front())));
}

}  // namespace trommel::detail
