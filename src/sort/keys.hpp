// From a call's keys and options to their order, and to their codes in a kernel.
#pragma once

#include "common/key_order.hpp"
#include "core/call.hpp"
#include "core/number_types.hpp"

namespace trommel::detail {

inline KeyOrder order_of(const Call& call, const char* argument, Type type, bool descending) {
  const Type stored = stored_as(type);
  if (!is_number(stored)) call.fail(argument, " must hold integers, bool, float or double, not ", name_of(type));
  return {width_of(stored), is_signed_integer(stored), is_floating(stored), descending};
}

template <class Word>
struct Codes {
  const Word* keys;
  KeyOrder order;

  KOKKOS_FUNCTION Codes(const void* keys, const KeyOrder& order) : keys(static_cast<const Word*>(keys)), order(order) {}

  KOKKOS_FORCEINLINE_FUNCTION Word operator()(Index row) const { return order.code(keys[row]); }
};

}  // namespace trommel::detail
