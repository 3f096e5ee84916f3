#include "core/extent.hpp"
#include "core/steps.hpp"
#include "select/selection.hpp"

namespace trommel {

using namespace detail;

namespace {

Index compact_columns(Call& call, const Marker& marker, Index rows, const Columns& columns,
                      const SelectOptions& options) {
  const Extent extent = extent_of(call, options.size, rows);
  const Tally tally(call, options.count, rows, columns.shortest, columns.to_rows);
  Compaction compaction = select_rows(call, marker, extent, &tally);
  move_kept(call, compaction, columns.pairs);
  return tally.conclude();
}

struct ExcludeNulls {
  const std::uint32_t* validity;
  bool* keep;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (!test_bit(validity, row)) keep[row] = false;
  }
};

Input rows_without_nulls(Call& call, const Table& table) {
  auto* keep = call.take_filled<bool>(round_up(table.rows(), 8), 1);
  for (const Column& column : table.columns()) {
    if (column.null_count == 0) continue;
    for_each(call, "trommel::exclude_nulls", column.size,
             ExcludeNulls{static_cast<const std::uint32_t*>(column.validity.get()), keep});
  }
  return {keep, table.rows(), sizeof(bool), Type::boolean, call.memory()};
}

}  // namespace

Index compact(const ContextRef& context, Input mask, const std::vector<Input>& from, const std::vector<Output>& to,
              const SelectOptions& options) {
  Call call(context, "trommel::compact", options.check);
  const Marker marker = marker_of_mask(call, mask);
  Arguments arguments(call);
  arguments.read({"mask"}, mask);
  arguments.move(from, to);
  arguments.require_rows_of("mask", mask);
  arguments.write_count(options.count);
  return compact_columns(call, marker, mask.size, arguments.finish(), options);
}

Index detail::compact_marked(const ContextRef& context, const Marker& marker, const std::vector<Input>& from,
                             const std::vector<Output>& to, const SelectOptions& options) {
  Call call(context, "trommel::compact", options.check);
  if (from.empty()) call.fail("from has no column to tell the number of rows");
  Arguments arguments(call);
  arguments.move(from, to);
  arguments.write_count(options.count);
  return compact_columns(call, marker, from.front().size, arguments.finish(), options);
}

Index detail::copy_marked(const ContextRef& context, const Marker& marker, const Copier& copier, Input from, Output to,
                          const SelectOptions& options) {
  Call call(context, "trommel::copy_if", options.check);
  Arguments arguments(call);
  arguments.move({"from"}, from, {"to"}, to);
  arguments.write_count(options.count);
  const Columns columns = arguments.finish();

  const Extent extent = extent_of(call, options.size, from.size);
  const Tally tally(call, options.count, from.size, {"to"}, to.size);
  if (copier(launch_of(call, call.name()), extent, tally.record().count)) {
    tally.check_room();
  } else {
    Compaction compaction = select_rows(call, marker, extent, &tally);
    move_kept(call, compaction, columns.pairs);
  }
  return tally.conclude();
}

Index detail::list_marked(const ContextRef& context, const Marker& marker, Index rows, Output indices,
                          const SelectOptions& options) {
  Call call(context, "trommel::indices_if", options.check);
  if (rows < 0) call.fail("rows is negative");
  call.require_indices("indices", indices);
  call.require_to_hold("indices", indices, rows - 1);
  Arguments arguments(call);
  arguments.write({"indices"}, indices);
  arguments.write_count(options.count);
  arguments.finish();

  const Extent extent = extent_of(call, options.size, rows);
  const Tally tally(call, options.count, rows, {"indices"}, indices.size);
  Compaction compaction = select_rows(call, marker, extent, &tally);
  compaction.list = indices.data;
  compaction.is_list_wide = indices.width == 8;
  move_kept(call, compaction, {});
  return tally.conclude();
}

Table drop_nulls(const ContextRef& context, const Table& table) {
  Call call(context, "trommel::drop_nulls");
  bool has_nulls = false;
  for (const Column& column : table.columns()) {
    call.require_accessible("the table", column.memory);
    if (column.type == Type::string) call.fail("the column ", in_quotes(column.name), " holds strings");
    has_nulls = has_nulls || column.null_count > 0;
  }
  if (!has_nulls) return table;

  const Input mask = rows_without_nulls(call, table);
  Compaction compaction = select_rows(call, marker_of_mask(call, mask), {mask.size});
  compaction.kept = {call.fetch(compaction.kept.actual)};
  std::vector<Column> columns;
  std::vector<ColumnPair> pairs;
  for (const Column& column : table.columns()) {
    columns.push_back(call.make_column(column.name, column.type, compaction.kept.most, column.stride));
    pairs.push_back({static_cast<const char*>(column.values.get()), static_cast<char*>(columns.back().values.get()),
                     column.width()});
  }
  move_kept(call, compaction, pairs);
  return Table(std::move(columns));
}

}  // namespace trommel
