#pragma once

#include <trommel/context.hpp>

namespace trommel::detail {

/// How much more of the space's memory this process can use now; the greatest Index, if the system does not tell.
Index free_bytes(const AnySpace& space);

}  // namespace trommel::detail
