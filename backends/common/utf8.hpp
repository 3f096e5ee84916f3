#pragma once

#include "common/base.hpp"

namespace trommel {

/// The length of the character at `text`, or 0 if no well-formed one starts there (Unicode, table 3-7).
TROMMEL_FUNCTION int utf8_length(const char* text, const char* end) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const int length = 2 + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
  if (end - text < length) return 0;
  for (int i = 1; i < length; ++i) {
    if ((text[i] & 0xc0) != 0x80) return 0;
  }
  // The second byte rules out overlong forms, surrogates, and code points past U+10FFFF.
  const auto second = static_cast<unsigned char>(text[1]);
  const bool excluded = (lead == 0xe0 && second < 0xa0) || (lead == 0xed && second > 0x9f) ||
                        (lead == 0xf0 && second < 0x90) || (lead == 0xf4 && second > 0x8f);
  return excluded ? 0 : length;
}

}  // namespace trommel
