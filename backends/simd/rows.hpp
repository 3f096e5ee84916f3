// One item of each step that moves rows.
#pragma once

#include "common/digit_pass.hpp"
#include "common/rows.hpp"
#include "simd/built.hpp"

namespace trommel::simd {

/// A column of either tile fits the L2 cache several times over, and is long enough for the prefetchers.
constexpr int kept_tile_rows = 16384;
constexpr int digit_tile_rows = 16384;

constexpr Index rows_per_item(Index width) { return min_of<Index>(4096, ceil_div(256 << 10, width)); }

/// The entries from `begin` to `end`, which are at most that many.
void move_rows(const RowMove& move, const ColumnPair& column, Index begin, Index end);

void move_kept(const Compaction& compaction, const ColumnBatch& columns, Index tile);

void count_digits(const DigitPass& pass, Index tile);
void move_by_digit(const DigitPass& pass, const ColumnBatch& columns, Index tile);

}  // namespace trommel::simd
