// Scans and reductions by key with any associative operator. It need not commute, and needs no identity. A GPU also
// calls it on values that are not neighbours, and discards those results. Elements are converted to the output's type
// first. Views have rank 1, and a scan's output may be its input. An operator that rounds gives the same bits in every
// run on one space, path and number of threads.
//
// These are templates, so trommel.hpp leaves them out. Given an execution space, they are compiled for it alone; given
// a Context, for every space, and the operator then has to be callable on all.
#pragma once

#include <trommel/detail/kernels.hpp>
#include <trommel/detail/scan_by_runs.hpp>
#include <trommel/runs.hpp>
#include <trommel/scan.hpp>

namespace trommel {
namespace detail {

template <class Operator, class View>
concept OperatorOn =
    std::is_invocable_v<const Operator&, const typename View::value_type&, const typename View::value_type&>;

/// The steps that hold an operator.
using Scanner = std::function<void(const Launch&, Extent, void* total)>;
using RunScanner = std::function<void(const Launch&, Extent, const RowSet& heads)>;

void scan_with(const ContextRef&, Scan, const Scanner&, Input in, Output out, const ScanOptions&);
void scan_by_key_with(const ContextRef&, const RunScanner&, Input keys, Input in, Output out, const RowOptions&);
Index reduce_by_key_with(const ContextRef&, const RunScanner&, Input keys, Output unique_keys, Input in, Output out,
                         const SelectOptions&);

template <Scan Kind, class In, class Out, class Operator>
struct ArrayScan {
  using Value = Out;

  const In* in;
  Out* out;
  Operator op;
  Maybe<Out> start;

  [[nodiscard]] KOKKOS_FUNCTION const In* input() const { return in; }
  [[nodiscard]] KOKKOS_FUNCTION Maybe<Out> initial() const { return start; }
  [[nodiscard]] KOKKOS_FUNCTION Out combine(const Out& left, const Out& right) const { return op(left, right); }
  [[nodiscard]] KOKKOS_FUNCTION Out load(Index i) const { return static_cast<Out>(in[i]); }
  KOKKOS_FUNCTION void store(Index i, const Out& before, const Out& through) const {
    out[i] = Kind == Scan::exclusive ? before : through;
  }
};

template <Scan Kind, class In, class Out, class Operator>
auto array_scan(const In& in, const Out& out, const Operator& op, Maybe<typename Out::value_type> initial) {
  static_assert(In::rank() == 1 && Out::rank() == 1, "trommel: a scan takes Views of rank 1");
  return ArrayScan<Kind, typename In::non_const_value_type, typename Out::value_type, Operator>{in.data(), out.data(),
                                                                                                op, initial};
}

template <Scan Kind, class Where, class In, class Out, class Operator>
void scan_views(Where&& where, const In& in, const Out& out, Maybe<typename Out::value_type> initial,
                const Operator& op, const ScanOptions& options) {
  const auto scanner = [&](const Launch& launch, Extent extent, void* total) {
    scan_in_order<Where>(launch, array_scan<Kind>(in, out, op, initial), extent,
                         static_cast<typename Out::value_type*>(total));
  };
  scan_with(where, Kind, scanner, in, out, options);
}

template <Scan Kind, class Where, class In, class Out, class Operator>
void scan_views_by_key(Where&& where, Input keys, const In& in, const Out& out, Maybe<typename Out::value_type> initial,
                       const Operator& op, const RowOptions& options) {
  const auto scanner = [&](const Launch& launch, Extent extent, const RowSet& heads) {
    scan_in_order<Where>(launch, within_runs(array_scan<Kind>(in, out, op, initial), heads), extent);
  };
  scan_by_key_with(where, scanner, keys, in, out, options);
}

}  // namespace detail

/// out[i] combines `initial` and the elements before in[i].
template <class Where, class In, class Out, detail::OperatorOn<Out> Operator>
void exclusive_scan(Where&& where, const In& in, const Out& out, const typename Out::value_type& initial,
                    const Operator& op, const ScanOptions& options = {}) {
  detail::scan_views<Scan::exclusive>(where, in, out, {initial, true}, op, options);
}

/// out[i] combines `initial` and the elements up to in[i].
template <class Where, class In, class Out, detail::OperatorOn<Out> Operator>
void inclusive_scan(Where&& where, const In& in, const Out& out, const typename Out::value_type& initial,
                    const Operator& op, const ScanOptions& options = {}) {
  detail::scan_views<Scan::inclusive>(where, in, out, {initial, true}, op, options);
}

/// The same without an initial value. The total of no elements is a value-initialised one.
template <class Where, class In, class Out, detail::OperatorOn<Out> Operator>
void inclusive_scan(Where&& where, const In& in, const Out& out, const Operator& op, const ScanOptions& options = {}) {
  detail::scan_views<Scan::inclusive>(where, in, out, {}, op, options);
}

/// An exclusive scan of each run of equal keys, from `initial`.
template <class Where, class In, class Out, detail::OperatorOn<Out> Operator>
void scan_by_key(Where&& where, Input keys, const In& in, const Out& out, const typename Out::value_type& initial,
                 const Operator& op, const RowOptions& options = {}) {
  detail::scan_views_by_key<Scan::exclusive>(where, keys, in, out, {initial, true}, op, options);
}

/// An inclusive scan of each run.
template <class Where, class In, class Out, detail::OperatorOn<Out> Operator>
void scan_by_key(Where&& where, Input keys, const In& in, const Out& out, const Operator& op,
                 const RowOptions& options = {}) {
  detail::scan_views_by_key<Scan::inclusive>(where, keys, in, out, {}, op, options);
}

/// Each run's key, and its elements combined. Returns the number of runs.
template <class Where, class In, class Out, detail::OperatorOn<Out> Operator>
Index reduce_by_key(Where&& where, Input keys, Output unique_keys, const In& in, const Out& out, const Operator& op,
                    const SelectOptions& options = {}) {
  const auto scanner = [&](const detail::Launch& launch, Extent extent, const RowSet& heads) {
    const auto scan = detail::array_scan<Scan::inclusive>(in, out, op, {});
    detail::scan_in_order<Where>(launch, detail::totals_of_runs(scan, heads, extent), extent);
  };
  return detail::reduce_by_key_with(where, scanner, keys, unique_keys, in, out, options);
}

}  // namespace trommel
