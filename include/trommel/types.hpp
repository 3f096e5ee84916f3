#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

namespace trommel {

/// Every size, count and position.
using Index = std::int64_t;

/// What an array or column holds. `opaque` is any other trivially copyable type.
enum class Type : std::uint8_t {
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
  float32,
  float64,
  boolean,
  date,       ///< days since 1970-01-01, as int32
  timestamp,  ///< microseconds since its midnight, as int64
  string,
  fixed_string,  ///< UTF-8 in rows of equal width, filled with zeros
  opaque
};

/// Who can read and write a piece of memory: host threads, the GPU, or both.
enum class Memory : std::uint8_t { host, device, shared };

/// "int64", "double", "string" and so on.
std::string_view name_of(Type type);

/// Bytes in one value; 0 for strings and `opaque`, which do not fix it.
int width_of(Type type);

constexpr bool is_integer(Type type) { return type <= Type::uint64; }
constexpr bool is_signed_integer(Type type) { return type <= Type::int64; }

/// The type that holds another's values in memory.
constexpr Type stored_as(Type type) {
  if (type == Type::date) return Type::int32;
  return type == Type::timestamp ? Type::int64 : type;
}

template <class T>
constexpr Type type_of() {
  using Value = std::remove_cv_t<T>;
  if constexpr (std::is_same_v<Value, bool>) {
    return Type::boolean;
  } else if constexpr (std::is_integral_v<Value> && sizeof(Value) <= 8) {
    const Type narrowest = std::is_signed_v<Value> ? Type::int8 : Type::uint8;
    return static_cast<Type>(static_cast<int>(narrowest) + std::countr_zero(sizeof(Value)));
  } else if constexpr (std::is_same_v<Value, float>) {
    return Type::float32;
  } else {
    return std::is_same_v<Value, double> ? Type::float64 : Type::opaque;
  }
}

}  // namespace trommel
