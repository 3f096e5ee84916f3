// Spans of an array that are laid end to end in another: the bytes of gathered strings, or the partners of a join's
// rows. The work is cut into tiles of equal cost, counting both spans and elements, so that neither a long span nor a
// run of empty ones falls to one worker.
#pragma once

#include "common/bisect.hpp"
#include "common/rows.hpp"
#include "common/text.hpp"

namespace trommel {

/// Where a tile begins.
struct Cut {
  Index span;
  Index place;  // in the output
};

struct Tiling {
  const Index* offsets;  // of the spans in the output, and of its end
  Index spans;
  Index total;
  Index span_cost;  // in elements
  Index tile_cost;

  [[nodiscard]] TROMMEL_FUNCTION Index tiles() const { return ceil_div(total + span_cost * spans, tile_cost); }

  /// For every tile, and for the end of the last.
  [[nodiscard]] TROMMEL_FUNCTION Cut cut(Index tile) const {
    const Index cost = tile * tile_cost;
    const Index span = first_where(spans - 1, [&](Index s) { return offsets[s + 1] + span_cost * (s + 1) > cost; });
    return {span, min_of(total, max_of(offsets[span], cost - span_cost * (span + 1)))};
  }
};

/// The part of the output between two cuts. Its spans and places count from the first cut.
template <class Start>
struct SpanTile {
  const Start* starts;
  const Index* offsets;
  Cut first;
  int spans;
  int size;

  TROMMEL_HOT_FUNCTION SpanTile(const Start* all_starts, const Index* all_offsets, Cut first, Cut next)
      : starts(all_starts + first.span),
        offsets(all_offsets + first.span),
        first(first),
        spans(static_cast<int>(next.span - first.span + 1)),
        size(static_cast<int>(next.place - first.place)) {}

  [[nodiscard]] TROMMEL_HOT_FUNCTION int end(int span) const {
    return static_cast<int>(min_of<Index>(offsets[span + 1] - first.place, size));
  }

  /// What to add to a place of the span, to find its source.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index shift(int span) const { return starts[span] - offsets[span] + first.place; }
};

/// Here and below, a tile is a SpanTile or a faster copy of one.
template <class Tile>
TROMMEL_HOT_FUNCTION int span_at(const Tile& tile, int place) {
  return first_where(tile.spans - 1, [&](int span) { return tile.end(span) > place; });
}

/// The rows that a gather takes from a column of strings, and the spans that are to be made of them.
struct StringSources {
  struct Location {
    Index start;
    Index size;
  };

  RowIndices sources;
  Index count;
  const Index* source_offsets;
  Index* starts;
  Index* offsets;

  [[nodiscard]] TROMMEL_HOT_FUNCTION Location locate(Index row) const {
    if (row == no_row) return {};
    return {source_offsets[row], source_offsets[row + 1] - source_offsets[row]};
  }

  void prefetch(Index row) const { prefetch_pair(source_offsets + max_of<Index>(row, 0)); }
};

/// Copies strings, in aligned pieces of the output.
struct CopyBytes {
  using Start = Index;
  static constexpr Index span_cost = 16;
  static constexpr Index tile_cost = 16384;

  const Start* starts;
  Bytes from;
  char* to;

  template <class Tile>
  [[nodiscard]] TROMMEL_HOT_FUNCTION int items(const Tile& tile) const {
    return tile.size == 0 ? 0 : (place_in_piece(to + tile.first.place) + tile.size + piece_bytes - 1) / piece_bytes;
  }

  template <class Tile>
  TROMMEL_HOT_FUNCTION void make_item(const Tile& tile, int item) const {
    char* output = to + tile.first.place;
    const int offset = item * piece_bytes - place_in_piece(output);
    const int begin = max_of(-offset, 0);
    const int end = min_of(tile.size - offset, +piece_bytes);
    Piece piece{};
    // Two spans at a time, so that their loads are in flight together.
    for (int span = span_at(tile, offset + begin), done = begin; done < end; span += 2) {
      const int middle = min_of(tile.end(span) - offset, end);
      const int next = middle < end ? min_of(tile.end(span + 1) - offset, end) : end;
      Straddle head;
      Straddle tail;
      if (middle > done) head.load(from, tile.shift(span) + offset, done, middle);
      if (next > middle) tail.load(from, tile.shift(span + 1) + offset, middle, next);
      piece = spliced(piece, done, head.piece());
      if (next > middle) piece = spliced(piece, middle, tail.piece());
      done = next;
    }
    store_piece(output, offset, piece, begin, end);
  }

  /// For one thread.
  void make_all(const SpanTile<Start>& tile) const {
    for (int span = 0, done = 0; span < tile.spans; done = tile.end(span++)) {
      const int size = tile.end(span) - done;
      if (size > 0) memcpy(to + tile.first.place + done, from.data + (tile.shift(span) + done), size);
    }
  }
};

/// Pairs each span's number with every row that it lists, or without `partners`, with the places of those. A span that
/// starts at -1 gives a -1.
template <class Row>
struct ListPairs {
  using Start = Row;
  static constexpr Index span_cost = 1;
  static constexpr Index tile_cost = 2048;

  const Start* starts;
  const Row* partners;
  Row* left;
  Row* right;

  template <class Tile>
  [[nodiscard]] TROMMEL_HOT_FUNCTION int items(const Tile& tile) const {
    return tile.size;
  }

  template <class Tile>
  TROMMEL_HOT_FUNCTION void make_item(const Tile& tile, int place) const {
    make_pair(tile, span_at(tile, place), place);
  }

  void make_all(const SpanTile<Start>& tile) const {
    constexpr int lead = 32;
    for (int span = 0, place = 0; span < tile.spans; ++span) {
      if (partners != nullptr && span + lead < tile.spans) {
        prefetch_line(partners + max_of<Row>(tile.starts[span + lead], 0));
      }
      for (const int end = tile.end(span); place < end; ++place) make_pair(tile, span, place);
    }
  }

 private:
  template <class Tile>
  TROMMEL_HOT_FUNCTION void make_pair(const Tile& tile, int span, int place) const {
    const Index source = tile.shift(span) + place;
    right[tile.first.place + place] =
        partners == nullptr || source == no_row ? static_cast<Row>(source) : partners[source];
    left[tile.first.place + place] = static_cast<Row>(tile.first.span + span);
  }
};

}  // namespace trommel
