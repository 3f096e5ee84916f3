// Converting strings, and numbering keys. A string is any bytes, NUL among them. These calls wait.
#pragma once

#include <optional>
#include <trommel/column_ref.hpp>

namespace trommel {

/// A column of variable width in the context's memory.
[[nodiscard]] Column make_strings(const ContextRef& context, std::string name, const std::vector<std::string>& values);

/// The values of a column of either width, on the host. A null is an error, unless there is a text to stand for it.
[[nodiscard]] std::vector<std::string> to_strings(const ContextRef& context, const ColumnRef& strings,
                                                  const std::optional<std::string>& for_null = {});

/// Rows of `width` bytes, filled with zeros; by default, as wide as the longest value, and at least 1. The name and
/// nulls are kept. A value that is too long is an error, and so is one that ends in NUL, which the filling would hide.
[[nodiscard]] Column to_fixed_width(const ContextRef& context, const ColumnRef& strings,
                                    std::optional<Index> width = {});

/// The same without nulls, into the rows of a View<char**, LayoutRight>.
void to_fixed_width(const ContextRef& context, const ColumnRef& strings, Output to);

/// Each value ends before its trailing zeros. A column that has variable width already is shared, not copied.
[[nodiscard]] Column to_variable_width(const ContextRef& context, const ColumnRef& strings);

struct Encoded {
  /// The distinct keys, in the order of `sorted`, without a null. Integers give int64, or uint64 if any input is, and
  /// strings have variable width. Zeros of both signs give +0, and NaNs the positive quiet NaN.
  Column dictionary;
  /// For each input, every key's row in the dictionary, or null for a null: int32 where that fits, else int64.
  std::vector<Column> codes;
};

/// Numbers the distinct values of one or more columns, which share a dictionary: all integers, all strings, or all of
/// one other type. Scratch, for numbers: 2 bits for each integer between the least key and the greatest, if they span
/// at most 32 for each key; otherwise 25 MiB, or up to 200 bytes for each distinct key if that is more. Floats, narrow
/// keys and keys with nulls take up to 8 bytes more each. For strings: up to 40 bytes for each, a copy of the inputs if
/// there are several, and what sorting the distinct ones takes.
Encoded encode(const ContextRef& context, const std::vector<ColumnRef>& keys);

}  // namespace trommel
