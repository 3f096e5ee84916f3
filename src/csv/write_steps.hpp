// The writer's kernels. Their unit of work is a piece: a cell, or part of a long string. No piece is long, so threads
// have even loads and a fixed number of pieces has bounded text, whatever the table's shape.
#pragma once

#include "core/atomics.hpp"
#include "csv/written_table.hpp"

namespace trommel::detail {

/// Consecutive cells, in the file's order. They need not start or end with a row.
struct CellBatch {
  WrittenTable table;
  WrittenCell first;
  Index cells;
  Index pieces;
  Index* first_pieces;  // of each cell, and then `pieces`; not read if every cell is one piece

  [[nodiscard]] KOKKOS_FUNCTION WrittenCell cell(Index i) const {
    const auto columns = static_cast<std::uint32_t>(table.column_count);  // a narrow division is several times faster
    const auto along = static_cast<std::uint32_t>(first.column + i);
    return {first.row + along / columns, along % columns};
  }

  [[nodiscard]] KOKKOS_FUNCTION Index cell_of_piece(Index piece) const {
    // Every cell has a piece, so few long strings leave few cells to search.
    Index low = max_of(Index{0}, piece - (pieces - cells));
    Index high = min_of(piece, cells - 1);
    while (low < high) {
      const Index middle = (low + high + 1) / 2;
      if (first_pieces[middle] <= piece) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  template <class Sink>
  KOKKOS_FUNCTION bool spell_piece(Sink& out, Index piece) const {
    Index i = piece;
    spell::Piece part;
    if (pieces > cells) {
      i = cell_of_piece(piece);
      part = {piece - first_pieces[i], first_pieces[i + 1] - first_pieces[i]};
    }
    return table.spell_piece(out, cell(i), part);
  }
};

struct CountPieces {
  CellBatch batch;

  KOKKOS_FUNCTION void operator()(Index i) const { batch.first_pieces[i] = batch.table.piece_count(batch.cell(i)); }
};

struct MeasurePieces {
  CellBatch batch;
  Index first_piece;
  std::uint32_t* lengths;
  FirstFault* bad_cell;

  KOKKOS_FUNCTION void operator()(Index i) const {
    spell::Counter counter;
    if (!batch.spell_piece(counter, first_piece + i)) {
      bad_cell->report<KokkosAtomics>(batch.cell_of_piece(first_piece + i));
    }
    lengths[i] = static_cast<std::uint32_t>(counter.length);
  }
};

struct SpellPieces {
  CellBatch batch;
  Index first_piece;
  const std::uint32_t* starts;
  char* text;

  KOKKOS_FUNCTION void operator()(Index i) const {
    spell::Writer writer{text + starts[i]};
    batch.spell_piece(writer, first_piece + i);
  }
};

}  // namespace trommel::detail
