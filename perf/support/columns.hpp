// Loops over columns on a context's space, whichever that is.
#pragma once

#include "support/arrays.hpp"

namespace trommel::perf {

template <class T>
T* data_of(const Buffer& buffer) {
  return static_cast<T*>(buffer.get());
}

template <class Body>
void for_each_row(const Context& context, Index rows, const Body& body) {
  std::visit([&](const auto& exec) { Kokkos::parallel_for(detail::range(exec, rows), body); }, context.space());
}

/// `add(row, sum)` adds a row's share.
template <class Add>
Index sum_of_rows(const Context& context, Index rows, const Add& add) {
  Index sum = 0;
  std::visit([&](const auto& exec) { Kokkos::parallel_reduce(detail::range(exec, rows), add, sum); }, context.space());
  return sum;
}

template <class Predicate>
Index count_rows(const Context& context, Index rows, const Predicate& predicate) {
  return std::visit([&](const auto& exec) { return count_where(exec, rows, predicate); }, context.space());
}

template <class Predicate>
bool holds_for_rows(const Context& context, Index rows, const Predicate& predicate) {
  return count_rows(context, rows, predicate) == rows;
}

}  // namespace trommel::perf
