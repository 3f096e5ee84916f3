// The steps of the portable merge sort. A segment is cut into pieces, from its start, and all rows into windows of the
// same length. A team sorts the pieces that start in a window. Each round after that merges the runs of every segment
// that is not yet in order, in pairs.
#pragma once

#include "common/bisect.hpp"
#include "common/sort_job.hpp"
#include "core/atomics.hpp"
#include "rows/teams.hpp"
#include "sort/keys.hpp"

namespace trommel::detail {

constexpr int piece_rows = 1024;

template <class Row>
struct Span {
  Row begin;
  Row end;

  [[nodiscard]] KOKKOS_FUNCTION Row size() const { return end - begin; }

  /// If this is cut into parts of a length that is a power of two, the one that holds `row`.
  [[nodiscard]] KOKKOS_FUNCTION Span part_with(Row row, Row length) const {
    const Row first = begin + ((row - begin) & -length);
    return {first, min_of(first + length, end)};
  }
};

/// Calls `emit(place, row)` for a lane's share of `places`, with the row that a merge of runs of `length` puts there.
/// `span_of(place)` is what has been cut into runs.
template <class Team, class Row, class SpanOf, class CodeOf, class Emit>
KOKKOS_FORCEINLINE_FUNCTION void merge_runs(const Team& team, Span<Row> places, Row length, const SpanOf& span_of,
                                            const CodeOf& code_of, const Emit& emit) {
  const int share = (static_cast<int>(places.size()) + team.team_size() - 1) / team.team_size() | 1;  // odd, for banks
  const Row first = places.begin + share * team.team_rank();
  Span<Row> left{first, first};
  Span<Row> right{first, first};
  decltype(code_of(first)) left_code = 0;
  decltype(code_of(first)) right_code = 0;
  for (Row place = first, end = min_of(first + share, places.end); place < end; ++place) {
    if (place == right.end) {
      // Finds how far each run of the next pair has got by this place: its merge path.
      const Span<Row> pair = span_of(place).part_with(place, 2 * length);
      const Row middle = min_of(pair.begin + length, pair.end);
      Row low = max_of(pair.begin, place - (pair.end - middle));
      for (Row high = min_of(place, middle); low < high;) {
        const Row probe = low + ((high - low) >> 1);
        const bool is_taken = code_of(probe) <= code_of(middle + (place - probe) - 1);
        low = is_taken ? probe + 1 : low;
        high = is_taken ? high : probe;
      }
      left = {low, middle};
      right = {middle + (place - low), pair.end};
      left_code = code_of(min_of(left.begin, pair.end - 1));
      right_code = code_of(min_of(right.begin, pair.end - 1));
    }
    const bool takes_right = left.size() == 0 || (right.size() > 0 && right_code < left_code);
    const Row row = takes_right ? right.begin++ : left.begin++;
    const auto next_code = code_of(min_of(row + 1, right.end - 1));
    left_code = takes_right ? left_code : next_code;
    right_code = takes_right ? next_code : right_code;
    emit(place, row);
  }
}

struct Window {
  Index segment;      // that holds its first row; beyond the rows, the last one that has any
  Index first_piece;  // the row where the first piece in or after it starts
  int needs_merging;  // of the segment of several pieces that starts in it; there is at most one
};

struct MergeSort {
  SortJob job;
  Index window_count;
  Window* windows;  // and one beyond them
  Index* longest;   // of the segments that need merging

  [[nodiscard]] KOKKOS_FUNCTION Span<Index> rows_of(Index segment) const {
    if (!job.segments.are_given()) return {0, job.extent.size()};
    return {job.segments.start(segment), job.segments.start(segment + 1)};
  }

  /// The last from `low` to `high` that does not start after the row.
  [[nodiscard]] KOKKOS_FUNCTION Index segment_of(Index row, Index low, Index high) const {
    return low + first_where(high - low, [&](Index after) { return job.segments.start(low + after + 1) > row; });
  }

  [[nodiscard]] KOKKOS_FUNCTION int& needs_merging(Span<Index> segment) const {
    return windows[segment.begin / piece_rows].needs_merging;
  }

