#pragma once

#include "common/text_sinks.hpp"

namespace trommel::spell {

TROMMEL_FUNCTION int digit_count(std::uint64_t value) {
  int count = 1;
  for (; value >= 10000; value /= 10000) count += 4;
  return count + int{value >= 10} + int{value >= 100} + int{value >= 1000};
}

/// Divides out the zeros at the end of `value`, which must not be zero, and returns how many there were.
TROMMEL_FUNCTION int strip_zeros(std::uint64_t& value) {
  int zeros = 0;
  for (; value % 10000 == 0; value /= 10000) zeros += 4;
  for (; value % 10 == 0; value /= 10) ++zeros;
  return zeros;
}

template <class Sink>
TROMMEL_FUNCTION void unsigned_integer(Sink& out, std::uint64_t value) {
  out.put_digits(value, digit_count(value));
}

template <class Sink>
TROMMEL_FUNCTION void signed_integer(Sink& out, std::int64_t value) {
  const auto word = static_cast<std::uint64_t>(value);
  if (value < 0) out.put('-');
  unsigned_integer(out, value < 0 ? 0 - word : word);
}

}  // namespace trommel::spell
