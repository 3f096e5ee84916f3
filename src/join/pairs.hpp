#pragma once

#include <trommel/join.hpp>

#include "core/storage.hpp"
#include "strings/groups.hpp"

namespace trommel::detail {

/// `admit` is told the number of pairs before they are allocated, and may throw.
RowPairs find_pairs(Call& call, const Side& left, const Side& right, Join how, Storage storage,
                    const std::function<void(Index pairs, Index row_width)>& admit);

}  // namespace trommel::detail
