// Sorting by strings, by columns with nulls, and by several columns.
#pragma once

#include <trommel/sort.hpp>

#include "common/key_column.hpp"
#include "core/call.hpp"

namespace trommel::detail {

struct OrderedColumn {
  KeyColumn keys;
  bool descending = false;
};

inline void require_only_direction(const Call& call, const SortOptions& options) {
  if (options.first_bit != 0 || options.bits || options.size || options.check != Check::now) {
    call.fail("keys that are strings or have nulls take no option but descending");
  }
}

/// Writes the row numbers, integers of 32 or 64 bits, in a stable order with nulls last. There is a column at least,
/// and all have as many rows. May wait.
void order_rows(Call& call, std::span<const OrderedColumn> columns, const Output& order);

}  // namespace trommel::detail
