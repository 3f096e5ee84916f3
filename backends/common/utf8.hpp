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

TROMMEL_FUNCTION bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/// The same table for 64 bytes at once: a bit for each byte at which a character goes wrong. `bytes` supplies masks,
/// and `before` holds the three bytes that precede them, the nearest lowest.
template <class Bytes>
TROMMEL_HOT_FUNCTION std::uint64_t find_miscoded(const Bytes& bytes, std::uint32_t before) {
  const std::uint32_t last = before & 0xff;
  // How many continuations a character that began before is still owed.
  std::uint32_t lead = last;
  if ((before & 0xc0) == 0x80) lead = (before & 0xc000) == 0x8000 ? before >> 16 : before >> 8 & 0xff;
  const int paid = (before & 0xc0) != 0x80 ? 0 : 1 + int{(before & 0xc000) == 0x8000};
  const int owed = int{lead >= 0xc0} + int{lead >= 0xe0} + int{lead >= 0xf0} - paid;

  const std::uint64_t leads = bytes.at_least(0xc0);
  const std::uint64_t continuations = bytes.at_least(0x80) & ~leads;
  const std::uint64_t third_last = bytes.at_least(0xf0) << 1 | std::uint64_t{owed >= 3};
  const std::uint64_t second_last =
      (bytes.at_least(0xe0) | (third_last & continuations)) << 1 | std::uint64_t{owed >= 2};
  const std::uint64_t expected = (leads | (second_last & continuations)) << 1 | std::uint64_t{owed >= 1};

  const auto after = [&](unsigned char byte) {
    return bytes.equal_to(static_cast<char>(byte)) << 1 | std::uint64_t{last == byte};
  };
  const std::uint64_t from_90 = bytes.at_least(0x90);
  const std::uint64_t from_a0 = bytes.at_least(0xa0);
  const std::uint64_t excluded =
      (after(0xe0) & ~from_a0) | (after(0xed) & from_a0) | (after(0xf0) & ~from_90) | (after(0xf4) & from_90);
  return (expected ^ continuations) | excluded | (leads & ~bytes.at_least(0xc2)) | bytes.at_least(0xf5);
}

}  // namespace trommel
