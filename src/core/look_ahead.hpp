// Steps in which every item makes a short chain of random reads. A GPU hides those behind its other threads, and the
// host's tuned path starts each read some items before it is needed.
//
// Such a step has `begin(i)`, which returns an item's state without a random read, and `finish(i, state)`. Between
// them, `prefetch(hop, state)` may be called for each of its `hops`, in order.
#pragma once

#include "core/share_out.hpp"
#include "core/steps.hpp"

namespace trommel::detail {

template <class Step>
struct WithoutLookingAhead {
  Step step;
  KOKKOS_FUNCTION void operator()(Index i) const { step.finish(i, step.begin(i)); }
};

/// The step is a copy, which its own stores cannot alias.
template <class Step>
void run_looking_ahead(const Step step, Index first, Index end) {
  constexpr Index lead = 24;  // enough to keep a core's line buffers busy
  constexpr auto kept = std::bit_ceil<std::size_t>(Step::hops * lead + 1);
  decltype(step.begin(first)) states[kept];
  const auto is_item = [&](Index i) { return i >= first && i < end; };
  for (Index newest = first; newest < end + Step::hops * lead; ++newest) {
    if (newest < end) states[newest % kept] = step.begin(newest);
    [&]<int... Hop>(std::integer_sequence<int, Hop...>) {
      ((is_item(newest - Hop * lead) ? step.prefetch(Hop, states[(newest - Hop * lead) % kept]) : void()), ...);
    }(std::make_integer_sequence<int, Step::hops>());
    if (const Index oldest = newest - Step::hops * lead; oldest >= first) step.finish(oldest, states[oldest % kept]);
  }
}

template <class Space, class Step>
void look_ahead(const Space& exec, const char* label, Index size, const Step& step) {
  constexpr Index run = 4096;
  share_out(exec, label, ceil_div(size, run),
            [&](Index i) { run_looking_ahead(step, i * run, min_of(size, (i + 1) * run)); });
}

/// For a step that has no other tuned form.
template <class Step>
void for_each_looking_ahead(Call& call, const char* label, Index size, const Step& step) {
  const bool is_tuned = launch_of(call, label).is_tuned;
  const auto on_space = [&]<class Space>(const Space& exec) {
    if constexpr (is_host<Space>) {
      if (is_tuned) return look_ahead(exec, label, size, step);
    }
    for_each(exec, label, size, WithoutLookingAhead<Step>{step});
  };
  std::visit(on_space, call.space());
}

}  // namespace trommel::detail
