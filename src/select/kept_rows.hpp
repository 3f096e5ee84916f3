#pragma once

#include "common/mask.hpp"
#include "core/call.hpp"

namespace trommel::detail {

/// The numbers of the rows that `mask` keeps, ascending, as int64 in scratch memory. Waits for their count.
Input list_kept_rows(Call& call, Mask mask, Index size);

}  // namespace trommel::detail
