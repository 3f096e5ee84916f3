#pragma once

#include <Kokkos_Core.hpp>

namespace trommel::detail {

/// Relaxed atomic operations for the rules in backends/common, in Kokkos' terms.
/// Kokkos::atomic_load and atomic_store are compare-and-swap loops, so threads that only read would fight over a line.
/// PTX defines a volatile access to be a relaxed atomic one.
struct KokkosAtomics {
  template <class T>
  KOKKOS_FUNCTION static T load(T* address) {
    KOKKOS_IF_ON_DEVICE((return *static_cast<volatile T*>(address);))
    KOKKOS_IF_ON_HOST((return __atomic_load_n(address, __ATOMIC_RELAXED);))
  }
  /// For a word that changes once, so that an older value only costs a try.
  template <class T>
  KOKKOS_FUNCTION static T load_cached(T* address) {
    return load(address);
  }
  template <class T>
  KOKKOS_FUNCTION static void store(T* address, T value) {
    KOKKOS_IF_ON_DEVICE((*static_cast<volatile T*>(address) = value;))
    KOKKOS_IF_ON_HOST((__atomic_store_n(address, value, __ATOMIC_RELAXED);))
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
