// Keys may have to be converted to be compared, so they join as extra columns, and the cells stay as they were read.
#include <map>
#include <set>

#include "commands.hpp"
#include "keys.hpp"

namespace trommel::cli {
namespace {

using Columns = std::pair<Column, Column>;

Join join_named(const std::string& name) {
  const std::map<std::string, Join> joins{
      {"inner", Join::inner}, {"left", Join::left}, {"full", Join::full}, {"semi", Join::semi}, {"anti", Join::anti}};
  return joins.at(name);
}

std::string place_of(const Key& key) { return in_quotes(key.column.name) + " of " + key.file.name(); }

std::string how_both_read(const Key& left, const Key& right) {
  return place_of(left) + " is read as " + std::string(name_of(left.column.type)) + " and " + place_of(right) + " as " +
         std::string(name_of(right.column.type));
}

/// Doubles let a fraction just match nothing. Only integers that no double holds need the floats to be whole.
Columns as_one_number_type(Context& context, const Key& integers, const Key& floats) {
  try {
    return {cast<double>(context, integers.column), cast<double>(context, floats.column)};
  } catch (const Error&) {
    return {
        integers.column,
        as_integers(context, floats, "keys must be whole to be compared with the large ones in " + place_of(integers))};
  }
}

/// The keys in types that `join` compares.
Columns comparable(Context& context, const Key& left, const Key& right) {
  const Type first = left.column.type;
  const Type second = right.column.type;
  // Nothing matches a key without any value, whatever type it was given.
  if (left.column.null_count == left.column.size || right.column.null_count == right.column.size) {
    return {left.column, right.column};
  }
  if (is_text(first) != is_text(second)) {
    note() << how_both_read(left, right) << ", so both are compared as text\n";
    return {as_trimmed_text(context, left), as_trimmed_text(context, right)};
  }
  require_unrounded(context, left);
  require_unrounded(context, right);
  if (first == second || is_text(first) || (is_integer(first) && is_integer(second))) {
    return {left.column, right.column};
  }
  if (is_integer(first) && is_float(second)) return as_one_number_type(context, left, right);
  if (is_float(first) && is_integer(second)) {
    const Columns swapped = as_one_number_type(context, right, left);
    return {swapped.second, swapped.first};
  }
  throw Error(how_both_read(left, right) + ", which cannot be compared; --type can give both one type, such as string");
}

/// A name that neither a header, whose names are trimmed, nor an argument can give.
constexpr std::string_view extra_prefix(" \0", 2);

/// The name by which `columns` has `key`, which is added unless it is `original` unchanged.
std::string include_key(std::vector<Column>& columns, const Column& original, Column key) {
  if (key.values == original.values && key.type == original.type) return original.name;
  key.name = std::string(extra_prefix) + std::to_string(columns.size());
  return columns.emplace_back(std::move(key)).name;
}

}  // namespace

Table join_files(const Job& job) {
  const Join how = join_named(job.arguments.how);
  const InputFile& left = job.files.front();
  const InputFile& right = job.files.back();
  std::vector<Column> left_columns = left.table().columns();
  std::vector<Column> right_columns = right.table().columns();
  std::vector<JoinKey> on;
  std::set<std::string> replaced;
  for (const KeyNames& names : job.arguments.on) {
    const Key first{left, left.column(names.left)};
    const Key second{right, right.column(names.right)};
    const Columns keys = comparable(job.context, first, second);
    on.emplace_back(include_key(left_columns, first.column, keys.first),
                    include_key(right_columns, second.column, keys.second));
    replaced.insert(second.column.name);
  }
  // The join leaves out only those right keys that it is given.
  for (const JoinKey& key : on) replaced.erase(key.right);
  if (how != Join::full) std::erase_if(right_columns, [&](const Column& each) { return replaced.contains(each.name); });
  job.stopwatch.lap("keys");

  std::vector<Column> joined = join(job.context, Table(left_columns), Table(right_columns), on, {.how = how}).columns();
  std::erase_if(joined, [](const Column& each) { return each.name.starts_with(extra_prefix); });
  job.context.fence();
  job.stopwatch.lap("join", left.table().rows() + right.table().rows(), "rows");
  return Table(std::move(joined));
}

}  // namespace trommel::cli
