#pragma once

#include <atomic>

namespace trommel::simd {

/// Relaxed atomic operations for the rules in backends/common, among host threads.
struct Atomics {
  template <class T>
  static T load(T* address) {
    return std::atomic_ref(*address).load(std::memory_order_relaxed);
  }
  template <class T>
  static void store(T* address, T value) {
    std::atomic_ref(*address).store(value, std::memory_order_relaxed);
  }
  template <class T>
  static void min(T* address, T value) {
    T seen = load(address);
    while (value < seen && !std::atomic_ref(*address).compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
  }
  template <class T>
  static void bit_or(T* address, T bits) {
    std::atomic_ref(*address).fetch_or(bits, std::memory_order_relaxed);
  }
  template <class T>
  static void bit_and(T* address, T bits) {
    std::atomic_ref(*address).fetch_and(bits, std::memory_order_relaxed);
  }
  template <class T>
  static void add(T* address, T value) {
    std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
  }
};

}  // namespace trommel::simd
