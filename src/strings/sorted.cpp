// Sorted copies of columns and tables: their rows are ordered by number, and then gathered.
#include <trommel/table_rows.hpp>

#include "rows/move.hpp"
#include "sort/by_columns.hpp"
#include "sort/keys.hpp"
#include "sort/sort_rows.hpp"
#include "strings/concatenate.hpp"
#include "strings/gather.hpp"

namespace trommel {

using namespace detail;

namespace {

/// Whether the calls of sort.hpp sort it by words.
bool is_plain_numbers(const Column& column) { return is_plain(column) && !is_text(column.type); }

std::vector<OrderedColumn> keys_of(const Call& call, const Table& table, const std::vector<SortKey>& by) {
  if (by.empty()) call.fail("by names no column");
  std::vector<OrderedColumn> keys;
  keys.reserve(by.size());
  for (const SortKey& key : by) {
    keys.push_back({as_key(call, table[key.column]), key.direction == Direction::descending});
  }
  return keys;
}

std::vector<Column> sorted_columns(Call& call, std::span<const OrderedColumn> keys, std::span<const Column> columns) {
  const Index rows = keys.front().keys.rows;
  std::vector<Column> results;
  with_row_number(rows, [&]<class Row>(Row) {
    auto* order = call.take<Row>(rows);
    order_rows(call, keys, {order, rows, sizeof(Row), type_of<Row>(), call.memory()});
    results = gather_columns(call, {indices_into(rows, order), rows, false}, columns);
  });
  return results;
}

Column order_by(Call& call, std::span<const OrderedColumn> keys) {
  Column order = call.make_column("order", Type::int64, keys.front().keys.rows);
  order_rows(call, keys, order);
  return order;
}

}  // namespace

Table sorted(const ContextRef& context, const Table& table, const std::vector<SortKey>& by) {
  Call call(context, "trommel::sorted");
  return Table(sorted_columns(call, keys_of(call, table, by), table.columns()));
}

Column sorted(const ContextRef& context, const Column& column, Direction direction) {
  Call call(context, "trommel::sorted");
  const OrderedColumn key{as_key(call, column), direction == Direction::descending};
  if (!is_plain_numbers(column)) return sorted_columns(call, {&key, 1}, {&column, 1}).front();

  // These need no row numbers.
  Column copy = concatenate_columns(call, {&column, 1}, Storage::own);
  const KeyedRows rows{copy.values.get(), nullptr};
  sort_rows(call, {order_of(call, "the column", column.type, key.descending), 0, {column.size}, rows, rows});
  call.wait();
  return copy;
}

Column argsort(const ContextRef& context, const Table& table, const std::vector<SortKey>& by) {
  Call call(context, "trommel::argsort");
  return order_by(call, keys_of(call, table, by));
}

Column argsort(const ContextRef& context, const Column& keys, const SortOptions& options) {
  if (is_plain_numbers(keys)) return argsort(context, array_of(keys), options);
  Call call(context, "trommel::argsort");
  require_only_direction(call, options);
  const OrderedColumn key{as_key(call, keys), options.descending};
  return order_by(call, {&key, 1});
}

}  // namespace trommel
