#include "csv/schema.hpp"

#include <numeric>
#include <set>
#include <unordered_map>
#include <utility>

#include "core/names.hpp"
#include "csv/faults.hpp"

namespace trommel::detail {
namespace {

constexpr Kinds orders = kind::day_first | kind::month_first;
constexpr Kinds fractions = kind::fraction | kind::maybe_thousands;

bool has_both_orders(Kinds kinds) { return has(kinds, kind::day_first) && has(kinds, kind::month_first); }

Kinds order_of(Kinds kinds) {
  if (has_both_orders(kinds) || !has(kinds, orders)) return 0;
  return has(kinds, kind::day_first) ? kind::day_first : kind::month_first;
}

/// The kinds of dates such as 3/4/2024 whose order no date of the same form among these shows.
Kinds unsettled_by(Kinds kinds) {
  const auto unless_shown = [&](Kinds form) { return has(order_of(kinds) & kinds, form) ? 0 : form; };
  return kind::either_first & (unless_shown(kind::slashed) | unless_shown(kind::dashed));
}

/// Why values of one family have to stay text, or null if they need not.
const char* obstacle(Kinds kinds, const Layout& layout) {
  if (has_both_orders(kinds)) return "it has dates with the day first, and dates with the month first";
  if (has(kinds, unsettled_by(kinds))) {
    return "its dates could have the day or the month first; set date_format (--date-format)";
  }
  if (has(kinds, kind::zoned_time) && has(kinds, kind::date | kind::local_time)) {
    return "only some of its times have a zone";
  }
  if (layout.points_may_group && has(kinds, kind::maybe_thousands) && !has(kinds, kind::fraction)) {
    return "its points could be decimal points or thousands marks; set decimal (--decimal) or thousands (--thousands)";
  }
  if (has(kinds, fractions)) {
    return has(kinds, kind::beyond_double) ? "it has fractions, and an integer that a double would round" : nullptr;
  }
  const bool fits = !has(kinds, kind::beyond_64_bits) && !has_all(kinds, kind::negative | kind::above_int64);
  return fits ? nullptr : "no 64-bit type holds all its integers";
}

/// The type that loses nothing of a column with these kinds.
Type inferred_type(Kinds kinds, const Layout& layout) {
  if (is_surely_text(kinds) || !has(kinds, kind::values) || obstacle(kinds, layout) != nullptr) return Type::string;
  if (has(kinds, kind::boolean)) return Type::boolean;
  if (has(kinds, kind::moments)) return has(kinds, kind::local_time | kind::zoned_time) ? Type::timestamp : Type::date;
  if (has(kinds, fractions)) return Type::float64;
  return has(kinds, kind::above_int64) ? Type::uint64 : Type::int64;
}

csv::Storage storage_of(Type type) {
  switch (type) {
    case Type::float32:
      return csv::Storage::float32;
    case Type::float64:
      return csv::Storage::float64;
    case Type::boolean:
      return csv::Storage::boolean;
    case Type::date:
      return csv::Storage::date;
    case Type::timestamp:
      return csv::Storage::timestamp;
    case Type::string:
      return csv::Storage::string;
    case Type::fixed_string:
      return csv::Storage::fixed_string;
    default:
      return csv::Storage::integer;
  }
}

/// The kinds that a settled type holds without loss.
Kinds settled_kinds(const ColumnPlan& column) {
  constexpr Kinds integers = kind::integer | kind::beyond_double;
  switch (column.type.type) {
    case Type::int64:
      return integers | kind::negative;
    case Type::uint64:
      return integers | kind::above_int64;
    case Type::float64:
      return kind::numbers & ~kind::beyond_double;
    case Type::timestamp:
      return (has(column.sampled, kind::zoned_time) ? kind::zoned_time : kind::date | kind::local_time) | orders |
             kind::either_first;
    case Type::date:
      return kind::date | orders | kind::either_first;
    default:
      return kind::boolean;
  }
}

/// The kinds that end an open column's hopes of a type, or that another column refuses.
Kinds strange_kinds(const ColumnPlan& column) {
  if (column.typing == csv::Typing::open) {
    const bool has_hope = has(column.sampled, kind::values) && !is_surely_text(column.sampled) && !column.stranger;
    return has_hope ? kind::values & ~family_of(column.sampled) : 0;
  }
  // Where the sample does not settle the order, only dates that show their own are taken.
  const Kinds other_order = (column.order != 0 ? orders & ~column.order : 0) | unsettled_by(column.sampled);
  return other_order | (column.doubts_points ? kind::maybe_thousands : 0) |
         (column.typing == csv::Typing::declared ? kind::text : kind::values & ~settled_kinds(column));
}

class Fields {
 public:
  Fields(const Source& source, const std::vector<std::string>& names) : source_(source), names_(names) {}

