// A scan that combines strictly left to right, so that the operator need only be associative.
// Kokkos::parallel_scan swaps its operands on CUDA, so this one is built from parallel_for.
//
// The input is cut into runs, a thread each. Every run is reduced, the runs' totals are scanned (by the same
// routine, until one run holds them all), and every run is scanned from its prefix. The tree depends only on the size
// and the space's concurrency, so even an operator that rounds repeats exactly.
#pragma once

#include <trommel/detail/for_each.hpp>

namespace trommel::detail {

/// A scan's input, operator and output. `Value` must be trivially copyable.
template <class Scan>
concept OrderedScan = requires(const Scan scan, typename Scan::Value value, Index i) {
  value = scan.identity();
  value = scan.combine(value, value);
  value = scan.load(i);         // may be called twice, but never after store(i, ...)
  scan.store(i, value, value);  // all that precedes element i, and the element itself
};

struct Runs {
  Index size;
  Index length;

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return size <= length ? 1 : (size + length - 1) / length; }
  [[nodiscard]] KOKKOS_FUNCTION Index begin(Index run) const { return run * length; }
  [[nodiscard]] KOKKOS_FUNCTION Index end(Index run) const { return Kokkos::min(size, (run + 1) * length); }
};

/// A host thread takes one long run. A GPU thread takes one that a cache line or two can hold.
template <class Space>
Runs scan_runs(const Space& exec, Index size) {
  constexpr Index gpu_run = 16;
  constexpr Index least_host_run = 1024;
  return {size, is_host<Space> ? Kokkos::max(least_host_run, size / exec.concurrency() + 1) : gpu_run};
}

/// How many values of workspace ordered_scan needs.
template <class Space>
Index scan_workspace(const Space& exec, Index size) {
  const Index runs = scan_runs(exec, size).count();
  return runs == 1 ? 0 : runs + scan_workspace(exec, runs);
}

template <class Scan>
struct ReduceRuns {
  Scan scan;
  Runs runs;
  typename Scan::Value* totals;

  KOKKOS_FUNCTION void operator()(Index run) const {
    auto total = scan.identity();
    for (Index i = runs.begin(run), end = runs.end(run); i < end; ++i) total = scan.combine(total, scan.load(i));
    totals[run] = total;
  }
};

template <class Scan>
struct ScanRuns {
  Scan scan;
  Runs runs;
  const typename Scan::Value* prefixes;  // null for a single run
  typename Scan::Value* total;           // may be null

  KOKKOS_FUNCTION void operator()(Index run) const {
    auto prefix = prefixes != nullptr ? prefixes[run] : scan.identity();
    for (Index i = runs.begin(run), end = runs.end(run); i < end; ++i) {
      const auto element = scan.load(i);
      scan.store(i, prefix, element);
      prefix = scan.combine(prefix, element);
    }
    if (total != nullptr && run == runs.count() - 1) *total = prefix;
  }
};

/// Replaces each element of an array by all that precedes it. `Operator` supplies Value, identity and combine.
template <class Operator>
struct InPlace : Operator {
  using Value = typename Operator::Value;
  Value* values;

  [[nodiscard]] KOKKOS_FUNCTION Value load(Index i) const { return values[i]; }
  KOKKOS_FUNCTION void store(Index i, const Value& prefix, const Value& /*element*/) const { values[i] = prefix; }
};

template <class T>
struct Sum {
  using Value = T;
  [[nodiscard]] KOKKOS_FUNCTION T identity() const { return {}; }
  [[nodiscard]] KOKKOS_FUNCTION T combine(T left, T right) const { return left + right; }
};

// The totals of totals are scanned by the same type, which ends the recursion of templates.
template <class Scan>
InPlace<Scan> scan_of_totals(const Scan& scan, typename Scan::Value* totals) {
  return {scan, totals};
}
template <class Operator>
InPlace<Operator> scan_of_totals(const InPlace<Operator>& scan, typename Operator::Value* totals) {
  return {static_cast<const Operator&>(scan), totals};
}

/// Runs `scan` over `size` elements, and leaves their combination in `*total` unless that is null.
template <class Space, OrderedScan Scan>
void ordered_scan(const Space& exec, const char* label, Index size, const Scan& scan, typename Scan::Value* workspace,
                  typename Scan::Value* total) {
  const Runs runs = scan_runs(exec, size);
  auto* prefixes = runs.count() > 1 ? workspace : nullptr;
  if (prefixes != nullptr) {
    for_each(exec, label, runs.count(), ReduceRuns<Scan>{scan, runs, prefixes});
    ordered_scan(exec, label, runs.count(), scan_of_totals(scan, prefixes), workspace + runs.count(), nullptr);
  }
  for_each(exec, label, runs.count(), ScanRuns<Scan>{scan, runs, prefixes, total});
}

}  // namespace trommel::detail
