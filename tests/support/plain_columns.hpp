// Columns as vectors of optional values, and the serial oracle of their order. This needs no Kokkos.
#pragma once

#include <optional>
#include <string>
#include <trommel/types.hpp>
#include <tuple>
#include <vector>

namespace trommel::test {

/// A number's bytes, or a string's; those of a fixed-width string end before its trailing zeros.
using PlainValue = std::optional<std::string>;

struct PlainColumn {
  std::string name;
  Type type = Type::string;
  std::vector<PlainValue> values{};
  Index stride = 0;

  [[nodiscard]] Index size() const { return std::ssize(values); }
  [[nodiscard]] bool is_text() const { return type == Type::string || type == Type::fixed_string; }
};

using PlainTable = std::vector<PlainColumn>;

/// The low bytes of each word, which for a float are its bits.
PlainColumn plain_numbers(std::string name, Type type, const std::vector<Index>& words);

/// The same strings without their trailing zeros, in rows `spare` bytes wider than they need.
PlainColumn as_fixed(PlainColumn strings, Index spare = 0);
PlainColumn as_variable(PlainColumn strings);
PlainColumn renamed(PlainColumn column, std::string name);

/// The values, with `for_null` for each null.
std::vector<std::string> texts_of(const PlainColumn& strings, const std::string& for_null = {});

/// The rows end to end, filled with zeros if their width is fixed, and where each starts and the last ends.
std::vector<std::uint8_t> packed_values(const PlainColumn& column);
std::vector<Index> packed_offsets(const PlainColumn& strings);

/// The given rows, and a null for -1.
PlainColumn taken(const PlainColumn& column, const std::vector<Index>& rows);
PlainTable taken(const PlainTable& table, const std::vector<Index>& rows);

/// Whether a value is NaN, its number, and its text: this compares as the value should, also across integer types.
/// It refers to the column's bytes.
using PlainKey = std::tuple<bool, long double, std::string_view>;
std::vector<std::optional<PlainKey>> plain_keys(const PlainColumn& column);

struct PlainOrder {
  const PlainColumn* column;
  bool descending = false;
};

/// The row numbers in stable order, with nulls last.
std::vector<Index> serial_order(const std::vector<PlainOrder>& by);

}  // namespace trommel::test
