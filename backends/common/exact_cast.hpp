// When one type of number holds a value of another. Values come as int64, uint64 or double, which between them hold
// all.
#pragma once

#include <limits>
#include <type_traits>

#include "common/base.hpp"

namespace trommel {

/// The widest type of T's kind.
template <class T>
using Widened = std::conditional_t<std::is_floating_point_v<T>, double,
                                   std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

/// Sets `to`, and returns whether it equals `from`. Zeros of either sign are equal, and so are all NaNs.
template <class From, class To>
TROMMEL_FUNCTION bool cast_exactly(From from, To& to) {
  if constexpr (std::is_floating_point_v<From> && std::is_floating_point_v<To>) {
    // Processors differ in what they keep of a NaN, so all become the same one.
    const bool is_nan = from != from;  // NOLINT(misc-redundant-expression)
    to = is_nan ? static_cast<To>(__builtin_nan("")) : static_cast<To>(from);
    return is_nan || to == from;
  } else if constexpr (std::is_floating_point_v<From>) {
    // The range comes first, because converting a value outside it is undefined. Its bounds are powers of two.
    constexpr double end = 2.0 * static_cast<double>(std::uint64_t{1} << (std::numeric_limits<To>::digits - 1));
    constexpr double least = std::is_signed_v<To> ? -end : 0;
    to = static_cast<To>(from >= least && from < end ? from : 0);
    return static_cast<From>(to) == from;
  } else if constexpr (std::is_floating_point_v<To>) {
    to = static_cast<To>(from);
    constexpr auto first_gap = static_cast<To>(std::uint64_t{1} << std::numeric_limits<To>::digits);
    if (to > -first_gap && to < first_gap) return true;
    From back = 0;
    return cast_exactly(static_cast<double>(to), back) && back == from;
  } else {
    to = static_cast<To>(from);
    // Between signed and unsigned, a value with the top bit set comes back unchanged but is not the same.
    const bool keeps_sign = std::is_signed_v<From> == std::is_signed_v<To> || static_cast<std::int64_t>(from) >= 0;
    return keeps_sign && static_cast<From>(to) == from;
  }
}

}  // namespace trommel
