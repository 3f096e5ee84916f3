// Finding the rows that have equal keys.
#pragma once

#include "common/row_tables.hpp"
#include "core/call.hpp"

namespace trommel::detail {

/// Gives each row its leader: one of the rows with its key, the same for all of them, or -1 for a null. Which one leads
/// may differ from run to run. `Row` is what with_row_number gives. Scratch: up to 32 bytes a row. Waits.
template <class Row>
void find_leaders(Call& call, const KeyColumn& keys, Row* leaders);

/// The key columns of one side of a join. Those of both sides are of the same kinds, in turn.
using Side = std::vector<NumberKeys>;

/// The side whose rows the groups are. A row of the other side then has -1 unless it has a match.
enum class Leaders : std::uint8_t { left, right, none };

/// A number below `count` for each row of two sides, or -1. Rows of different sides match if they have the same.
template <class Row>
struct Groups {
  Row* left;
  Row* right;
  Index count;
  Leaders leaders;
  bool has_repeats;  // whether a leader may lead other rows of its side
};

/// In scratch memory, with a table of the shorter side. Waits.
template <class Row>
Groups<Row> find_groups(Call& call, const Side& left, const Side& right);

}  // namespace trommel::detail
