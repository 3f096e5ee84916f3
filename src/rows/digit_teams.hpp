// The portable digit pass for a GPU. A team takes a tile. Without warps to vote, it sorts the tile's digits four bits
// at a time: each lane counts its own rows, and a scan of all counts places them.
#pragma once

#include "common/digit_pass.hpp"
#include "common/rows.hpp"
#include "core/atomics.hpp"
#include "rows/teams.hpp"

namespace trommel::detail {

struct TileOfDigits {
  static constexpr int lanes = 256;
  static constexpr int rows_per_lane = 17;  // odd, so that lanes with adjacent shares use different banks
  static constexpr int tile_rows = lanes * rows_per_lane;

  DigitPass pass;

  /// Calls `body(row, key)` for the lane's rows of the tile, once all their loads are under way.
  template <class Team, class Body>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_key(const Team& team, int rows, const Body& body) const {
    pass.digits.with_keys([&]<class Key>(const Key* keys) {
      for_each_word(team, keys + team.league_rank() * Index{tile_rows}, rows, body);
    });
  }

  template <class Team, class Word, class Body>
  KOKKOS_FORCEINLINE_FUNCTION static void for_each_word(const Team& team, const Word* words, int rows,
                                                        const Body& body) {
    const int lane = team.team_rank();
    Word loaded[rows_per_lane];
    for (int k = 0; k < rows_per_lane; ++k) loaded[k] = k * lanes + lane < rows ? words[k * lanes + lane] : Word{};
    for (int k = 0; k < rows_per_lane; ++k) {
      if (k * lanes + lane < rows) body(k * lanes + lane, loaded[k]);
    }
  }
};

struct CountInTeam : TileOfDigits {
  static constexpr int teams_per_core = 4;

  struct Memory {
    int counts[most_digits + 1];
  };

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Memory& memory) const {
    const Index tile = team.league_rank();
    const int rows = pass.rows_in(tile);
    in_team(team, pass.digits.count + 1, [&](int digit) { memory.counts[digit] = 0; });
    team.team_barrier();
    for_each_key(team, rows, [&](int /*row*/, auto key) { Kokkos::atomic_inc(memory.counts + pass.digits.of(key)); });
    team.team_barrier();
    in_team(team, pass.digits.count, [&](int digit) { pass.start(digit, tile) = memory.counts[digit]; });

    // Only a dropped row can be a fault. Checking in the loop above would spill its registers.
    if (memory.counts[pass.digits.count] == 0) return;
    pass.digits.with_keys([&](const auto* keys) {
      const Index first = tile * tile_rows;
      in_team(team, rows, [&](int row) { (void)pass.digits.checked<KokkosAtomics>(first + row, keys[first + row]); });
    });
  }
};

struct MoveInTeam : TileOfDigits {
  static constexpr int teams_per_core = 3;
  static constexpr int round_bits = 4;
  static constexpr int groups = 1 << round_bits;

  struct Item {
    std::uint32_t bits;

    [[nodiscard]] KOKKOS_FUNCTION std::uint32_t digit() const { return bits >> 16; }
    [[nodiscard]] KOKKOS_FUNCTION std::uint32_t row() const { return bits & 0xffff; }
  };
  struct Sorting {
    Item items[tile_rows];
    int counts[lanes * (groups + 1)];
  };
  struct Memory {
    union {
      Sorting sorting;
      std::uint64_t staged[tile_rows];
    };
    Index bases[most_digits];  // what turns a place in the tile into one in the output
  };

