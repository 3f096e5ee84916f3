#pragma once

#include "common/base.hpp"

namespace trommel {

/// Reads text from left to right.
struct Scanner {
  const char* at;
  const char* end;

  [[nodiscard]] TROMMEL_FUNCTION bool done() const { return at == end; }

  TROMMEL_FUNCTION bool accept(char lower) {
    if (done() || lower_case(*at) != lower) return false;
    ++at;
    return true;
  }

  /// All of `lower`, in any case, or nothing.
  TROMMEL_FUNCTION bool accept(const char* lower) {
    Scanner rest = *this;
    while (*lower != '\0' && rest.accept(*lower)) ++lower;
    if (*lower == '\0') *this = rest;
    return *lower == '\0';
  }

  /// Tells whether it was a minus.
  TROMMEL_FUNCTION bool accept_sign() {
    const bool minus = !done() && *at == '-';
    if (minus || (!done() && *at == '+')) ++at;
    return minus;
  }

  /// Appends up to `most` digits to `value`, which wraps. Returns how many they were.
  template <class Unsigned>
  TROMMEL_FUNCTION int accept_digits(Unsigned& value, int most = INT32_MAX) {
    int count = 0;
    for (; count < most && !done(); ++count, ++at) {
      const unsigned digit = static_cast<unsigned char>(*at) - unsigned{'0'};
      if (digit > 9) break;
      value = value * 10 + digit;
    }
    return count;
  }

  /// Whether the rest is `lower`, in any case.
  [[nodiscard]] TROMMEL_FUNCTION bool is(const char* lower) const {
    Scanner rest = *this;
    return rest.accept(lower) && rest.done();
  }
};

}  // namespace trommel
