#pragma once

#include <trommel/join.hpp>

#include "core/storage.hpp"
#include "strings/groups.hpp"

namespace trommel::detail {

struct Pairs : RowPairs {
  /// If given, `right` holds places in this list of right rows, in which a left row's partners are neighbours.
  std::optional<Input> right_list;
};

/// `admit` is told the number of pairs before they are allocated, and may throw. Only pairs in scratch memory, which
/// are for a gather, may come with a list.
Pairs find_pairs(Call& call, const Side& left, const Side& right, Join how, Storage storage,
                 const std::function<void(Index pairs, Index pair_bytes)>& admit);

}  // namespace trommel::detail
