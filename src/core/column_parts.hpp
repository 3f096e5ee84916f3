// Reading the parts of a column, and making those of a result.
#pragma once

#include "common/key_column.hpp"
#include "core/steps.hpp"

namespace trommel::detail {

constexpr bool is_text(Type type) { return type == Type::string || type == Type::fixed_string; }

inline char* values_of(const Column& column) { return static_cast<char*>(column.values.get()); }
inline Index* offsets_of(const Column& column) { return static_cast<Index*>(column.offsets.get()); }

/// Null for a column without nulls.
inline const std::uint32_t* validity_of(const Column& column) {
  return column.null_count > 0 ? static_cast<const std::uint32_t*>(column.validity.get()) : nullptr;
}

/// Checks that the space can reach the column, and that it holds numbers or strings.
KeyColumn as_key(const Call& call, const Column& column);

/// 'the column "x"', or else `unnamed`.
std::string describe(const Column& column, std::string_view unnamed = "the column");

/// Sets the count from the bitmap, and drops a bitmap without a null. Waits.
void count_nulls(const Call& call, Column& column);

/// A thread makes a byte, whose bits beyond the rows are clear.
template <class IsValid>
struct MarkValid {
  IsValid is_valid;
  Index rows;
  std::uint8_t* bytes;

  KOKKOS_FUNCTION void operator()(Index byte) const {
    unsigned bits = 0;
    for (int bit = 0; bit < 8; ++bit) bits |= (8 * byte + bit < rows && is_valid(8 * byte + bit) ? 1U : 0U) << bit;
    bytes[byte] = static_cast<std::uint8_t>(bits);
  }
};

/// Makes null the rows for which the functor is false. Their values have to be zero, or empty. Waits.
template <class IsValid>
void set_validity(const Call& call, Column& column, const IsValid& is_valid) {
  const Index bytes = validity_bytes(column.size);
  column.validity = allocate(call.space(), "trommel::column", bytes);
  for_each(call, "trommel::mark_valid", bytes,
           MarkValid<IsValid>{is_valid, column.size, static_cast<std::uint8_t*>(column.validity.get())});
  count_nulls(call, column);
}

}  // namespace trommel::detail
