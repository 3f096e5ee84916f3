// Masks of a block of text, by vector comparisons.
// Included once for each instruction set, which Highway tells apart by toggling a macro.
#if defined(TROMMEL_SIMD_VECTOR_BYTES) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMMEL_SIMD_VECTOR_BYTES
#undef TROMMEL_SIMD_VECTOR_BYTES
#else
#define TROMMEL_SIMD_VECTOR_BYTES
#endif

#include <hwy/highway.h>

#include "common/csv_blocks.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// As BytePlanes.
class VectorBytes {
 public:
  explicit VectorBytes(const char* bytes) : bytes_(reinterpret_cast<const std::uint8_t*>(bytes)) {}

  [[nodiscard]] std::uint64_t equal_to(char byte) const { return compare<true>(static_cast<std::uint8_t>(byte)); }
  [[nodiscard]] std::uint64_t at_least(unsigned char byte) const { return compare<false>(byte - 1); }

  /// Passes characters of up to three bytes without special limits, by comparing each byte with the three before it.
  [[nodiscard]] bool may_be_miscoded(std::uint32_t /*before*/) const {
    const auto all = [](std::uint8_t byte) { return hn::Set(tag, byte); };
    bool is_doubtful = false;
    for (std::size_t at = 0; at < csv::block_bytes; at += hn::Lanes(tag)) {
      const auto back = [&](int distance) { return hn::LoadU(tag, bytes_ + at - distance); };
      const auto expected =
          hn::Or(hn::SaturatedSub(back(1), all(0xc0 - 0x80)), hn::SaturatedSub(back(2), all(0xe0 - 0x80)));
      const auto continuation = hn::AndNot(hn::Add(back(0), back(0)), back(0));
      const auto greatest = hn::Max(hn::Max(back(0), back(1)), hn::Max(back(2), back(3)));
      const auto top_bits = hn::Or(hn::Xor(expected, continuation), hn::SaturatedSub(greatest, all(0xf0 - 0x80)));
      const auto limited = hn::Or(hn::Eq(back(1), all(0xe0)), hn::Eq(back(1), all(0xed)));
      const auto overlong = hn::Eq(hn::Or(back(0), all(1)), all(0xc1));
      is_doubtful |= !hn::AllFalse(tag, hn::Or(hn::TestBit(top_bits, all(0x80)), hn::Or(limited, overlong)));
    }
    return is_doubtful;
  }

 private:
  static constexpr hn::CappedTag<std::uint8_t, csv::block_bytes> tag{};

  /// Equal, or else greater.
  template <bool Equal>
  [[nodiscard]] std::uint64_t compare(std::uint8_t byte) const {
    std::uint64_t all = 0;
    for (std::size_t at = 0; at < csv::block_bytes; at += hn::Lanes(tag)) {
      const auto vector = hn::LoadU(tag, bytes_ + at);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(tag, Equal ? hn::Eq(vector, hn::Set(tag, byte)) : hn::Gt(vector, hn::Set(tag, byte)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      all |= bits << at;
    }
    return all;
  }

  const std::uint8_t* bytes_;
};

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
