// The portable digit pass for a GPU. A team takes a tile, and keeps its digits in scratch memory. Without warps to
// vote, a thread for each digit walks the whole tile, so that all read the same entry at once.
#pragma once

#include "common/digit_pass.hpp"
#include "common/rows.hpp"
#include "core/atomics.hpp"

namespace trommel::detail {

constexpr int team_tile_rows = 4096;

template <class T, class Team>
KOKKOS_FUNCTION T* team_array(const Team& team, Index count) {
  return static_cast<T*>(team.team_scratch(0).get_shmem_aligned(count * sizeof(T), sizeof(T)));
}

template <class Team, class Body>
KOKKOS_FUNCTION void in_team(const Team& team, Index count, const Body& body) {
  Kokkos::parallel_for(Kokkos::TeamThreadRange(team, static_cast<int>(count)), body);
}

struct CountInTeam {
  DigitPass pass;

  [[nodiscard]] std::size_t scratch_bytes() const { return (pass.digits.count + 2) * sizeof(int); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index tile = team.league_rank();
    int* counts = team_array<int>(team, pass.digits.count + 1);
    in_team(team, pass.digits.count + 1, [&](int digit) { counts[digit] = 0; });
    team.team_barrier();
    pass.digits.with_keys([&](const auto* keys) {
      in_team(team, pass.rows_in(tile), [&](int k) {
        const Index row = tile * team_tile_rows + k;
        Kokkos::atomic_inc(counts + pass.digits.checked<KokkosAtomics>(row, keys[row]));
      });
    });
    team.team_barrier();
    in_team(team, pass.digits.count, [&](int digit) { pass.start(digit, tile) = counts[digit]; });
  }
};

struct MoveInTeam {
  DigitPass pass;
  ColumnBatch columns;

  [[nodiscard]] std::size_t scratch_bytes() const {
    return (pass.digits.count + 2) * (sizeof(Index) + sizeof(int)) + sizeof(std::uint16_t) * 2 * team_tile_rows;
  }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index tile = team.league_rank();
    const Index first = tile * team_tile_rows;
    const int rows = pass.rows_in(tile);
    const int count = static_cast<int>(pass.digits.count);
    auto* bases = team_array<Index>(team, count);  // what turns a place in the tile into one in the output
    auto* sizes = team_array<int>(team, count + 1);
    auto* digits = team_array<std::uint16_t>(team, team_tile_rows);
    auto* sorted = team_array<std::uint16_t>(team, team_tile_rows);
    int& kept = sizes[count];

    if (pass.places != nullptr) in_team(team, rows, [&](int row) { pass.places[first + row] = no_row; });
    if (rows == 0 || !pass.fits()) return;
    pass.digits.with_keys([&](const auto* keys) {
      in_team(team, rows, [&](int row) { digits[row] = pass.digits.of(keys[first + row]); });
    });
    in_team(team, count,
            [&](int digit) { sizes[digit] = static_cast<int>(pass.start(digit, tile + 1) - pass.start(digit, tile)); });
    team.team_barrier();
    in_team(team, count, [&](int digit) {
      int place = 0;
      for (int lower = 0; lower < digit; ++lower) place += sizes[lower];
      bases[digit] = pass.start(digit, tile) - place;
      for (int row = 0; row < rows; ++row) {
        if (digits[row] == digit) sorted[place++] = row;
      }
      if (digit == count - 1) kept = place;
    });
    team.team_barrier();

    const auto target_of = [&](Index place) { return bases[digits[sorted[place]]] + place; };
    if (pass.places != nullptr) {
      in_team(team, kept, [&](int place) { pass.places[first + sorted[place]] = target_of(place); });
    }
    for (int c = 0; c < columns.count; ++c) {
      move(team, columns.pairs[c], kept, [&](Index place) { return first + sorted[place]; }, target_of);
    }
  }

 private:
  template <class Team, class SourceOf, class TargetOf>
  KOKKOS_FUNCTION void move(const Team& team, const ColumnPair column, int rows, SourceOf source_of,
                            TargetOf target_of) const {
    if (column.is_words()) {
      return column.with_word([&]<class Word>(Word) {
        in_team(team, rows, [&](int place) {
          store_aligned(column.to + target_of(place) * column.width,
                        load_aligned<Word>(column.from + source_of(place) * column.width));
        });
      });
    }
    const Divisor pieces(column.pieces_per_row());
    in_team(team, rows * pieces.value, [&](int piece) {
      const Index place = pieces.quotient(piece);
      column.make_piece_of_row(pass.extent.most, source_of(place), target_of(place), piece - place * pieces.value);
    });
  }
};

template <class Space, class Functor>
void for_each_tile(const Space& exec, const char* label, const Functor& functor) {
  if (functor.pass.tiles == 0) return;
  Kokkos::TeamPolicy<Space> teams(exec, static_cast<int>(functor.pass.tiles), 256);
  teams.set_scratch_size(0, Kokkos::PerTeam(functor.scratch_bytes()));
  // Otherwise a functor this large goes through constant memory, whose reuse waits for the launch before.
  Kokkos::parallel_for(
      label, Kokkos::Experimental::require(teams, Kokkos::Experimental::WorkItemProperty::HintLightWeight), functor);
}

}  // namespace trommel::detail
