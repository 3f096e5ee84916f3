// Plain columns move with the selection, a tile at a time. The others are gathered by the list of the rows kept.
#include <trommel/table_rows.hpp>

#include "core/storage.hpp"
#include "rows/move.hpp"
#include "select/selection.hpp"
#include "strings/result_size.hpp"

namespace trommel {

using namespace detail;

namespace {

/// There is a column at least.
std::vector<Column> keep_rows(Call& call, const Marker& marker, std::span<const Column> columns) {
  const Index rows = columns.front().size;
  for (const Column& column : columns) as_key(call, column);
  Compaction compaction = select_counted(call, marker, rows);
  const Index kept = compaction.kept.most;
  require_memory_for_rows(call, kept, static_cast<double>(kept) * fixed_bytes_per_row(columns));

  std::vector<Column> results;
  std::vector<ColumnPair> pairs;
  std::vector<Column> others;
  for (const Column& column : columns) {
    if (is_plain(column)) {
      results.push_back(make_column(call, Storage::own, column.name, column.type, kept, column.stride));
      if (column.width() > 0) pairs.push_back({values_of(column), values_of(results.back()), column.width()});
    } else {
      results.emplace_back();
      others.push_back(column);
    }
  }
  if (others.empty()) {
    move_kept(call, compaction, pairs);
  } else {
    with_row_number(rows, [&]<class Row>(Row) {
      auto* list = call.take<Row>(kept);
      list_kept(call, compaction, list, pairs);
      others = gather_columns(call, {indices_into(rows, list), kept, false}, others);
    });
  }
  for (std::size_t c = 0, next = 0; c < columns.size(); ++c) {
    if (!is_plain(columns[c])) results[c] = std::move(others[next++]);
  }
  call.wait();
  return results;
}

std::vector<Column> filter_columns(const ContextRef& context, const Column& mask, const std::vector<Column>& columns,
                                   const char* argument) {
  Call call(context, "trommel::filter");
  const Input values = array_of(mask);  // a null's value is zero
  const Marker marker = marker_of_mask(call, values);
  if (columns.empty()) return {};
  if (mask.size != columns.front().size) {
    call.fail("mask has ", counted(mask.size, "row"), ", but ", argument, " has ", columns.front().size);
  }
  return keep_rows(call, marker, columns);
}

/// Clears the bits of the rows that are null, or do not exist.
struct ExcludeNulls {
  const std::uint64_t* validity;
  Index rows;
  std::uint64_t* bits;

  KOKKOS_FUNCTION void operator()(Index word) const {
    bits[word] &= 64 * word < rows ? validity[word] & low_bits(rows - 64 * word) : 0;
  }
};

}  // namespace

Table filter(const ContextRef& context, const ColumnRef& mask, const Table& table) {
  return Table(filter_columns(context, mask, table.columns(), "the table"));
}

Column filter(const ContextRef& context, const ColumnRef& mask, const Column& column) {
  return filter_columns(context, mask, {column}, "the column").front();
}

Table drop_nulls(const ContextRef& context, const Table& table) {
  Call call(context, "trommel::drop_nulls");
  std::vector<Column> columns = table.columns();
  std::vector<const std::uint64_t*> bitmaps;
  for (Column& column : columns) {
    call.require_accessible("the table", column.memory);
    if (column.null_count > 0) bitmaps.push_back(static_cast<const std::uint64_t*>(column.validity.get()));
    share_nulls({}, column);  // none of them is kept
  }
  if (bitmaps.empty()) return table;

  const Marker marker = [&](const Launch& /*launch*/, Extent extent, std::uint64_t* bits) {
    const Index words = RowSet::words_for(extent.most);
    fill(call.space(), bits, 0xff, words * Index{sizeof *bits});
    for (const std::uint64_t* validity : bitmaps) {
      for_each(call, "trommel::exclude_nulls", words, ExcludeNulls{validity, extent.most, bits});
    }
  };
  return Table(keep_rows(call, marker, columns));
}

}  // namespace trommel
