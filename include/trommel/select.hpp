#pragma once

#include <trommel/table.hpp>

namespace trommel {

/// Copies the rows whose `mask` (bool or any integer type) is not zero to the front of `to`, in order, and returns
/// how many they are. Waits for that count. Scratch: 8 bytes a row.
Index compact(const ContextRef& context, Input mask, const std::vector<Input>& from, const std::vector<Output>& to);

/// The rows of a table of fixed-width columns that have no null. A table without nulls is shared, not copied.
/// Scratch: 9 bytes a row.
Table drop_nulls(const ContextRef& context, const Table& table);

}  // namespace trommel
