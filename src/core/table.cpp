#include <algorithm>
#include <bit>
#include <trommel/table.hpp>

#include "core/call.hpp"
#include "core/names.hpp"

namespace trommel {

using namespace detail;

namespace {

template <class... Parts>
[[noreturn]] void fail(const Column& column, const Parts&... parts) {
  throw Error(concat("trommel: the column ", in_quotes(column.name), ' ', parts...));
}

void require_type(const Column& column, Type wanted) {
  if (column.type != wanted && stored_as(column.type) != wanted) {
    fail(column, "holds ", name_of(column.type), ", not ", name_of(wanted));
  }
}

Buffer copied_to_host(const Call& call, const Buffer& buffer, Index bytes) {
  Buffer result = allocate(call.space(), "trommel::column", bytes, Place::host);
  copy_to_host(call.space(), result.get(), buffer.get(), bytes);
  call.wait();
  return result;
}

Index count_nulls(const Buffer& validity, Index rows) {
  const auto* words = static_cast<const std::uint64_t*>(validity.get());
  Index nulls = 0;
  for (Index row = 0; row < rows; row += 64) nulls += std::popcount(~words[row / 64] & low_bits(rows - row));
  return nulls;
}

Column head_on_host(const Call& call, const Column& column, Index rows) {
  call.require_accessible("the table", column.memory);
  Column head = column;
  head.memory = Memory::host;
  head.size = rows;
  Index bytes = rows * column.width();
  if (column.type == Type::string) {
    head.offsets = copied_to_host(call, column.offsets, (rows + 1) * Index{sizeof(Index)});
    bytes = static_cast<const Index*>(head.offsets.get())[rows];
  }
  head.values = copied_to_host(call, column.values, bytes);
  if (column.null_count > 0) {
    head.validity = copied_to_host(call, column.validity, validity_bytes(rows));
    head.null_count = count_nulls(head.validity, rows);
    if (head.null_count == 0) head.validity.reset();
  }
  return head;
}

}  // namespace

Column::operator Output() const {
  if (type == Type::string) fail(*this, "holds strings, where values of a fixed width are needed");
  if (null_count > 0) fail(*this, "has ", counted(null_count, "null"), "; drop_nulls removes their rows");
  return {values.get(), size, width(), type, memory};
}

Column::operator Input() const { return operator Output(); }

void Column::require_host_row(Index row, Type wanted) const {
  require_type(*this, wanted);
  if (memory == Memory::device) fail(*this, "is in device memory; to_host copies it");
  if (row < 0 || row >= size) fail(*this, "has no row ", row);
}

bool Column::is_null(Index row) const {
  require_host_row(row, type);
  return null_count > 0 && !test_bit(static_cast<const std::uint32_t*>(validity.get()), row);
}

std::string_view Column::text(Index row) const {
  require_host_row(row, type == Type::fixed_string ? type : Type::string);
  if (type == Type::fixed_string) {
    const std::string_view filled(static_cast<const char*>(values.get()) + row * stride, stride);
    return filled.substr(0, filled.find_last_not_of('\0') + 1);
  }
  const auto* starts = static_cast<const Index*>(offsets.get());
  return {static_cast<const char*>(values.get()) + starts[row],
          static_cast<std::size_t>(starts[row + 1] - starts[row])};
}

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (const Column& column : columns_) {
    if (column.size != rows()) {
      fail(column, "has ", counted(column.size, "row"), ", but the table's first has ", rows());
    }
  }
}

const Column& Table::operator[](std::string_view name) const {
  const auto names = std::views::transform(columns_, &Column::name);
  if (const auto found = find_name(names, name)) return columns_[*found];
  throw Error("trommel: " + missing_name(names, name));
}

Column make_column(const ContextRef& context, std::string name, Type type, Index size) {
  return Call(context, "trommel::make_column").make_column(std::move(name), type, size);
}

Table to_host(const ContextRef& context, const Table& table, Index max_rows) {
  const Call call(context, "trommel::to_host");
  if (max_rows < 0) call.fail("max_rows is negative");
  std::vector<Column> columns;
  for (const Column& column : table.columns()) {
    columns.push_back(head_on_host(call, column, std::min(max_rows, table.rows())));
  }
  return Table(std::move(columns));
}

void* detail::viewable_data(const Column& column, Type wanted, Memory reader) {
  require_type(column, wanted);
  if (!can_access(reader, column.memory)) fail(column, "is in ", name_of(column.memory), ", not ", name_of(reader));
  return Output(column).data;
}

}  // namespace trommel
