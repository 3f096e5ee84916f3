// A core is bound by how many lines it can have on their way, so these loops ask for rows well before they copy them.
// Highway compiles this file once for each instruction set.
#include "simd/rows.hpp"

#include <array>

#include "simd/atomics.hpp"
#include "simd/wide_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd/rows.cpp"
#include <hwy/foreach_target.h>  // before highway.h
#include <hwy/highway.h>

#include "simd/outlet.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {
namespace {

/// Rows of `Least` to `Most` bytes, which move without a loop: as one word, or as two that overlap.
template <Index Least, Index Most>
struct Rows {
  Index given_width;

  [[nodiscard]] Index width() const { return Least == Most ? Least : given_width; }

  void copy(char* to, const char* from) const {
    if constexpr (Most > 2 * Least) {
      for (Index at = 0; at < width() - Least; at += Least) std::memcpy(to + at, from + at, Least);
    } else if constexpr (Most > Least) {
      std::memcpy(to, from, Least);
    }
    std::memcpy(to + width() - Least, from + width() - Least, Least);
  }

  void prefetch(const char* row) const {
    const Index bytes = min_of(width(), Outlet::most_at_once);  // the processor follows a longer row by itself
    for (Index at = 0; at < bytes - 1 || at == 0; at += line_bytes) prefetch_line(row + at);
    if (Most > Least) prefetch_line(row + bytes - 1);
  }

  /// How many rows ahead to prefetch, if they lie apart.
  [[nodiscard]] Index lead() const { return ceil_div(4096, width() + line_bytes); }
};

template <class Body>
void with_rows(Index width, Body body) {
  if (width == 8) return body(Rows<8, 8>{});
  if (width == 4) return body(Rows<4, 4>{});
  if (width == 16) return body(Rows<16, 16>{});
  if (width == 1) return body(Rows<1, 1>{});
  if (width < 4) return body(Rows<2, 3>{width});
  if (width < 8) return body(Rows<4, 7>{width});
  if (width < 16) return body(Rows<8, 15>{width});
  if (width <= 32) return body(Rows<16, 32>{width});
  if (width <= 64) return body(Rows<32, 64>{width});
  body(Rows<64, INT64_MAX>{width});
}

/// Writes `count` adjacent rows, from `source(k)`. Calls `look_ahead(k)` before each.
template <class Rows, class Source, class LookAhead>
void gather(Rows rows, Outlet& outlet, char* to, Index count, Source source, LookAhead look_ahead) {
  const Index at_once = Outlet::most_at_once / rows.width();
  outlet.open(to);
  for (Index k = 0; k < count;) {
    if (at_once == 0) {
      look_ahead(k);
      outlet.append(source(k++), rows.width());
      continue;
    }
    const Index batch = min_of(at_once, count - k);
    char* next = outlet.room();
#pragma GCC unroll 4
    for (const Index end = k + batch; k < end; ++k, next += rows.width()) {
      look_ahead(k);
      rows.copy(next, source(k));
    }
    outlet.advance(batch * rows.width());
  }
  outlet.close();
}

/// The rows that some entries of a list stand for, and after them enough harmless ones to look ahead into.
class Resolved {
 public:
  static constexpr Index most = rows_per_item(1);
  static constexpr Index longest_lead = 64;

  Resolved(const RowIndices indices, Index begin, Index count) {
    for (Index k = 0; k < count; ++k) {
      rows_[k] = indices.at<Atomics>(begin + k);
      has_gaps_ |= rows_[k] == no_row;
    }
    std::fill_n(rows_ + count, longest_lead, 0);
  }

  [[nodiscard]] bool has_gaps() const { return has_gaps_; }
  Index operator[](Index k) const { return rows_[k]; }