  /// Calls `body` with a zero of the values' word, if there are values.
  template <class Body>
  KOKKOS_FORCEINLINE_FUNCTION void with_value_word(const Body& body) const {
    if (job.value_width == 4) body(std::uint32_t{});
    if (job.value_width == 8) body(std::uint64_t{});
  }
};

struct FindWindow : MergeSort {
  KOKKOS_FUNCTION void operator()(Index window) const {
    if (window == 0) *longest = 0;
    windows[window] = {};
    const Index size = job.extent.size();
    if (size == 0) return;  // and the offsets may be faulty
    const Index row = window * piece_rows;
    const Index segment = segment_of(min_of(row, size - 1), 0, job.segments.count - 1);
    const Span<Index> rows = rows_of(segment);
    windows[window] = {segment, min_of(rows.begin + round_up(row - rows.begin, piece_rows), rows.end), 0};
  }
};

/// From the job's source to its result. Only the order of the rows moves until it is known.
template <class Word>
struct SortPieces : MergeSort {
  static constexpr int lanes = 128;
  static constexpr int teams_per_core = 8;
  static constexpr int most_rows = 2 * piece_rows;
  static constexpr int first_run = 16;  // up to here, comparing all with all is faster than merging

  struct alignas(4) Piece {
    std::int16_t begin;
    std::int16_t end;

    [[nodiscard]] KOKKOS_FUNCTION Span<int> span() const { return {begin, end}; }
  };
  struct Sorting {
    Word codes[most_rows];
    Piece pieces[most_rows];
  };
  struct Memory {
    union {
      Sorting sorting;
      std::uint64_t staged[most_rows];
    };
    std::int16_t orders[2][most_rows];
    int longest_unsorted;
  };

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Memory& memory) const {
    const Window* window = windows + team.league_rank();
    const Span<Index> rows{window[0].first_piece, window[1].first_piece};
    const auto count = static_cast<int>(rows.size());
    if (count == 0) return;
    load(team, window, rows, memory);
    if (memory.longest_unsorted == 0 && job.is_in_place()) return;

    const std::int16_t* order = sort(team, count, memory);
    move<Word>(team, rows, order, job.source.keys, job.result.keys, memory);
    with_value_word([&]<class Value>(Value) {
      this->move<Value>(team, rows, order, job.source.values, job.result.values, memory);
    });
  }

 private:
  template <class Team>
  KOKKOS_FUNCTION void load(const Team& team, const Window* window, Span<Index> rows, Memory& memory) const {
    Sorting& sorting = memory.sorting;
    const Codes<Word> code_of(job.source.keys, job.order);
    const Index low = window[0].segment;
    const Index high = window[1].segment;
    if (team.team_rank() == 0) memory.longest_unsorted = 0;
    in_team(team, rows.size(), [&](int i) { sorting.codes[i] = code_of(rows.begin + i); });
    team.team_barrier();

    int longest_unsorted = 0;
    Span<Index> piece{};
    in_team(team, rows.size(), [&](int i) {
      const Index row = rows.begin + i;
      if (row >= piece.end) piece = rows_of(segment_of(row, low, high)).part_with(row, piece_rows);
      sorting.pieces[i] = {static_cast<std::int16_t>(piece.begin - rows.begin),
                           static_cast<std::int16_t>(piece.end - rows.begin)};
      if (row > piece.begin && sorting.codes[i] < sorting.codes[i - 1]) {
        longest_unsorted = max_of(longest_unsorted, static_cast<int>(piece.size()));
      }
    });
    if (longest_unsorted > KokkosAtomics::load(&memory.longest_unsorted)) {
      Kokkos::atomic_max(&memory.longest_unsorted, longest_unsorted);
    }
    team.team_barrier();
  }

