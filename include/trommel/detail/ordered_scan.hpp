// A scan that combines strictly left to right, so that the operator need only be associative.
// Kokkos::parallel_scan swaps its operands on CUDA, so this one is built from parallel_for.
//
// The input is cut into runs, a thread each. Every run is reduced, the runs' totals are scanned (by the same
// routine, until one run holds them all), and every run is scanned from its prefix. The tree depends only on the size
// and the space's concurrency, so even an operator that rounds repeats exactly.
#pragma once

#include <trommel/detail/for_each.hpp>
#include <trommel/detail/operands.hpp>

namespace trommel::detail {

struct Runs {
  Extent extent;
  Index length;

  [[nodiscard]] KOKKOS_FUNCTION Index count() const { return max_of<Index>(1, ceil_div(extent.most, length)); }
  [[nodiscard]] KOKKOS_FUNCTION Index begin(Index run) const { return run * length; }
  [[nodiscard]] KOKKOS_FUNCTION Index end(Index run) const { return min_of(extent.size(), (run + 1) * length); }
};

/// A host thread takes one long run. A GPU thread takes one that a cache line or two can hold, of an odd length
/// that spreads them over the banks of scratch memory.
template <class Space>
Runs scan_runs(const Space& exec, Extent extent) {
  constexpr Index gpu_run = 15;
  constexpr Index least_host_run = 1024;
  return {extent, is_host<Space> ? max_of(least_host_run, extent.most / exec.concurrency() + 1) : gpu_run};
}

template <class Scan>
struct ReduceRuns {
  Scan scan;
  Runs runs;
  typename Scan::Value* totals;
  Index* runs_in_use;

  KOKKOS_FUNCTION void operator()(Index run) const {
    if (run == 0) *runs_in_use = ceil_div(runs.extent.size(), runs.length);
    if (runs.begin(run) < runs.end(run)) totals[run] = reduce_serially(scan, runs.begin(run), runs.end(run));
  }
};

template <class Scan>
struct ScanRuns {
  using Value = typename Scan::Value;

  Scan scan;
  Runs runs;
  const Value* prefixes;  // of all runs but the first
  Value* total;           // may be null

  [[nodiscard]] KOKKOS_FUNCTION Maybe<Value> prefix(Index run) const {
    return run > 0 ? Maybe<Value>{prefixes[run], true} : scan.initial();
  }

  KOKKOS_FUNCTION void operator()(Index run) const {
    const Index end = runs.end(run);
    const bool is_empty = runs.begin(run) >= end;
    if (is_empty && run > 0) return;
    const bool is_last = total != nullptr && end == runs.extent.size();
    const Scan own = scan;  // which the stores cannot alias
    const Value through = is_empty ? prefix(run).value : scan_serially(own, runs.begin(run), end, prefix(run));
    if (is_last) *total = through;
  }
};

/// The same for a GPU, whose stores are several times slower unless adjacent threads make adjacent ones. A team passes
/// its runs through scratch memory.
template <class Scan>
struct ScanRunsInTeams {
  using Value = typename Scan::Value;
  static constexpr int team_runs = 128;

  ScanRuns<Scan> of;

  [[nodiscard]] KOKKOS_FUNCTION std::size_t tile_bytes() const { return team_runs * of.runs.length * sizeof(Value); }

  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const Index first_run = Index{team.league_rank()} * team_runs;
    const Index first = of.runs.begin(first_run);
    const Index size = of.runs.extent.size();
    const int length = static_cast<int>(of.runs.length);
    const int count = static_cast<int>(min_of<Index>(max_of<Index>(size - first, 0), Index{team_runs} * length));
    if (size == 0 && first == 0 && of.total != nullptr && team.team_rank() == 0) *of.total = of.prefix(0).value;

    auto* tile = static_cast<Value*>(team.team_scratch(0).get_shmem_aligned(tile_bytes(), alignof(Value)));
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int k) { tile[k] = of.scan.load(first + k); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, (count + length - 1) / length), [&](int run) {
      const int begin = run * length;
      Value through = tile[begin] = append(of.scan, of.prefix(first_run + run), tile[begin]);
      for (int k = begin + 1; k < min_of(count, begin + length); ++k) {
        tile[k] = through = of.scan.combine(through, tile[k]);
      }
    });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, count), [&](int k) {
      of.scan.store(first + k, k > 0 ? tile[k - 1] : of.prefix(first_run).value, tile[k]);
      if (first + k + 1 == size && of.total != nullptr) *of.total = tile[k];
    });
  }
};

template <class Space, class Scan>
void scan_from_prefixes(const Space& exec, const char* label, const ScanRuns<Scan>& each_run) {
  if constexpr (is_host<Space> || sizeof(typename Scan::Value) > 16) {
    for_each(exec, label, each_run.runs.count(), each_run);
  } else {
    const ScanRunsInTeams<Scan> each_team{each_run};
    Kokkos::TeamPolicy<Space> teams(exec, static_cast<int>(ceil_div(each_run.runs.count(), each_team.team_runs)),
                                    each_team.team_runs);
    Kokkos::parallel_for(label, teams.set_scratch_size(0, Kokkos::PerTeam(each_team.tile_bytes() + 16)), each_team);
  }
}

// The totals of totals are scanned by the same type, which ends the recursion of templates.
template <class Scan>
InPlace<Scan> scan_of_totals(const Scan& scan, typename Scan::Value* totals) {
  return {scan, totals};
}
template <class Operator>
InPlace<Operator> scan_of_totals(const InPlace<Operator>& scan, typename Operator::Value* totals) {
  return {static_cast<const Operator&>(scan), totals};
}

/// Runs `scan`, and leaves all that it combined in `*total` unless that is null.
template <class Space, OrderedScan Scan, class Take>
void ordered_scan(const Space& exec, const char* label, const Scan& scan, Extent extent, typename Scan::Value* total,
                  const Take& take_scratch) {
  using Value = typename Scan::Value;
  const Runs runs = scan_runs(exec, extent);
  Value* prefixes = nullptr;
  if (runs.count() > 1) {
    prefixes = static_cast<Value*>(take_scratch(runs.count() * Index{sizeof(Value)}));
    auto* runs_in_use = static_cast<Index*>(take_scratch(sizeof(Index)));
    for_each(exec, label, runs.count(), ReduceRuns<Scan>{scan, runs, prefixes, runs_in_use});
    ordered_scan(exec, label, scan_of_totals(scan, prefixes), {runs.count(), runs_in_use}, nullptr, take_scratch);
  }
  scan_from_prefixes(exec, label, ScanRuns<Scan>{scan, runs, prefixes, total});
}

}  // namespace trommel::detail