 private:
  Index rows_[most + longest_lead];
  bool has_gaps_ = false;
};

HWY_FLATTEN void move_listed(const RowMove& move, const ColumnPair column, Index begin, Index count) {
  const Resolved sources(move.sources, begin, count);
  with_rows(column.width, [&](const auto rows) {
    const Index lead = rows.lead();
    const auto source = [&, from = column.from, rows](Index k) {
      return from + max_of<Index>(sources[k], 0) * rows.width();
    };
    for (Index k = 0; k < min_of(lead, count); ++k) rows.prefetch(source(k));
    if (!move.targets.is_given() && !sources.has_gaps()) {
      Outlet outlet(move.extent.size() * column.width);
      return gather(rows, outlet, column.to + begin * column.width, count, source,
                    [&, lead, rows](Index k) { rows.prefetch(source(k + lead)); });
    }
    const Resolved targets(move.targets, begin, count);
    const auto target = [&](Index k) { return column.to + max_of<Index>(targets[k], 0) * rows.width(); };
    for (Index k = 0; k < count; ++k) {
      if (move.sources.is_given()) rows.prefetch(source(k + lead));
      if (move.targets.is_given()) rows.prefetch(target(k + lead));
      if (targets[k] != no_row && sources[k] != no_row) {
        rows.copy(target(k), source(k));
      } else if (targets[k] != no_row && !move.keeps_missing) {
        std::memset(target(k), 0, rows.width());
      }
    }
  });
}

Index bytes_of(Index rows, const ColumnBatch& columns) {
  Index bytes = 0;
  for (int c = 0; c < columns.count; ++c) bytes += rows * columns.pairs[c].width;
  return bytes;
}

HWY_FLATTEN void move_kept_tile(const Compaction& compaction, const ColumnBatch& columns, Index tile) {
  constexpr Index longest_lead = 512;
  if (compaction.kept.size() == 0) return;
  const RowSet& selection = compaction.selection;
  const Index first = tile * kept_tile_rows;
  const auto tile_rows = min_of<Index>(kept_tile_rows, selection.rows - first);
  const Index first_place = selection.rank(first);

  std::uint16_t list[kept_tile_rows + longest_lead];
  Index count = 0;
  for (Index row = 0; row < tile_rows; row += 64) {
    for (std::uint64_t bits = selection.bits[(first + row) / 64]; bits != 0; bits &= bits - 1) {
      list[count++] = row + trailing_zeros(bits);
    }
  }
  if (count == 0) return;
  std::fill_n(list + count, longest_lead, list[count - 1]);
  for (Index k = 0; k < count && compaction.wants_list(); ++k) compaction.note(first_place + k, first + list[k]);

  Outlet outlet(bytes_of(compaction.kept.size(), columns));
  for (int c = 0; c < columns.count; ++c) {
    const ColumnPair& column = columns.pairs[c];
    with_rows(column.width, [&](const auto rows) {
      // Rows that share a line come with one request.
      const Index lead = min_of(longest_lead, max_of(rows.lead(), 4096 * count / (tile_rows * rows.width())));
      const auto source = [&list, from = column.from + first * rows.width(), rows](Index k) {
        return from + list[k] * rows.width();
      };
      for (Index k = 0; k < lead; ++k) rows.prefetch(source(k));
      gather(rows, outlet, column.to + first_place * rows.width(), count, source,
             [=](Index k) { rows.prefetch(source(k + lead)); });
    });
  }
}

HWY_FLATTEN void count_tile(const DigitPass& pass, Index tile) {
  const Digits digits = pass.digits;
  const Index first = tile * digit_tile_rows;
  // Neighbours count apart, or a run of one digit would wait for each count to be stored.
  constexpr int copies = 4;
  std::uint32_t counts[most_digits + 1][copies];
  std::memset(counts, 0, (digits.count + 1) * sizeof counts[0]);
  digits.with_keys([&](const auto* keys) {
    for (Index row = first, end = first + pass.rows_in(tile); row < end; ++row) {
      ++counts[digits.checked<Atomics>(row, keys[row])][row & (copies - 1)];
    }
  });
  for (std::uint32_t digit = 0; digit < digits.count; ++digit) {
    pass.start(digit, tile) = counts[digit][0] + counts[digit][1] + counts[digit][2] + counts[digit][3];
  }
}

HWY_FLATTEN void move_digit_tile(const DigitPass& pass, const ColumnBatch& columns, Index tile) {
  const Digits digits = pass.digits;
  const Index first = tile * digit_tile_rows;
  const int tile_rows = pass.rows_in(tile);
  if (pass.places != nullptr) std::fill_n(pass.places + first, tile_rows, no_row);
  if (tile_rows == 0 || !pass.fits()) return;

  // The next count in the scan's order is the next tile's, or the next digit's first.
  std::array<Index, most_digits> starts;
  std::array<int, most_digits + 1> ends;
  int place = 0;
  for (std::uint32_t digit = 0; digit < digits.count; ++digit) {
    starts[digit] = pass.start(digit, tile);
    ends[digit] = place;
    place += pass.start(digit, tile + 1) - starts[digit];
  }
  ends[digits.count] = place;
  std::uint16_t sorted[digit_tile_rows];
  digits.with_keys([&](const auto* keys) {
    for (int row = 0; row < tile_rows; ++row) sorted[ends[digits.of(keys[first + row])]++] = row;
  });
  const auto for_each_run = [&](auto body) {
    for (std::uint32_t digit = 0, begin = 0; digit < digits.count; begin = ends[digit++]) {
      body(starts[digit], begin, ends[digit] - begin);
    }
  };

  if (pass.places != nullptr) {
    for_each_run([&](Index start, Index begin, Index count) {
      for (Index k = 0; k < count; ++k) pass.places[first + sorted[begin + k]] = start + k;
    });
  }
  Outlet outlet(bytes_of(pass.total(), columns));
  const auto tile_of = [&](int c) { return columns.pairs[c].from + first * columns.pairs[c].width; };
  for (Index at = 0; columns.count > 0 && at < tile_rows * columns.pairs[0].width; at += line_bytes) {
    prefetch_line(tile_of(0) + at);
  }
  for (int c = 0; c < columns.count; ++c) {
    // The next column is read in its order while this one is written in the digits'.
    const int next = min_of(c + 1, columns.count - 1);
    const Index stride = min_of(line_bytes, columns.pairs[next].width);
    with_rows(columns.pairs[c].width, [&](const auto rows) {
      for_each_run([&](Index start, Index begin, Index count) {
        gather(
            rows, outlet, columns.pairs[c].to + start * rows.width(), count,
            [list = sorted + begin, from = tile_of(c), rows](Index k) { return from + list[k] * rows.width(); },
            [ahead = tile_of(next) + begin * stride, stride](Index k) { prefetch_line(ahead + k * stride); });
      });
    });
  }
}

}  // namespace
}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trommel::simd {

HWY_EXPORT(move_listed);
HWY_EXPORT(move_kept_tile);
HWY_EXPORT(count_tile);
HWY_EXPORT(move_digit_tile);

void move_rows(const RowMove& move, const ColumnPair& column, Index begin, Index end) {
  HWY_DYNAMIC_DISPATCH(move_listed)(move, column, begin, end - begin);
}

void move_kept(const Compaction& compaction, const ColumnBatch& columns, Index tile) {
  HWY_DYNAMIC_DISPATCH(move_kept_tile)(compaction, columns, tile);
}

void count_digits(const DigitPass& pass, Index tile) { HWY_DYNAMIC_DISPATCH(count_tile)(pass, tile); }

void move_by_digit(const DigitPass& pass, const ColumnBatch& columns, Index tile) {
  HWY_DYNAMIC_DISPATCH(move_digit_tile)(pass, columns, tile);
}

}  // namespace trommel::simd
#endif
