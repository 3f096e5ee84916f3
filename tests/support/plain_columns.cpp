// The stable_sort of libstdc++ 12 calls a deprecated function of its own, which Clang reports.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <algorithm>
#pragma GCC diagnostic pop

#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "support/plain_columns.hpp"

namespace trommel::test {
namespace {

static_assert(std::numeric_limits<long double>::digits >= 64, "a PlainKey has to hold every integer exactly");

template <class T>
long double read_as(const std::string& bytes) {
  T value{};
  std::memcpy(&value, bytes.data(), sizeof value);
  return value;
}

long double number_of(Type type, const std::string& bytes) {
  if (type == Type::float32) return read_as<float>(bytes);
  if (type == Type::float64) return read_as<double>(bytes);
  const bool is_negative = is_signed_integer(stored_as(type)) && (bytes.back() & 0x80) != 0;
  if (is_negative) return read_as<std::int64_t>(bytes + std::string(8 - bytes.size(), '\xff'));
  return read_as<std::uint64_t>(bytes + std::string(8 - bytes.size(), '\0'));
}

}  // namespace

PlainColumn plain_numbers(std::string name, Type type, const std::vector<Index>& words) {
  PlainColumn column{std::move(name), type};
  column.values.reserve(words.size());
  for (const Index& word : words) {
    column.values.emplace_back(std::string(reinterpret_cast<const char*>(&word), width_of(type)));
  }
  return column;
}

PlainColumn as_fixed(PlainColumn strings, Index spare) {
  Index longest = 1;
  for (PlainValue& value : strings.values) {
    if (!value) continue;
    value->resize(value->find_last_not_of('\0') + 1);
    longest = std::max(longest, std::ssize(*value));
  }
  strings.type = Type::fixed_string;
  strings.stride = longest + spare;
  return strings;
}

PlainColumn as_variable(PlainColumn strings) {
  strings.type = Type::string;
  strings.stride = 0;
  return strings;
}

PlainColumn renamed(PlainColumn column, std::string name) {
  column.name = std::move(name);
  return column;
}

std::vector<std::string> texts_of(const PlainColumn& strings, const std::string& for_null) {
  std::vector<std::string> texts;
  texts.reserve(strings.values.size());
  for (const PlainValue& value : strings.values) texts.push_back(value.value_or(for_null));
  return texts;
}

std::vector<std::uint8_t> packed_values(const PlainColumn& column) {
  const Index width = column.is_text() ? column.stride : width_of(column.type);
  std::string bytes;
  for (Index row = 0; row < column.size(); ++row) {
    if (const PlainValue& value = column.values[row]) bytes += *value;
    if (width > 0) bytes.resize((row + 1) * width);
  }
  return {bytes.begin(), bytes.end()};
}

std::vector<Index> packed_offsets(const PlainColumn& strings) {
  std::vector<Index> offsets{0};
  for (const PlainValue& value : strings.values) offsets.push_back(offsets.back() + (value ? std::ssize(*value) : 0));
  return offsets;
}

PlainColumn taken(const PlainColumn& column, const std::vector<Index>& rows) {
  PlainColumn result{column.name, column.type, {}, column.stride};
  result.values.reserve(rows.size());
  for (const Index row : rows) result.values.push_back(row == -1 ? std::nullopt : column.values.at(row));
  return result;
}

PlainTable taken(const PlainTable& table, const std::vector<Index>& rows) {
  PlainTable result;
  for (const PlainColumn& column : table) result.push_back(taken(column, rows));
  return result;
}

std::vector<std::optional<PlainKey>> plain_keys(const PlainColumn& column) {
  std::vector<std::optional<PlainKey>> keys(column.size());
  for (Index row = 0; row < column.size(); ++row) {
    const PlainValue& value = column.values[row];
    if (!value) continue;
    if (column.is_text()) {
      keys[row] = PlainKey(false, 0, *value);
    } else {
      const long double number = number_of(column.type, *value);
      keys[row] = std::isnan(number) ? PlainKey(true, 0, "") : PlainKey(false, number, "");
    }
  }
  return keys;
}

std::vector<Index> serial_order(const std::vector<PlainOrder>& by) {
  std::vector<std::vector<std::optional<PlainKey>>> keys;
  keys.reserve(by.size());
  for (const PlainOrder& order : by) keys.push_back(plain_keys(*order.column));
  std::vector<Index> rows(by.front().column->size());
  std::iota(rows.begin(), rows.end(), 0);
  std::ranges::stable_sort(rows, [&](Index first, Index second) {
    for (std::size_t k = 0; k < by.size(); ++k) {
      const std::optional<PlainKey>& a = keys[k][first];
      const std::optional<PlainKey>& b = keys[k][second];
      if (a == b) continue;
      if (!a || !b) return a.has_value();
      return by[k].descending ? *b < *a : *a < *b;
    }
    return false;
  });
  return rows;
}

}  // namespace trommel::test
