#pragma once

#include "common/integers.hpp"

namespace trommel {

/// The gather of one column, whose rows are moved as whole words.
template <class Word>
struct Gather {
  Integers indices;
  const Word* from;
  Index from_rows;
  Word* to;
  Index words_per_row;
  FirstFault* bad_index;

  /// The value of word `i` of the output.
  template <class Atomics>
  [[nodiscard]] TROMMEL_FUNCTION Word load(Index i) const {
    const Index row = words_per_row == 1 ? i : i / words_per_row;
    const std::uint64_t source = indices[row];
    if (source < static_cast<std::uint64_t>(from_rows)) return from[(source - row) * words_per_row + i];
    const bool is_null = indices.is_signed && source == ~std::uint64_t{0};
    if (!is_null) bad_index->report<Atomics>(row);
    return 0;
  }
};

}  // namespace trommel