  template <class Team>
  KOKKOS_FUNCTION static const std::int16_t* sort(const Team& team, int count, Memory& memory) {
    const Sorting& sorting = memory.sorting;
    std::int16_t* order = memory.orders[0];
    std::int16_t* merged = memory.orders[1];
    in_team(team, count, [&](int i) {
      const Span<int> run = sorting.pieces[i].span().part_with(i, first_run);
      const Word code = sorting.codes[i];
      int place = run.begin;
      for (int other = run.begin; other < run.end; ++other) {
        const Word other_code = sorting.codes[other];
        place += static_cast<int>(other < i ? other_code <= code : other_code < code);
      }
      order[place] = static_cast<std::int16_t>(i);
    });
    team.team_barrier();
    for (int length = first_run; length < memory.longest_unsorted; length *= 2) {
      merge_runs(
          team, Span<int>{0, count}, length, [&](int place) { return sorting.pieces[place].span(); },
          [&](int i) { return sorting.codes[order[i]]; }, [&](int place, int i) { merged[place] = order[i]; });
      team.team_barrier();
      swap_values(order, merged);
    }
    return order;
  }

  /// Through the team's memory, since the two arrays may be one. Without `from`, the rows' numbers.
  template <class T, class Team>
  KOKKOS_FUNCTION static void move(const Team& team, Span<Index> rows, const std::int16_t* order, const void* from,
                                   void* to, Memory& memory) {
    in_team(team, rows.size(), [&](int i) {
      memory.staged[i] = from != nullptr ? static_cast<const T*>(from)[rows.begin + i] : static_cast<T>(rows.begin + i);
    });
    team.team_barrier();
    in_team(team, rows.size(),
            [&](int i) { static_cast<T*>(to)[rows.begin + i] = static_cast<T>(memory.staged[order[i]]); });
    team.team_barrier();
  }
};

/// A segment whose sorted pieces follow on from each other, such as one of equal keys, needs no merging.
template <class Word>
struct CheckSeam : MergeSort {
  KOKKOS_FUNCTION void operator()(Index window) const {
    const Index seam = windows[window].first_piece;
    if (seam == job.extent.size()) return;
    const Span<Index> segment = rows_of(windows[window].segment);
    const Codes<Word> code_of(job.result.keys, job.order);
    if (seam == segment.begin || seam == segment.end || code_of(seam - 1) <= code_of(seam)) return;
    KokkosAtomics::store(&needs_merging(segment), 1);
    if (segment.size() > KokkosAtomics::load(longest)) Kokkos::atomic_max(longest, segment.size());
  }
};

/// Rounds go from the result to the spare arrays and back. On the way back, a segment that is one run is only copied.
template <class Word>
struct MergeRuns : MergeSort {
  static constexpr int lanes = 64;  // a team mostly waits for its searches, so many small ones are quicker
  static constexpr int teams_per_core = 16;
  static constexpr Index most_teams = 8192;  // so that a round with nothing to do is soon over

  struct Memory {
    Index sources[piece_rows];
  };

  KeyedRows from;
  KeyedRows to;
  Index length;        // of the runs
  Index longest_done;  // of the segments that are in order, and in the result

  [[nodiscard]] KOKKOS_FUNCTION Index teams() const { return min_of(window_count, Index{most_teams}); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Memory& memory) const {
    if (*longest <= longest_done) return;
    for (Index window = team.league_rank(); window < window_count; window += teams()) {
      // Any other segment in the window is shorter than a piece.
      const Index first = windows[window].segment;
      const Index last = windows[window + 1].segment;
      merge(team, window, rows_of(first), memory);
      if (last != first) merge(team, window, rows_of(last), memory);
    }
  }

 private:
  template <class Team>
  KOKKOS_FUNCTION void merge(const Team& team, Index window, Span<Index> segment, Memory& memory) const {
    const Span<Index> places{max_of(segment.begin, window * piece_rows),
                             min_of(segment.end, (window + 1) * piece_rows)};
    if (places.size() <= 0 || segment.size() <= longest_done || needs_merging(segment) == 0) return;
    merge_runs(
        team, places, length, [&](Index /*place*/) { return segment; }, Codes<Word>(from.keys, job.order),
        [&](Index place, Index row) { memory.sources[place - places.begin] = row; });
    team.team_barrier();
    const auto gather = [&]<class T>(T, const void* source, void* target) {
      in_team(team, places.size(), [&](int i) {
        static_cast<T*>(target)[places.begin + i] = static_cast<const T*>(source)[memory.sources[i]];
      });
    };
    gather(Word{}, from.keys, to.keys);
    with_value_word([&](auto value) { gather(value, from.values, to.values); });
    team.team_barrier();
  }
};

}  // namespace trommel::detail