  ColumnBatch columns;

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, Memory& memory) const {
    const Index tile = team.league_rank();
    const Index first = tile * tile_rows;
    const int rows = pass.rows_in(tile);
    if (rows == 0) return;
    if (pass.places != nullptr) in_team(team, rows, [&](int row) { pass.places[first + row] = no_row; });
    if (!pass.fits()) return;
    sort_tile(team, rows, memory);

    const Item* items = memory.sorting.items;
    if (pass.places != nullptr) {
      in_team(team, rows, [&](int place) {
        const Item item = items[place];
        if (is_kept(item)) pass.places[first + item.row()] = memory.bases[item.digit()] + place;
      });
    }
    for (int c = 0; c < columns.count; ++c) {
      if (!is_staged(columns.pairs[c])) move_pieces(team, columns.pairs[c], rows, memory);
    }

    // The staged columns overwrite the items.
    Item of_lane[rows_per_lane];
    for (int k = 0; k < rows_per_lane; ++k) of_lane[k] = items[k * lanes + team.team_rank()];
    for (int c = 0; c < columns.count; ++c) {
      const ColumnPair column = columns.pairs[c];
      if (!is_staged(column)) continue;
      column.with_word([&]<class Word>(Word) {
        if constexpr (sizeof(Word) <= sizeof(std::uint64_t)) {
          this->move_words<Word>(team, column, rows, of_lane, memory);
        }
      });
    }
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool is_kept(Item item) const { return item.digit() < pass.digits.count; }
  KOKKOS_FUNCTION static bool is_staged(const ColumnPair& column) { return column.width <= 8 && column.is_words(); }

  /// Leaves the items in order, and the bases.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void sort_tile(const Team& team, int rows, Memory& memory) const {
    const Digits& digits = pass.digits;
    Item* items = memory.sorting.items;
    in_team(team, digits.count, [&](int digit) { memory.bases[digit] = pass.start(digit, team.league_rank()); });
    for_each_key(team, rows, [&](int row, auto key) { items[row] = {digits.of(key) << 16 | row}; });
    in_team(team, tile_rows - rows, [&](int beyond) { items[rows + beyond] = {~0U}; });
    team.team_barrier();
    const std::uint32_t greatest = digits.drops_none() ? digits.count - 1 : digits.count;
    for (int shift = 0; greatest >> shift != 0; shift += round_bits) sort_round(team, shift, memory.sorting);
    in_team(team, rows, [&](int place) {
      const Item item = items[place];
      if (place > 0 && is_kept(item) && items[place - 1].digit() != item.digit()) memory.bases[item.digit()] -= place;
    });
    team.team_barrier();
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION static void sort_round(const Team& team, int shift, Sorting& sorting) {
    // The counts lie group by group, with a gap after each lane's share of their scan.
    const int lane = team.team_rank();
    int* of_lane = sorting.counts + lane + lane / groups;
    constexpr int group_stride = lanes + lanes / groups;
    const auto count_for = [&](Item item) -> int& {
      const std::uint32_t at = (item.digit() >> shift) % groups * group_stride;
      return of_lane[at];
    };

    Item items[rows_per_lane];
    int places[rows_per_lane];
    for (int k = 0; k < rows_per_lane; ++k) items[k] = sorting.items[lane * rows_per_lane + k];
    for (int at = 0; at < groups * group_stride; at += group_stride) of_lane[at] = 0;
    for (int k = 0; k < rows_per_lane; ++k) places[k] = count_for(items[k])++;
    team.team_barrier();

    int* share = sorting.counts + static_cast<Index>(lane * (groups + 1));
    int sum = 0;
    for (int k = 0; k < groups; ++k) sum += share[k];
    int before = team.team_scan(sum);
    for (int k = 0; k < groups; ++k) {
      const int count = share[k];
      share[k] = before;
      before += count;
    }
    team.team_barrier();

    for (int k = 0; k < rows_per_lane; ++k) places[k] += count_for(items[k]);
    for (int k = 0; k < rows_per_lane; ++k) sorting.items[places[k]] = items[k];
    team.team_barrier();
  }

  /// Through the team's memory, so that both the loads and the stores are of adjacent words.
  template <class Word, class Team>
  KOKKOS_FORCEINLINE_FUNCTION void move_words(const Team& team, const ColumnPair& column, int rows,
                                              const Item (&items)[rows_per_lane], Memory& memory) const {
    auto* staged = reinterpret_cast<Word*>(memory.staged);
    const Word* from = reinterpret_cast<const Word*>(column.from) + team.league_rank() * Index{tile_rows};
    team.team_barrier();
    for_each_word(team, from, rows, [&](int row, Word word) { staged[row] = word; });
    team.team_barrier();
    for (int k = 0; k < rows_per_lane; ++k) {
      if (!is_kept(items[k])) continue;
      const int place = k * lanes + team.team_rank();
      reinterpret_cast<Word*>(column.to)[memory.bases[items[k].digit()] + place] = staged[items[k].row()];
    }
  }

  template <class Team>
  KOKKOS_FUNCTION void move_pieces(const Team& team, const ColumnPair column, int rows, const Memory& memory) const {
    const Divisor pieces(column.pieces_per_row());
    in_team(team, rows * pieces.value, [&](int piece) {
      const Index place = pieces.quotient(piece);
      const Item item = memory.sorting.items[place];
      if (!is_kept(item)) return;
      column.make_piece_of_row(pass.extent.most, team.league_rank() * Index{tile_rows} + item.row(),
                               memory.bases[item.digit()] + place, piece - place * pieces.value);
    });
  }
};

}  // namespace trommel::detail
