// Finding the rows that have equal keys.
#pragma once

#include "common/row_tables.hpp"
#include "core/call.hpp"

namespace trommel::detail {

/// Gives each row its leader: one of the rows with its key, the same for all of them, or -1 for a null. Which one leads
/// may differ from run to run. `Row` is what with_row_number gives. Scratch: up to 32 bytes a row.
template <class Row>
void find_leaders(Call& call, const KeyColumn& keys, Row* leaders);

/// The key columns of one side of a join. Those of both sides are of the same kinds, in turn.
using Side = std::vector<NumberKeys>;

/// A number below `count` for each row of two sides, or -1. Rows of different sides match if they have the same.
template <class Row>
struct Groups {
  Row* left;
  Row* right;
  Index count;
  bool are_right_leaders;  // so that a left row without a match has -1
  bool are_right_rows;     // which also means that no two of those match
};

/// In scratch memory, with a table of the shorter side. Waits.
template <class Row>
Groups<Row> find_groups(Call& call, const Side& left, const Side& right);

}  // namespace trommel::detail
