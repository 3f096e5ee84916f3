// A job's keys and values, as arrays of their word types. The sort moves one column at a time.
#pragma once

#include "common/sort_job.hpp"

namespace trommel::simd {

template <class Body>
TROMMEL_HOT_FUNCTION auto with_word(int width, Body body) {
  if (width == 8) return body(std::uint64_t{});
  if (width == 4) return body(std::uint32_t{});
  if (width == 2) return body(std::uint16_t{});
  return body(std::uint8_t{});
}

/// Calls `body(from, to)` for each column that `to` has. A null `from` stands for the rows' numbers.
template <class Body>
TROMMEL_HOT_FUNCTION void for_each_column(const SortJob& job, KeyedRows from, KeyedRows to, Body body) {
  if (to.keys != nullptr) {
    with_word(job.order.width,
              [&]<class Key>(Key) { body(static_cast<const Key*>(from.keys), static_cast<Key*>(to.keys)); });
  }
  if (job.value_width == 4) {
    body(static_cast<const std::uint32_t*>(from.values), static_cast<std::uint32_t*>(to.values));
  }
  if (job.value_width == 8) {
    body(static_cast<const std::uint64_t*>(from.values), static_cast<std::uint64_t*>(to.values));
  }
}

}  // namespace trommel::simd
