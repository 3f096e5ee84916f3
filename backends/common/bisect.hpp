#pragma once

#include "common/base.hpp"

namespace trommel {

/// The first number below `size` from which `holds` is true, or `size`.
TROMMEL_TAKES_ANY_FUNCTOR
template <class Number, class Predicate>
TROMMEL_HOT_FUNCTION Number first_where(Number size, Predicate holds) {
  Number begin = 0;
  for (Number end = size; begin < end;) {
    const Number middle = begin + (end - begin) / 2;
    if (holds(middle)) {
      end = middle;
    } else {
      begin = middle + 1;
    }
  }
  return begin;
}

}  // namespace trommel
