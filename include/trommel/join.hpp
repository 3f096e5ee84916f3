// Joins on equal keys.
//
// Integers are compared by value, whatever their types, and strings by their bytes, whether their width is fixed or
// not. Other keys have the same type on both sides, and are equal where `sort` finds them so. A null matches nothing,
// and a column without any value may have any type.
//
// A join waits for its size. Scratch: up to 32 bytes for each row of the shorter side, and 24 for each row of either,
// or 48 if one has 2^31 rows; a copy of string keys whose widths differ; and for tables, up to 24 bytes a result row.
#pragma once

#include <optional>
#include <trommel/column_ref.hpp>

namespace trommel {

enum class Join : std::uint8_t {
  inner,  ///< every pair of rows that match
  left,   ///< and, in its place, each left row that has no match
  full,   ///< and, after all those, each right row that has none
  semi,   ///< the left rows that have a match, once each
  anti    ///< the left rows that have none
};

struct JoinOptions {
  Join how = Join::inner;
  /// A larger result is refused, with its size, before it is allocated. So is one that exceeds the memory that is free.
  std::optional<Index> max_bytes{};
};

/// Row numbers, ordered by the left and then the right: int32 if both sides have under 2^31 rows, else int64.
/// A row without a match is paired with -1. For semi and anti joins, `right` is empty.
struct RowPairs {
  Column left;
  Column right;
};

/// Rows match if left[k] equals right[k] for every k.
[[nodiscard]] RowPairs join(const ContextRef& context, const std::vector<ColumnRef>& left,
                            const std::vector<ColumnRef>& right, const JoinOptions& options = {});

/// A column of each table, as in {{"source", "id"}}, or one name for both, as in {"id", "step"}.
struct JoinKey {
  std::string left;
  std::string right;

  JoinKey(const char* both) : left(both), right(both) {}
  JoinKey(const std::string& both) : left(both), right(both) {}
  JoinKey(std::string left, std::string right) : left(std::move(left)), right(std::move(right)) {}
};

/// The left table's columns and then, unless the join is semi or anti, the right one's, with nulls for a missing row.
/// The right keys are left out unless the join is full. A right name that is taken gets "_right" until it is not.
[[nodiscard]] Table join(const ContextRef& context, const Table& left, const Table& right,
                         const std::vector<JoinKey>& on, const JoinOptions& options = {});

}  // namespace trommel
