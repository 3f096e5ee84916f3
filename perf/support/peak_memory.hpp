#pragma once

#include <functional>
#include <trommel/context.hpp>

namespace trommel::perf {

/// The most that `run` holds at once in the context's memory space, of what it allocates through Kokkos.
Index peak_bytes(const Context& context, const std::function<void()>& run);

}  // namespace trommel::perf
