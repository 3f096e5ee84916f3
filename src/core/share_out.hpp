#pragma once

#include <atomic>
#include <trommel/detail/for_each.hpp>
#include <vector>

#include "common/base.hpp"

namespace trommel::detail {

/// A for_each for host threads that may run at different speeds. Each starts on the share that for_each would give it,
/// which an earlier step may have left in its cache, and then helps the others. Kokkos' dynamic schedule forgets
/// shares.
template <class Space, class Functor>
void share_out(const Space& exec, const char* label, Index size, const Functor& functor) {
  constexpr Index pieces_per_share = 16;
  const Index threads = exec.concurrency();
  if (size == 1) return functor(0);  // sooner done than threads are woken
  if (threads == 1 || size < 2 * threads) return for_each(exec, label, size, functor);

  struct alignas(64) Progress {
    std::atomic<Index> taken = 0;
  };
  std::vector<Progress> shares(threads);
  const Index piece = ceil_div(size, threads * pieces_per_share);
  for_each(exec, label, threads, [&](Index thread) {
    for (Index turn = 0; turn < threads; ++turn) {
      const Index share = (thread + turn) % threads;
      const Index begin = size * share / threads;
      const Index end = size * (share + 1) / threads;
      std::atomic<Index>& taken = shares[share].taken;
      while (begin + taken.load(std::memory_order_relaxed) < end) {
        const Index first = begin + taken.fetch_add(piece, std::memory_order_relaxed);
        for (Index i = first; i < min_of(first + piece, end); ++i) functor(i);
      }
    }
  });
  exec.fence(label);
}

}  // namespace trommel::detail
