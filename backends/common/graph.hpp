// What connected components does with one edge, one row or one label. `Vertex` is unsigned, so that a negative id is
// out of range like any other.
#pragma once

#include "common/integers.hpp"
#include "common/union_find.hpp"

namespace trommel {

template <class Vertex>
struct Forest {
  Vertex* parents;
  Index vertices;
  /// A bit for each vertex, set for those known to be in one giant component. Null until that has been sampled.
  const std::uint32_t* giant;
  FirstFault* bad_edge;

  [[nodiscard]] TROMMEL_FUNCTION bool contains(Vertex v) const {
    return std::uint64_t{v} < static_cast<std::uint64_t>(vertices);
  }

  [[nodiscard]] TROMMEL_FUNCTION bool in_giant(Vertex v) const {
    return giant != nullptr && test_bit(giant, static_cast<Index>(v));
  }

  template <class Atomics>
  TROMMEL_FUNCTION void join(Index edge, Vertex u, Vertex v) const {
    if (!contains(max_of(u, v))) {
      bad_edge->report<Atomics>(edge);
    } else if (!in_giant(u) || !in_giant(v)) {
      unite<Atomics>(parents, u, v);
    }
  }
};

/// Some consecutive edges of one row.
template <class Vertex>
struct Segment {
  Vertex row;
  Index begin;
  Index end;
};

template <class Vertex>
struct Rows {
  /// Rows are cut wherever the edge number is a multiple of this, so that no thread is left alone with a hub.
  static constexpr Index longest_segment = 512;

  Forest<Vertex> forest;
  Integers offsets;
  const Vertex* neighbours;
  Index edges;
  Index sampled;  // neighbours of each vertex that sampling joins
  bool symmetric;
  FirstFault* bad_row;

  template <class Atomics>
  TROMMEL_FUNCTION void sample(Index row) const {
    const Segment<Vertex> all = whole_row<Atomics>(row);
    for (Index edge = all.begin; edge < min_of(all.end, all.begin + sampled); ++edge) {
      forest.template join<Atomics>(edge, all.row, neighbours[edge]);
    }
  }

  /// One segment starts each row, and one follows each cut. Many are empty.
  [[nodiscard]] TROMMEL_FUNCTION Index segments() const {
    return forest.vertices == 0 ? 0 : forest.vertices + edges / longest_segment;
  }

  /// What is left of segment `i` after sampling.
  template <class Atomics>
  [[nodiscard]] TROMMEL_FUNCTION Segment<Vertex> segment(Index i) const {
    const bool starts_row = i < forest.vertices;
    const Index cut = (i - forest.vertices + 1) * longest_segment;
    const Index row = starts_row ? i : last_row_before(cut);
    // Any edge that leaves the giant is also stored in the row at its other end.
    if (symmetric && forest.in_giant(static_cast<Vertex>(row))) return {};

    const Segment<Vertex> all = whole_row<Atomics>(row);
    if (!starts_row && all.begin >= cut) return {};
    const Index begin = starts_row ? all.begin : cut;
    const Index end = min_of(all.end, round_up(begin + 1, longest_segment));
    return {all.row, min_of(max_of(begin, all.begin + sampled), end), end};
  }

  template <class Atomics>
  TROMMEL_FUNCTION void finish(Vertex row, Index edge) const {
    const Vertex v = neighbours[edge];
    const bool left_to_other_end = symmetric && v > row && forest.contains(v) && !forest.in_giant(v);
    if (!left_to_other_end) forest.template join<Atomics>(edge, row, v);
  }

 private:
  template <class Atomics>
  [[nodiscard]] TROMMEL_FUNCTION Segment<Vertex> whole_row(Index row) const {
    const std::uint64_t begin = offsets[row];
    const std::uint64_t end = offsets[row + 1];
    if (begin > end || end > static_cast<std::uint64_t>(edges)) {
      bad_row->report<Atomics>(row);
      return {};
    }
    return {static_cast<Vertex>(row), static_cast<Index>(begin), static_cast<Index>(end)};
  }

  [[nodiscard]] TROMMEL_FUNCTION Index last_row_before(Index edge) const {
    Index low = 0;
    for (Index high = forest.vertices; high - low > 1;) {
      const Index middle = low + (high - low) / 2;
      (offsets[middle] < static_cast<std::uint64_t>(edge) ? low : high) = middle;
    }
    return low;
  }
};

/// Adds labels to a histogram. A thread counts the least label that it has met by itself, since a giant component
/// nearly always has it, and every thread would otherwise queue on that one counter.
template <class Vertex>
struct LabelCounter {
  Vertex* sizes;
  Index vertices;
  FirstFault* bad_label;
  Vertex held = 0;
  Vertex held_count = 0;

  template <class Atomics>
  TROMMEL_FUNCTION void count(Index i, Vertex label) {
    if (std::uint64_t{label} >= static_cast<std::uint64_t>(vertices)) {
      bad_label->report<Atomics>(i);
    } else if (held_count == 0 || label < held) {
      flush<Atomics>();
      held = label;
      held_count = 1;
    } else if (label == held) {
      ++held_count;
    } else {
      Atomics::add(sizes + label, Vertex{1});
    }
  }

  template <class Atomics>
  TROMMEL_FUNCTION void flush() const {
    if (held_count > 0) Atomics::add(sizes + held, held_count);
  }
};

}  // namespace trommel
