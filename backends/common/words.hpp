// Several bytes at a time, in a word whose lowest byte is the first. A GPU has instructions of its own for these.
#pragma once

#include <cstring>

#include "common/base.hpp"

namespace trommel {

constexpr std::uint64_t each_byte = 0x0101010101010101;

/// The eight bytes at any offset from `base`, which is aligned to 4. A GPU also reads up to four more.
TROMMEL_HOT_FUNCTION std::uint64_t load_word(const char* base, std::uint32_t offset) {
#ifdef __CUDA_ARCH__
  const auto* parts = reinterpret_cast<const std::uint32_t*>(base + (offset & ~3U));
  const std::uint32_t middle = parts[1];
  return std::uint64_t{__funnelshift_r(middle, parts[2], offset * 8)} << 32 |
         __funnelshift_r(parts[0], middle, offset * 8);
#else
  std::uint64_t word = 0;
  memcpy(&word, base + offset, sizeof word);
  return word;
#endif
}

/// The three bytes before an address that is aligned to 4, the nearest lowest. Reads four.
TROMMEL_HOT_FUNCTION std::uint32_t three_before(const char* bytes) {
#ifdef __CUDA_ARCH__
  return __byte_perm(reinterpret_cast<const std::uint32_t*>(bytes)[-1], 0, 0x4123);
#else
  std::uint32_t word = 0;
  memcpy(&word, bytes - 4, sizeof word);
  return __builtin_bswap32(word) & 0xffffff;
#endif
}

/// At least 32 bits of a bitmap from any position, and then zeros. Reads up to eight bytes beyond that position's.
TROMMEL_HOT_FUNCTION auto load_bits(const std::uint64_t* bitmap, std::uint32_t position) {
#ifdef __CUDA_ARCH__
  const auto* parts = reinterpret_cast<const std::uint32_t*>(bitmap) + position / 32;
  return __funnelshift_r(parts[0], parts[1], position);
#else
  return load_word(reinterpret_cast<const char*>(bitmap), position / 8) >> position % 8;
#endif
}

/// The number that eight bytes of 0 to 9 spell.
TROMMEL_HOT_FUNCTION std::uint32_t eight_digits(std::uint64_t digits) {
#ifdef __CUDA_ARCH__
  const auto four = [](std::uint32_t part, std::uint32_t plus) {
    return __dp2a_hi(1U << 16 | 10U, part, __dp2a_lo(100U << 16 | 1000U, part, plus));
  };
  return four(static_cast<std::uint32_t>(digits >> 32), four(static_cast<std::uint32_t>(digits), 0) * 10000);
#else
  // Each product joins neighbours: digits to pairs, pairs to fours, and the two fours.
  const std::uint64_t pairs = digits * (10 << 8 | 1) >> 8 & 0x00ff00ff00ff00ff;
  const std::uint64_t fours = pairs * (100 << 16 | 1) >> 16 & 0x0000ffff0000ffff;
  return static_cast<std::uint32_t>(fours * (std::uint64_t{10000} << 32 | 1) >> 32);
#endif
}

/// Swaps the upper parts of `first` with the lower ones of `second`. Parts have `Shift` bits, and `lower` marks those.
template <int Shift>
TROMMEL_HOT_FUNCTION void exchange_parts(std::uint64_t& first, std::uint64_t& second, std::uint64_t lower) {
#ifdef __CUDA_ARCH__
  if constexpr (Shift < 32) {
    // The compiler finds neither the byte permutation nor the three-way logical operation.
    std::uint64_t results[2] = {};
    for (int half = 0; half < 64; half += 32) {
      const auto a = static_cast<std::uint32_t>(first >> half);
      const auto b = static_cast<std::uint32_t>(second >> half);
      std::uint32_t low = __byte_perm(a, b, Shift == 16 ? 0x5410 : 0x6240);
      std::uint32_t high = __byte_perm(a, b, Shift == 16 ? 0x7632 : 0x7351);
      if constexpr (Shift < 8) {
        asm("lop3.b32 %0, %1, %2, %3, 0xe4;"
            : "=r"(low)
            : "r"(a), "r"(b << Shift), "r"(static_cast<std::uint32_t>(lower)));
        asm("lop3.b32 %0, %1, %2, %3, 0xe4;"
            : "=r"(high)
            : "r"(a >> Shift), "r"(b), "r"(static_cast<std::uint32_t>(lower)));
      }
      results[0] |= std::uint64_t{low} << half;
      results[1] |= std::uint64_t{high} << half;
    }
    first = results[0];
    second = results[1];
    return;
  }
#endif
  const std::uint64_t old_first = first;
  first = (first & lower) | (second << Shift & ~lower);
  second = (old_first >> Shift & lower) | (second & ~lower);
}

/// Replaces each byte of `indices`, which is below 8, by that byte of `table`.
TROMMEL_HOT_FUNCTION std::uint64_t look_up_bytes(std::uint64_t table, std::uint64_t indices) {
#ifdef __CUDA_ARCH__
  const auto four = [&](std::uint32_t part) {
    const std::uint32_t nibbles = __byte_perm(part | part >> 4, 0, 0x4420);
    return __byte_perm(static_cast<std::uint32_t>(table), static_cast<std::uint32_t>(table >> 32), nibbles);
  };
  return std::uint64_t{four(static_cast<std::uint32_t>(indices >> 32))} << 32 |
         four(static_cast<std::uint32_t>(indices));
#else
  std::uint64_t found = 0;
  for (int at = 0; at < 64; at += 8) found |= (table >> 8 * (indices >> at & 7) & 0xff) << at;
  return found;
#endif
}

}  // namespace trommel
