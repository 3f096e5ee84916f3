// Large arrays that are made, and checked, where they lie.
#pragma once

#include <trommel/detail/for_each.hpp>
#include <trommel/detail/launch.hpp>

#include "support/harness.hpp"

namespace trommel::perf {

using detail::CudaSpace;
using detail::is_host;

/// Bits that look random.
KOKKOS_INLINE_FUNCTION std::uint64_t noise(Index i) {
  std::uint64_t bits = (static_cast<std::uint64_t>(i) + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
  return bits ^ bits >> 32;
}

/// Above 0 and below 1.
KOKKOS_INLINE_FUNCTION double fraction(Index i) { return (static_cast<double>(noise(i) >> 12) + 0.5) * 0x1p-52; }

KOKKOS_INLINE_FUNCTION double normal(Index i) {
  return Kokkos::sqrt(-2 * Kokkos::log(fraction(2 * i))) * Kokkos::cos(2 * Kokkos::numbers::pi * fraction(2 * i + 1));
}

/// From 0 to below `limit`, where k has a chance of about 1 / (k + 1).
KOKKOS_INLINE_FUNCTION Index zipf(Index i, Index limit) {
  return Kokkos::min(static_cast<Index>(Kokkos::pow(static_cast<double>(limit + 1), fraction(i))), limit) - 1;
}

template <class T, class Space>
Kokkos::View<T*, Space> blank(const Space& exec, Index size) {
  return Kokkos::View<T*, Space>(Kokkos::view_alloc(exec, "array"), size);
}

/// Elements from 0 to below `limit`.
template <class T, class Space>
Kokkos::View<T*, Space> random_below(const Space& exec, Index size, std::uint64_t limit) {
  const auto values = blank<T>(exec, size);
  Kokkos::parallel_for(
      detail::range(exec, size), KOKKOS_LAMBDA(Index i) { values(i) = static_cast<T>(noise(i) % limit); });
  return values;
}

/// For how many numbers below `size` a predicate holds.
template <class Space, class Predicate>
Index count_where(const Space& exec, Index size, const Predicate& predicate) {
  Index count = 0;
  Kokkos::parallel_reduce(
      detail::range(exec, size), KOKKOS_LAMBDA(Index i, Index & sum) { sum += predicate(i) ? 1 : 0; }, count);
  return count;
}

template <class Space, class Predicate>
bool holds_for_all(const Space& exec, Index size, const Predicate& predicate) {
  return count_where(exec, size, predicate) == size;
}

/// Calls `body` with each thread's number and its share of the rows, as an OpenMP parallel region would.
template <class Space, class Body>
void on_each_thread(const Space& exec, Index rows, Body body) {
  const Index threads = exec.concurrency();
  Kokkos::parallel_for(detail::range(exec, threads),
                       [&](Index thread) { body(thread, rows * thread / threads, rows * (thread + 1) / threads); });
}

}  // namespace trommel::perf
