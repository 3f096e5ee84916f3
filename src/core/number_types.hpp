#pragma once

#include <Kokkos_Macros.hpp>
#include <trommel/types.hpp>

namespace trommel::detail {

constexpr bool is_floating(Type type) { return type == Type::float32 || type == Type::float64; }

/// Integers, floats, doubles and bool.
constexpr bool is_number(Type type) { return is_integer(type) || is_floating(type) || type == Type::boolean; }

/// The range of an integer type, or of bool.
inline std::uint64_t greatest_of(Type type) {
  return type == Type::boolean ? 1 : UINT64_MAX >> (64 - 8 * width_of(type) + (is_signed_integer(type) ? 1 : 0));
}
inline Index least_of(Type type) { return is_signed_integer(type) ? -static_cast<Index>(greatest_of(type)) - 1 : 0; }

/// In a kernel, calls `body` with a zero of the C++ type for `type`, which must be a number's.
template <class Body>
KOKKOS_FORCEINLINE_FUNCTION void with_number_type(Type type, Body body) {
  // clang-format off
  switch (type) {
    case Type::int8:    return body(std::int8_t{});
    case Type::int16:   return body(std::int16_t{});
    case Type::int32:   return body(std::int32_t{});
    case Type::int64:   return body(std::int64_t{});
    case Type::uint8:   return body(std::uint8_t{});
    case Type::uint16:  return body(std::uint16_t{});
    case Type::uint32:  return body(std::uint32_t{});
    case Type::uint64:  return body(std::uint64_t{});
    case Type::float32: return body(float{});
    case Type::float64: return body(double{});
    default:            return body(bool{});
  }
  // clang-format on
}

}  // namespace trommel::detail
