// The oracles: the standard library's sort and searches, comparing keys as the numbers that they stand for.
#pragma once

#include "sort/drawn_keys.hpp"
#include "support/cargo.hpp"

namespace trommel::test {

/// Sorts the rows between each offset and the next. Rows beyond the last get no source.
Sources serial_sort(const Keys& keys, const SortOptions& options, const std::vector<Index>& offsets);

Keys serially_sorted(const Keys& keys, bool descending);

struct Bounds {
  std::vector<Index> lower;
  std::vector<Index> upper;
};

Bounds serial_bounds(const Keys& sorted, const Keys& queries, bool descending);

}  // namespace trommel::test
