// Which rows move where, and the columns that they move between.
#pragma once

#include <algorithm>

#include "common/integers.hpp"
#include "common/pieces.hpp"

namespace trommel {

/// One plane of an input, and of the output that it goes to.
struct ColumnPair {
  const char* from;
  char* to;
  Index width;

  /// Whether a row is one aligned word, of 1 to 16 bytes.
  [[nodiscard]] TROMMEL_FUNCTION bool is_words() const {
    const auto bits = reinterpret_cast<std::uintptr_t>(from) | reinterpret_cast<std::uintptr_t>(to) | width;
    return width <= piece_bytes && (bits & (width - 1)) == 0;
  }

  /// If so, calls `body` with a zero of that word.
  TROMMEL_TAKES_ANY_FUNCTOR
  template <class Body>
  TROMMEL_HOT_FUNCTION void with_word(Body body) const {
    if (width == 8) return body(std::uint64_t{});
    if (width == 4) return body(std::uint32_t{});
    if (width == 2) return body(std::uint16_t{});
    if (width == 1) return body(std::uint8_t{});
    body(Piece{});
  }

  /// The pieces that one row can touch in the output.
  [[nodiscard]] TROMMEL_FUNCTION Index pieces_per_row() const {
    const auto alignment = static_cast<Index>(lowest_bit<std::uint64_t>(place_in_piece(to) | width | piece_bytes));
    return ceil_div(width + piece_bytes - alignment, piece_bytes);
  }

  /// Makes one of those, for a row that moves on its own.
  TROMMEL_HOT_FUNCTION void make_piece_of_row(Index from_rows, Index source, Index target, Index number) const {
    char* row = to + target * width;
    const Index offset = number * piece_bytes - place_in_piece(row);
    if (offset >= width) return;
    const int begin = offset < 0 ? static_cast<int>(-offset) : 0;
    const int end = static_cast<int>(min_of<Index>(width - offset, piece_bytes));
    Straddle straddle;
    straddle.load({from, from_rows * width}, source * width + offset, begin, end);
    store_piece(row, offset, straddle.piece(), begin, end);
  }
};

/// Steps that move a tile of rows through all columns take only rows up to this width. A tile of wider ones would be
/// too much work for one worker, and they gain nothing from it.
constexpr Index widest_tiled_row = 256;

/// As many columns as one kernel's arguments carry.
struct ColumnBatch {
  static constexpr int most = 48;

  ColumnPair pairs[most];
  int count;

  [[nodiscard]] bool is_words() const {
    return std::all_of(pairs, pairs + count, [](const ColumnPair& pair) { return pair.is_words(); });
  }
};

/// A list of row numbers; without values, 0, 1, 2 and so on.
struct RowIndices {
  Integers values;
  Index rows;            // of the array that they point into
  Alarm out_of_range{};  // none, for a list that the library made

  [[nodiscard]] TROMMEL_FUNCTION bool is_given() const { return values.data != nullptr; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t load(Index i) const { return is_given() ? values[i] : i; }

  /// The row that entry `i`, as loaded, stands for.
  template <class Atomics>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index check(Index i, std::uint64_t entry) const {
    if (__builtin_expect(entry < static_cast<std::uint64_t>(rows), 1)) return static_cast<Index>(entry);
    if (!values.is_signed || entry != ~std::uint64_t{0}) out_of_range.raise<Atomics>(i);
    return no_row;
  }

  template <class Atomics>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index at(Index i) const {
    return check<Atomics>(i, load(i));
  }
};

/// to[targets[i]] = from[sources[i]], for each i of the extent. One list at least is given, and with targets,
/// every source is a row.
struct RowMove {
  RowIndices sources;
  RowIndices targets;
  Extent extent;
  bool keeps_missing = false;  // as in PieceMaker
};

/// A RowMove of a column of words, a row to a thread.
template <class Word, class Atomics>
struct MoveWords {
  RowMove move;
  ColumnPair column;

  [[nodiscard]] TROMMEL_FUNCTION static Index items_for(Index rows) { return rows; }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Word load(Index source) const {
    return source == no_row ? Word{} : load_aligned<Word>(column.from + source * Index{sizeof(Word)});
  }

  TROMMEL_HOT_FUNCTION void store(Index source, Index target, const Word& word) const {
    if (target == no_row || (source == no_row && move.keeps_missing)) return;
    store_aligned(column.to + target * Index{sizeof(Word)}, word);
  }

  TROMMEL_HOT_FUNCTION void operator()(Index i) const {
    if (i >= move.extent.size()) return;
    const Index source = move.sources.at<Atomics>(i);
    store(source, move.targets.at<Atomics>(i), load(source));
  }
};

/// A RowMove without targets of any other column, a piece to a thread.
template <class Atomics>
struct GatherPieces {
  RowMove move;
  ColumnPair column;
  PieceMaker maker{column.from, move.sources.rows, column.width, move.keeps_missing};

  [[nodiscard]] TROMMEL_FUNCTION Index items_for(Index rows) const { return pieces_for(rows * column.width); }
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t load(Index row) const { return move.sources.values[row]; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index at(Index row) const { return move.sources.check<Atomics>(row, load(row)); }

  TROMMEL_HOT_FUNCTION void operator()(Index piece) const {
    maker.make_piece(column.to, move.extent.size(), piece, *this);
  }
};

/// And one with targets.
template <class Atomics>
struct ScatterPieces {
  RowMove move;
  ColumnPair column;
  Divisor pieces{column.pieces_per_row()};

  [[nodiscard]] TROMMEL_FUNCTION Index items_for(Index rows) const { return rows * pieces.value; }

  TROMMEL_HOT_FUNCTION void operator()(Index piece) const {
    const Index i = pieces.quotient(piece);
    const Index target = i < move.extent.size() ? move.targets.at<Atomics>(i) : no_row;
    if (target == no_row) return;
    column.make_piece_of_row(move.sources.rows, move.sources.at<Atomics>(i), target, piece - i * pieces.value);
  }
};

/// Calls `body` with the one of those three that suits.
template <class Atomics, class Body>
void with_mover(const RowMove& move, const ColumnPair& column, Body body) {
  if (column.is_words()) {
    return column.with_word([&]<class Word>(Word) { body(MoveWords<Word, Atomics>{move, column}); });
  }
  if (move.targets.is_given()) return body(ScatterPieces<Atomics>{move, column});
  body(GatherPieces<Atomics>{move, column});
}

/// Gives each target the greatest number of a row that has it. `winners` starts below all.
template <class Number>
struct Claims {
  RowIndices targets;
  Extent extent;
  Number* winners;
};

/// The rows of a RowSet, and where their numbers go, if they are wanted.
struct Compaction {
  RowSet selection;
  Extent kept;  // none, if they would not fit
  void* list = nullptr;
  bool is_list_wide = true;
  bool is_listed = false;

  [[nodiscard]] TROMMEL_FUNCTION bool wants_list() const { return list != nullptr && !is_listed; }
  TROMMEL_HOT_FUNCTION void note(Index place, Index row) const { store_integer(list, is_list_wide, place, row); }
};

}  // namespace trommel
