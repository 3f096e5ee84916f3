// A host thread takes several groups of rows at once. Setting up a column, and learning its branches, then serve many
// cells, and few words of the result are shared with another thread.
#pragma once

#include <algorithm>

#include "common/csv_batch.hpp"

namespace trommel::simd {

constexpr std::uint32_t cache_line_bytes = 64;

/// Adjacent groups of a batch.
struct Tile {
  static constexpr std::uint32_t most_groups = 8;

  std::uint32_t first_group;
  std::uint32_t end_group;

  [[nodiscard]] std::uint32_t groups() const { return end_group - first_group; }
  [[nodiscard]] bool has_group(std::uint32_t group) const { return group - first_group < groups(); }

  [[nodiscard]] csv::Span text_in(const csv::Batch& batch) const {
    const std::uint32_t last_row = min_of(end_group * csv::group_rows, batch.rows) - 1;
    return {batch.record_starts[batch.record_of(first_group * csv::group_rows)],
            batch.record_starts[batch.record_of(last_row) + 1]};
  }

  /// Judged by the strips that it overlaps.
  [[nodiscard]] bool may_have_dropped_bytes(const csv::Batch& batch) const {
    if (!batch.has_dropped_bytes) return false;
    const csv::Span text = text_in(batch);
    const csv::Counts* counts = batch.marks.counts;
    return counts[text.begin / csv::strip_bytes].dropped != counts[text.end / csv::strip_bytes + 1].dropped;
  }
};

class Tiles {
 public:
  explicit Tiles(const csv::Batch& batch) : groups_(batch.groups()) {
    const Index group_bytes = ceil_div(Tile{0, groups_}.text_in(batch).size(), Index{groups_} * batch.segments());
    tile_groups_ = std::clamp<Index>(cached_bytes / group_bytes, 1, Tile::most_groups);
  }

  [[nodiscard]] Index size() const { return ceil_div(groups_, tile_groups_); }

  Tile operator[](std::uint32_t tile) const {
    return {tile * tile_groups_, min_of((tile + 1) * tile_groups_, groups_)};
  }

 private:
  /// Each column of a segment reads the tile's text, which should stay in the first cache.
  static constexpr Index cached_bytes = Index{24} << 10;

  std::uint32_t groups_;
  std::uint32_t tile_groups_;
};

/// Into the second cache. A table has more columns than a processor can follow by itself.
inline void prefetch(const void* first, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += cache_line_bytes) {
    __builtin_prefetch(static_cast<const char*>(first) + at, 0, 2);
  }
}

/// Prefetches the text that follows a tile, a piece with each of its groups in each of some columns.
class NextText {
 public:
  NextText(const csv::Batch& batch, Tile tile, std::uint32_t columns) {
    const csv::Span text = tile.text_in(batch);
    first_ = batch.marks.text.data + text.end;
    groups_ = tile.groups();
    piece_bytes_ = text.size() / (columns * groups_);
    // Of long rows, much is either not read, or read in order.
    if (batch.segments() > 1 || piece_bytes_ > most_piece_bytes) piece_bytes_ = 0;
  }

  /// `group` counts from the tile's first.
  void prefetch_piece(std::uint32_t column, std::uint32_t group) const {
    prefetch(first_ + (std::size_t{column} * groups_ + group) * piece_bytes_, piece_bytes_);
  }

 private:
  static constexpr std::uint32_t most_piece_bytes = 2048;

  const char* first_;
  std::uint32_t groups_;
  std::uint32_t piece_bytes_;
};

}  // namespace trommel::simd
