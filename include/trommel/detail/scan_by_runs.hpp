// Turns a scan into one that starts again at each run of equal keys. `heads` selects the first row of each run.
#pragma once

#include <trommel/detail/operands.hpp>

namespace trommel::detail {

template <class Scan>
struct WithinRuns {
  using Inner = typename Scan::Value;

  /// What some adjacent rows come to, since the last head among them.
  struct Value {
    Inner tail;
    bool has_head;
  };

  Scan scan;
  RowSet heads;

  [[nodiscard]] TROMMEL_FUNCTION Maybe<Value> initial() const { return {}; }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Value combine(const Value& left, const Value& right) const {
    return right.has_head ? right : Value{scan.combine(left.tail, right.tail), left.has_head};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Value load(Index i) const {
    const Inner element = scan.load(i);
    const bool is_head = heads.has(i);
    return {is_head ? append(scan, scan.initial(), element) : element, is_head};
  }

  TROMMEL_HOT_FUNCTION void store(Index i, const Value& before, const Value& through) const {
    scan.store(i, heads.has(i) ? scan.initial().value : before.tail, through.tail);
  }
};

/// Stores only each run's last element, at the run's number.
template <class Scan>
struct LastOfRuns : Scan {
  RowSet heads;
  Extent extent;

  template <class Value>
  TROMMEL_HOT_FUNCTION void store(Index i, const Value& before, const Value& through) const {
    if (heads.has(i + 1) || i + 1 == extent.size()) Scan::store(heads.rank(i + 1) - 1, before, through);
  }
};

template <class Scan>
WithinRuns<Scan> within_runs(const Scan& scan, const RowSet& heads) {
  return {scan, heads};
}

template <class Scan>
WithinRuns<LastOfRuns<Scan>> totals_of_runs(const Scan& scan, const RowSet& heads, Extent extent) {
  return {{scan, heads, extent}, heads};
}

}  // namespace trommel::detail
