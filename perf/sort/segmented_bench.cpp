// Pairs of 32-bit keys and values.
#include "sort/restored_rows.hpp"

namespace trommel::perf {
namespace {

struct MakeOffsets {
  int* offsets;
  Index length;
  Index rows;

  KOKKOS_FUNCTION void operator()(Index s) const { offsets[s] = static_cast<int>(Kokkos::min(s * length, rows)); }
};

template <class Space>
Kokkos::View<int*, Space> even_offsets(const Space& exec, Index rows, Index length) {
  const auto offsets = blank<int>(exec, (rows + length - 1) / length + 1);
  Kokkos::parallel_for(detail::range(exec, offsets.size()), MakeOffsets{offsets.data(), length, rows});
  return offsets;
}

/// Lengths follow Pareto's law, so each doubling from 4 up to a 64th of the rows holds about as many rows.
template <class Space>
Kokkos::View<int*, Space> skewed_offsets(const Space& exec, Index rows) {
  std::vector<int> made{0};
  while (made.back() < rows) {
    const double length = std::min(4 / fraction(std::ssize(made)), static_cast<double>(rows) / 64);
    made.push_back(static_cast<int>(std::min(made.back() + static_cast<Index>(length), rows)));
  }
  const auto offsets = blank<int>(exec, std::ssize(made));
  Kokkos::deep_copy(offsets, Kokkos::View<const int*, Kokkos::HostSpace>(made.data(), made.size()));
  return offsets;
}

/// A segment has its own rows, in order.
struct IsSortedSegment {
  const int* offsets;
  Ascends<std::uint32_t> ascends;

  KOKKOS_FUNCTION bool operator()(Index s) const {
    bool holds = true;
    for (Index i = offsets[s]; i < offsets[s + 1]; ++i) {
      const Index row = ascends.order[i];
      holds &= offsets[s] <= row && row < offsets[s + 1] && (i == offsets[s] || ascends(i));
    }
    return holds;
  }
};

/// Without a length, the segments are skewed.
void add_segmented(Index size, std::optional<Index> length, double target_ms = 0) {
  const std::string name = "segmented_sort/" + (length ? std::to_string(*length) : "skewed");
  add_benchmark_on_space(name, [=]<class Space>(Context& context, const Space& exec) {
    const RestoredRows<std::uint32_t, Space> rows(exec, size, Shape::uniform, true);
    const auto offsets = length ? even_offsets(exec, size, *length) : skewed_offsets(exec, size);
    const SegmentOffsets segments{offsets.data(), static_cast<Index>(offsets.size()) - 1};
    Trial trial = rows.trial([=, &context] { segmented_sort(context, offsets, rows.keys, {rows.values}); }, target_ms);
    trial.is_right = [=] {
      const IsSortedSegment is_sorted{offsets.data(), {rows.given.data(), rows.values.data()}};
      return holds_for_all(exec, segments.count, is_sorted) && rows.follows_values(rows.given, rows.keys);
    };
    if constexpr (CudaSpace<Space>) {
      trial.peers = {{"CUB", cccl::segmented_sort(exec.cuda_stream(), rows.peers_arrays(), segments), trial.restore}};
    } else if constexpr (is_host<Space>) {
      trial.peers = {host::segmented_sort(exec.concurrency(), rows.peers_arrays(), segments)};
    }
    return trial;
  });
}

const Registration registration([] {
  const Index rows = Index{4} << scale();
  add_segmented(rows, 16, 0.57);
  add_segmented(rows, 100, 0.72);
  add_segmented(rows, 1000, 6.65 / 3);
  add_segmented(rows, 20'000, 3.84 / 1.5);
  add_segmented(rows, std::nullopt);
});

}  // namespace
}  // namespace trommel::perf
