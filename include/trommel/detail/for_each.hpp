#pragma once

#include <Kokkos_Core.hpp>
#include <trommel/types.hpp>

namespace trommel::detail {

template <class Space>
inline constexpr bool is_host = Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;

/// The indices 0 to `size` - 1. The index type is named because a GPU's default has 32 bits.
template <class Space>
auto range(const Space& exec, Index size) {
  return Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>>(exec, 0, size);
}

template <class Space, class Functor>
  requires Kokkos::is_execution_space_v<Space>
void for_each(const Space& exec, const char* label, Index size, const Functor& functor) {
  if (size > 0) Kokkos::parallel_for(label, range(exec, size), functor);
}

}  // namespace trommel::detail
