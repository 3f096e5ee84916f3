#pragma once

#include <Kokkos_Core.hpp>

namespace trommel::detail {

/// Relaxed atomic operations for the rules in backends/common, in Kokkos' terms.
/// On a GPU, Kokkos::atomic_load and atomic_store are compare-and-swap loops, several times slower than a volatile
/// access, which PTX defines to be a relaxed atomic one.
struct KokkosAtomics {
  template <class T>
  KOKKOS_FUNCTION static T load(T* address) {
    KOKKOS_IF_ON_DEVICE((return *static_cast<volatile T*>(address);))
    KOKKOS_IF_ON_HOST((return Kokkos::atomic_load(address);))
  }
  template <class T>
  KOKKOS_FUNCTION static void store(T* address, T value) {
    KOKKOS_IF_ON_DEVICE((*static_cast<volatile T*>(address) = value;))
    KOKKOS_IF_ON_HOST((Kokkos::atomic_store(address, value);))
  }
  /// Returns the value found.
  template <class T>
  KOKKOS_FUNCTION static T compare_and_swap(T* address, T expected, T desired) {
    return Kokkos::atomic_compare_exchange(address, expected, desired);
  }
  template <class T>
  KOKKOS_FUNCTION static void min(T* address, T value) {
    Kokkos::atomic_min(address, value);
  }
  template <class T>
  KOKKOS_FUNCTION static void add(T* address, T value) {
    Kokkos::atomic_add(address, value);
  }
  template <class T>
  KOKKOS_FUNCTION static void bit_or(T* address, T bits) {
    Kokkos::atomic_or(address, bits);
  }
  template <class T>
  KOKKOS_FUNCTION static void bit_and(T* address, T bits) {
    Kokkos::atomic_and(address, bits);
  }
};

}  // namespace trommel::detail
