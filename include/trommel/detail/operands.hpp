// What the scan and selection kernels of every path work on. No Kokkos.
#pragma once

#include <trommel/detail/base.hpp>

namespace trommel::detail {

/// Stands in for the identity that an operator may lack.
template <class T>
struct Maybe {
  T value{};
  bool is_set = false;
};

/// A scan's input, operator and output. `Value` must be trivially copyable. One that loads from a plain array may
/// name it in `input()`, to have it prefetched.
template <class Scan>
concept OrderedScan = requires(const Scan scan, typename Scan::Value value, Index i) {
  value = scan.initial().value;
  value = scan.combine(value, value);
  value = scan.load(i);         // may be called twice, but never after store(i, ...)
  scan.store(i, value, value);  // all before element i, which is unspecified if nothing is, and all through it
};

template <class Operator, class Value>
TROMMEL_HOT_FUNCTION Value append(const Operator& op, const Maybe<Value>& before, const Value& next) {
  return before.is_set ? op.combine(before.value, next) : next;
}

/// The elements from `begin` to `end`, which are at least one, combined on one thread.
template <class Scan>
TROMMEL_HOT_FUNCTION typename Scan::Value reduce_serially(const Scan& scan, Index begin, Index end) {
  auto total = scan.load(begin);
  for (Index i = begin + 1; i < end; ++i) total = scan.combine(total, scan.load(i));
  return total;
}

/// Scans them, and returns all through the last.
template <class Scan, class Value>
TROMMEL_HOT_FUNCTION Value scan_serially(const Scan& scan, Index begin, Index end, const Maybe<Value>& prefix) {
  Value before = append(scan, prefix, scan.load(begin));
  scan.store(begin, prefix.value, before);
  for (Index i = begin + 1; i < end; ++i) {
    const Value through = scan.combine(before, scan.load(i));
    scan.store(i, before, through);
    before = through;
  }
  return before;
}

template <class T>
struct Sum {
  using Value = T;
  [[nodiscard]] TROMMEL_FUNCTION Maybe<T> initial() const { return {{}, true}; }
  [[nodiscard]] TROMMEL_FUNCTION T combine(T left, T right) const { return left + right; }
};

/// Replaces each element of an array by all that precedes it. `Operator` supplies Value, initial and combine.
template <class Operator>
struct InPlace : Operator {
  using Value = typename Operator::Value;
  Value* values;

  [[nodiscard]] TROMMEL_FUNCTION Value load(Index i) const { return values[i]; }
  TROMMEL_FUNCTION void store(Index i, const Value& before, const Value& /*through*/) const { values[i] = before; }
};

/// All kept elements are counted, and those that fit are copied.
template <class T, class Keep>
struct CopyIf {
  const T* from;
  T* to;
  Index capacity;
  Keep keep;
  Index* count;
};

/// Larger elements are not held in a tile on the chip.
constexpr Index largest_tiled_value = 128;

}  // namespace trommel::detail
