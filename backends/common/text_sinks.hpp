// A value is spelled twice by the same code: to a Counter, to learn where it goes, and then to a Writer.
#pragma once

#include <cstring>

#include "common/base.hpp"

namespace trommel::spell {

struct Counter {
  Index length = 0;

  TROMMEL_FUNCTION void put(char /*byte*/) { ++length; }
  TROMMEL_FUNCTION void put_digits(std::uint64_t /*value*/, int count) { length += count; }
  TROMMEL_FUNCTION void put_digits_with_point(std::uint64_t /*value*/, int count, int /*whole*/) {
    length += count + 1;
  }
  TROMMEL_FUNCTION void put_doubling_quotes(const char* /*text*/, Index size, int quotes) { length += size + quotes; }
};

struct Writer {
  char* at;

  TROMMEL_FUNCTION void put(char byte) { *at++ = byte; }

  /// `value` in `count` digits, with zeros in front if it has fewer.
  TROMMEL_FUNCTION void put_digits(std::uint64_t value, int count) {
    char* const first = at;
    at += count;
    // In pairs, which halves the chain of divisions that wait for each other.
    for (; count >= 2; count -= 2, value /= 100) {
      const auto pair = static_cast<std::uint32_t>(value % 100);
      first[count - 2] = static_cast<char>('0' + pair / 10);
      first[count - 1] = static_cast<char>('0' + pair % 10);
    }
    if (count == 1) *first = static_cast<char>('0' + value);
  }

  /// The same, with a point after the first `whole` of them.
  TROMMEL_FUNCTION void put_digits_with_point(std::uint64_t value, int count, int whole) {
    char* const first = at++;
    put_digits(value, count);
    for (int i = 0; i < whole; ++i) first[i] = first[i + 1];
    first[whole] = '.';
  }

  /// `text` has that many `quotes`.
  TROMMEL_FUNCTION void put_doubling_quotes(const char* text, Index size, int quotes) {
    char* to = at;
    at += size + quotes;
    for (; quotes > 0; --size) {
      const char byte = *to++ = *text++;
      if (byte != '"') continue;
      *to++ = '"';
      --quotes;
    }
    memcpy(to, text, size);
  }
};

template <class Sink>
TROMMEL_FUNCTION void literal(Sink& out, const char* text) {
  for (; *text != '\0'; ++text) out.put(*text);
}

}  // namespace trommel::spell
