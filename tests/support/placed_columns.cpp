#include "support/placed_columns.hpp"

namespace trommel::test {
namespace {

using std::to_string;

Index count_nulls(const PlainColumn& column) { return std::ranges::count(column.values, PlainValue()); }

/// In whole words, with the bits beyond the rows clear.
Bytes bitmap_of(const PlainColumn& column) {
  Bytes bitmap((column.size() + 63) / 64 * 8);
  for (Index row = 0; row < column.size(); ++row) bitmap[row / 8] |= (column.values[row] ? 1 : 0) << row % 8;
  return bitmap;
}

/// A buffer as a column of its own, which can be fetched as it is.
Column raw(const Buffer& buffer, Memory memory, Type type, Index size) {
  Column column;
  column.type = type;
  column.memory = memory;
  column.size = size;
  column.values = buffer;
  return column;
}

std::string shape_of(const std::string& name, Type type, Index stride, Index rows, Index nulls) {
  return '"' + name + "\" of " + std::string(name_of(type)) + ", stride " + to_string(stride) + ", " + to_string(rows) +
         " rows, " + to_string(nulls) + " nulls";
}

Verdict same_nulls(Context& context, const Column& found, const PlainColumn& expected) {
  if (found.null_count == 0) return {found.validity ? "it has a bitmap, but no null" : ""};
  if (!found.validity) return {"it has nulls, but no bitmap"};
  const auto bitmap =
      values_of<std::uint8_t>(context, raw(found.validity, found.memory, Type::uint8, (found.size + 7) / 8));
  for (Index row = 0; row < found.size; ++row) {
    const bool is_valid = (bitmap[row / 8] >> row % 8 & 1) != 0;
    if (is_valid != expected.values[row].has_value()) return {"the bit of row " + to_string(row) + " is wrong"};
  }
  return {};
}

Verdict same_values(Context& context, const Column& found, const PlainColumn& expected) {
  if (found.type == Type::string) {
    if (!found.offsets) return {"it has no offsets"};
    const auto offsets = values_of<Index>(context, raw(found.offsets, found.memory, Type::int64, found.size + 1));
    if (const Verdict verdict = same(offsets, packed_offsets(expected)); !verdict) return {"offsets: " + verdict.fault};
  }
  const Bytes wanted = packed_values(expected);
  const Bytes bytes =
      values_of<std::uint8_t>(context, raw(found.values, found.memory, Type::uint8, std::ssize(wanted)));
  return {bytes == wanted ? "" : "bytes: " + same(bytes, wanted).fault};
}

}  // namespace

Column placed(Context& context, const PlainColumn& column) {
  Column result = column_of(context, packed_values(column));
  result.name = column.name;
  result.type = column.type;
  result.size = column.size();
  result.stride = column.stride;
  result.null_count = count_nulls(column);
  if (column.type == Type::string) result.offsets = column_of(context, packed_offsets(column)).values;
  if (result.null_count > 0) result.validity = column_of(context, bitmap_of(column)).values;
  return result;
}

Table placed(Context& context, const PlainTable& table) {
  std::vector<Column> columns;
  for (const PlainColumn& column : table) columns.push_back(placed(context, column));
  return Table(std::move(columns));
}

std::vector<ColumnRef> placed_keys(Context& context, const PlainTable& keys) {
  std::vector<ColumnRef> columns;
  for (const PlainColumn& column : keys) columns.emplace_back(placed(context, column));
  return columns;
}

Verdict holds(Context& context, const Column& found, const PlainColumn& expected) {
  const std::string shape = shape_of(found.name, found.type, found.stride, found.size, found.null_count);
  const std::string wanted =
      shape_of(expected.name, expected.type, expected.stride, expected.size(), count_nulls(expected));
  if (shape != wanted) return {shape + ", not " + wanted};
  if (found.memory != context.memory()) return {shape + " is not in the context's memory"};
  Verdict verdict = same_nulls(context, found, expected);
  if (verdict) verdict = same_values(context, found, expected);
  return {verdict ? "" : shape + ": " + verdict.fault};
}

Verdict holds(Context& context, const Table& found, const PlainTable& expected) {
  const std::vector<Column>& columns = found.columns();
  if (columns.size() != expected.size()) {
    return {to_string(columns.size()) + " columns, not " + to_string(expected.size())};
  }
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (Verdict verdict = holds(context, columns[c], expected[c]); !verdict) return verdict;
  }
  return {};
}

Verdict holds_values(Context& context, Column found, const PlainColumn& expected) {
  found.name = expected.name;
  return holds(context, found, expected);
}

}  // namespace trommel::test
