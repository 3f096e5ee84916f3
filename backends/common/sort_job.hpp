// What every path sorts: keys, each with at most one word of value. Other columns follow by row numbers.
#pragma once

#include "common/bisect.hpp"
#include "common/integers.hpp"
#include "common/key_order.hpp"

namespace trommel {

/// Arrays of aligned words.
struct KeyedRows {
  void* keys;
  void* values;
};

/// Ranges of rows that are sorted each by itself. Unless the job has no rows, their offsets rise from 0 to its size.
struct Segments {
  Integers offsets{};
  Index count = 0;

  [[nodiscard]] TROMMEL_FUNCTION bool are_given() const { return offsets.data != nullptr; }
  [[nodiscard]] TROMMEL_FUNCTION Index start(Index segment) const { return static_cast<Index>(offsets[segment]); }

  /// The first that starts at `row` or later, or else their count.
  [[nodiscard]] TROMMEL_FUNCTION Index first_from(Index row) const {
    return first_where(count, [&](Index segment) { return start(segment) >= row; });
  }
};

struct SortJob {
  KeyOrder order;
  int value_width;  // 0, 4 or 8
  Extent extent;
  /// Each array is the result's, or else is only read. Without an array of values, a row's value is its number.
  KeyedRows source;
  KeyedRows result;
  Segments segments{};

  [[nodiscard]] TROMMEL_FUNCTION bool numbers_rows() const { return value_width > 0 && source.values == nullptr; }
  [[nodiscard]] TROMMEL_FUNCTION bool is_in_place() const {
    return source.keys == result.keys && source.values == result.values;
  }
};

}  // namespace trommel
