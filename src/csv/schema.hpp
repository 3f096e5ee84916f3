// Which columns are read, and as what.
#pragma once

#include "common/csv_batch.hpp"
#include "csv/layout.hpp"

namespace trommel::detail {

/// One wanted column, and all that is known of it so far.
struct ColumnPlan {
  std::uint32_t field;
  csv::Typing typing;
  CsvType type;
  Kinds sampled;               // of rows that may yet turn out bad
  Kinds kinds;                 // of rows that are in the result
  Kinds order = 0;             // of day and month: one of the two kinds, or none if that is not settled
  bool doubts_points = false;  // nothing shows whether 1.234 is more than a thousand
  std::optional<Index> stranger = std::nullopt;  // where the first field of another family than the sample's starts

  [[nodiscard]] bool can_misfit() const { return typing != csv::Typing::open && type.type != Type::string; }
  [[nodiscard]] Index width() const;

  /// All of it but the pointers, and what depends on the other columns.
  [[nodiscard]] csv::Sink sink() const;

  /// Takes the type that `evidence` calls for. Tells whether what was stored so far is still right.
  bool retype(Kinds evidence, const Layout& layout);

  /// The same once all rows have been seen, when sampled rows that were bad no longer count.
  bool confirm(const Layout& layout) { return retype(sampled = kinds, layout); }
};

/// In the order of the result. With `settles_types`, the sample's types hold for all rows.
std::vector<ColumnPlan> plan_columns(const Source& source, const Layout& layout, const CsvOptions& options,
                                     bool settles_types);

/// What is surprising about a column's type, if anything.
std::optional<std::string> explain_type(const Source& source, const Layout& layout, const ColumnPlan& column);

}  // namespace trommel::detail
