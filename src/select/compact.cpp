#include <trommel/select.hpp>

#include "core/steps.hpp"
#include "rows/gather.hpp"
#include "select/kept_rows.hpp"

namespace trommel {

using namespace detail;

namespace {

struct ExcludeNulls {
  const std::uint32_t* validity;
  std::uint8_t* keep;

  KOKKOS_FUNCTION void operator()(Index row) const {
    if (!test_bit(validity, row)) keep[row] = 0;
  }
};

Mask rows_without_nulls(Call& call, const Table& table) {
  auto* keep = call.take_filled<std::uint8_t>(round_up(table.rows(), 8), 1);
  for (const Column& column : table.columns()) {
    if (column.null_count == 0) continue;
    const ExcludeNulls exclude{static_cast<const std::uint32_t*>(column.validity.get()), keep};
    std::visit([&](const auto& exec) { for_each(exec, "trommel::exclude_nulls", column.size, exclude); }, call.space());
  }
  return {keep, 1};
}

}  // namespace

Index compact(const ContextRef& context, Input mask, const std::vector<Input>& from, const std::vector<Output>& to) {
  Call call(context, "trommel::compact");
  call.require_accessible("mask", mask.memory);
  if (mask.type != Type::boolean && !is_integer(mask.type)) {
    call.fail("mask must hold bool or integers, not ", name_of(mask.type));
  }
  require_column_pairs(call, "mask", mask, from, to);
  if (!from.empty() && from[0].size != mask.size) {
    call.fail("mask has ", counted(mask.size, "row"), ", but from has ", from[0].size);
  }
  const Input kept = list_kept_rows(call, {mask.data, mask.width}, mask.size);
  gather_rows(call, kept, from, to);
  return kept.size;
}

Table drop_nulls(const ContextRef& context, const Table& table) {
  Call call(context, "trommel::drop_nulls");
  std::vector<Input> from;
  bool has_nulls = false;
  for (const Column& column : table.columns()) {
    call.require_accessible("the table", column.memory);
    if (column.type == Type::string) call.fail("the column ", in_quotes(column.name), " holds strings");
    from.emplace_back(column.values.get(), column.size, column.width(), column.type, column.memory);
    has_nulls = has_nulls || column.null_count > 0;
  }
  if (!has_nulls) return table;

  const Input kept = list_kept_rows(call, rows_without_nulls(call, table), table.rows());
  std::vector<Column> columns;
  for (const Column& column : table.columns()) {
    columns.push_back(call.make_column(column.name, column.type, kept.size, column.stride));
  }
  gather_rows(call, kept, from, {columns.begin(), columns.end()});
  return Table(std::move(columns));
}

}  // namespace trommel
