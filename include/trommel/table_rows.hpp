// Moving, selecting and sorting the rows of columns and tables of any type, with their nulls.
//
// These calls return new columns in the context's memory, with the same names, and wait for their sizes. A result that
// would not fit in the memory that is free is an error, which states its size.
#pragma once

#include <concepts>
#include <trommel/column_ref.hpp>
#include <trommel/sort.hpp>

namespace trommel {

/// Row i is row indices[i] of `from`, or null for a signed -1. Any other index out of range is an error.
/// Scratch: with strings, 8 bytes for each index.
[[nodiscard]] Column gather(const ContextRef& context, Input indices, const Column& from);
[[nodiscard]] Table gather(const ContextRef& context, Input indices, const Table& from);

/// The same for strings without nulls, into the caller's arrays; -1 gives an empty one. `offsets` gets an Index for
/// each string and one for their end, which is returned. If `chars` is too short, the error states the length needed.
Index gather_strings(const ContextRef& context, Input indices, const Column& from, Output offsets, Output chars);

namespace detail {
Column scattered(const ContextRef& context, Input targets, const Column& from, const Column& onto);
Table scattered(const ContextRef& context, Input targets, const Table& from, const Table& onto);
}  // namespace detail

/// A copy of `onto` in which row targets[i] is row i of `from`; -1 drops the row. Of rows with one target, the last
/// wins. A template, so that lists in braces still select the scatter of <trommel/rows.hpp>, which writes in place.
/// Types go together as for `concatenate`. Scratch: with strings or nulls, also a copy of the largest such column.
template <class Rows>
  requires(std::same_as<Rows, Column> || std::derived_from<Rows, Table>)
[[nodiscard]] auto scatter(const ContextRef& context, Input targets, const Rows& from,
                           const std::conditional_t<std::same_as<Rows, Column>, Column, Table>& onto) {
  return detail::scattered(context, targets, from, onto);
}

/// The rows whose `mask`, of bool or integers, is not zero, in order. A null in a mask that is a column drops its row.
[[nodiscard]] Table filter(const ContextRef& context, const ColumnRef& mask, const Table& table);
[[nodiscard]] Column filter(const ContextRef& context, const ColumnRef& mask, const Column& column);

/// The rows that have no null. A table without nulls is shared, not copied.
[[nodiscard]] Table drop_nulls(const ContextRef& context, const Table& table);

/// The rows of all parts, in order. Columns have one type, and tables the same names in the same order. Strings of
/// different widths, fixed or not, give strings of variable width. A column takes the name of its first part.
[[nodiscard]] Column concatenate(const ContextRef& context, const std::vector<Column>& parts);
[[nodiscard]] Table concatenate(const ContextRef& context, const std::vector<Table>& parts);

enum class Direction : std::uint8_t { ascending, descending };

/// A column to sort by, as in {"type", {"magnitude", Direction::descending}}.
struct SortKey {
  std::string column;
  Direction direction = Direction::ascending;

  SortKey(const char* column) : column(column) {}
  SortKey(std::string column, Direction direction = Direction::ascending)
      : column(std::move(column)), direction(direction) {}
};

/// A stable sort by the first key, then among equal rows by the second, and so on. Numbers are ordered as by `sort`,
/// strings by their unsigned bytes, and nulls come last in either direction. Scratch: 70 bytes a row; 110 from 2^31.
[[nodiscard]] Table sorted(const ContextRef& context, const Table& table, const std::vector<SortKey>& by);
[[nodiscard]] Column sorted(const ContextRef& context, const Column& column,
                            Direction direction = Direction::ascending);

/// The row numbers, as Index, by which `gather` would do the same. Strings and nulls take no option but `descending`.
[[nodiscard]] Column argsort(const ContextRef& context, const Table& table, const std::vector<SortKey>& by);
[[nodiscard]] Column argsort(const ContextRef& context, const Column& keys, const SortOptions& options = {});

}  // namespace trommel
