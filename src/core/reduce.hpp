#pragma once

#include "core/steps.hpp"

namespace trommel::detail {

/// A reduction on the call's space, into a variable or a reducer on the host. Waits.
template <class Functor, class Result>
void reduce(const Call& call, const char* label, Index size, const Functor& functor, Result&& result) {
  std::visit([&](const auto& exec) { Kokkos::parallel_reduce(label, range(exec, size), functor, result); },
             call.space());
}

}  // namespace trommel::detail