  std::uint32_t named(std::string_view option, const std::string& name) {
    // Hashed, since thousands of names may be looked up among thousands.
    for (std::size_t c = exact_.size(); c < names_.size(); ++c) exact_.emplace(names_[c], c);
    const auto exact = exact_.find(name);
    const auto found = exact != exact_.end() ? exact->second : find_name(names_, name);
    if (!found) source_.fail(": ", option, ": ", missing_name(names_, name));
    if (!used_.emplace(option, *found).second) {
      source_.fail(": ", option, " has ", in_quotes(name), " twice");
    }
    return static_cast<std::uint32_t>(*found);
  }

 private:
  const Source& source_;
  const std::vector<std::string>& names_;
  std::unordered_map<std::string_view, std::size_t> exact_;
  std::set<std::pair<std::string_view, std::size_t>> used_;
};

}  // namespace

Index ColumnPlan::width() const {
  if (type.type == Type::string) return sizeof(Index);
  return type.type == Type::fixed_string ? stride_of(type) : width_of(type.type);
}

csv::Sink ColumnPlan::sink() const {
  csv::Sink sink{};
  sink.target = {storage_of(type.type), order == kind::day_first};
  if (typing == csv::Typing::declared && is_integer(type.type)) {
    sink.target.greatest = low_bits(8 * width() - (is_signed_integer(type.type) ? 1 : 0));
    sink.target.least = is_signed_integer(type.type) ? -static_cast<Index>(sink.target.greatest) - 1 : 0;
  }
  sink.field = field;
  sink.width = static_cast<std::uint32_t>(width());
  sink.limit = static_cast<std::uint32_t>(type.limit);
  sink.known = typing == csv::Typing::open ? kinds & kind::values : kind::values;
  sink.strange = strange_kinds(*this);
  sink.typing = typing;
  sink.is_undecided = typing == csv::Typing::open && !is_surely_text(kinds);
  sink.counts_characters = type.counts_characters;
  return sink;
}

bool ColumnPlan::retype(Kinds evidence, const Layout& layout) {
  if (typing != csv::Typing::open) return true;
  const csv::Storage storage = storage_of(type.type);
  const bool was_day_first = std::exchange(order, order_of(evidence)) == kind::day_first;
  type = inferred_type(evidence, layout);
  const bool days_moved = has(evidence, kind::either_first) && was_day_first != (order == kind::day_first);
  return storage == storage_of(type.type) && (type.type == Type::string || !days_moved);
}

std::vector<ColumnPlan> plan_columns(const Source& source, const Layout& layout, const CsvOptions& options,
                                     bool settles_types) {
  const std::size_t width = layout.report.names.size();
  Fields fields(source, layout.report.names);
  std::vector<std::optional<CsvType>> declared(width, options.default_type);
  std::vector<std::uint32_t> wanted(options.columns.empty() ? width : 0);
  std::iota(wanted.begin(), wanted.end(), 0);
  for (const auto& [name, type] : options.types) declared[fields.named("types", name)] = type;
  for (const std::string& name : options.columns) wanted.push_back(fields.named("columns", name));

  std::vector<ColumnPlan> plans;
  plans.reserve(wanted.size());
  for (const std::uint32_t field : wanted) {
    const Kinds sampled = layout.columns[field].kinds;
    const csv::Typing inferred = settles_types ? csv::Typing::settled : csv::Typing::open;
    const bool sample_counts = settles_types || options.on_bad_record == OnBadRecord::fail;
    plans.push_back({field, declared[field] ? csv::Typing::declared : inferred,
                     declared[field].value_or(inferred_type(sampled, layout)), sampled,
                     sample_counts ? sampled & kind::values : 0, order_of(sampled),
                     layout.points_may_group && !has(sampled, kind::fraction)});
  }
  return plans;
}

std::optional<std::string> explain_type(const Source& source, const Layout& layout, const ColumnPlan& column) {
  if (column.typing == csv::Typing::declared) return std::nullopt;
  const auto note = [&](const auto&... parts) {
    return concat("the column ", in_quotes(layout.report.names[column.field]), parts...);
  };
  if (column.type.type != Type::string) {
    if (has(column.kinds, kind::zoned_time)) return note(" has been converted to UTC");
    if (!has(column.kinds, kind::either_first)) return std::nullopt;
    return note(" has dates with the ", column.order == kind::day_first ? "day" : "month", " first");
  }
  const SampledColumn& sampled = layout.columns[column.field];
  const std::optional<Index> culprit = column.stranger ? column.stranger : sampled.surprise;
  if (!culprit) {
    const char* reason = has(column.kinds, kind::text) ? nullptr : obstacle(column.kinds, layout);
    return reason != nullptr ? std::optional(note(" is text because ", reason)) : std::nullopt;
  }
  csv::Dialect in_mid_line = layout.dialect;
  in_mid_line.comment = csv::absent;
  const Sample start(source.read(*culprit, 256), in_mid_line);
  return note(
      " is text because line ", source.line_of(*culprit), " has ",
      start.records().empty() ? excerpt(source, *culprit) : in_quotes(start.records().front().cells.front().spelling),
      sampled.needs_other_marks ? "; if that is a number, set decimal (--decimal) or thousands (--thousands)" : "");
}

}  // namespace trommel::detail
