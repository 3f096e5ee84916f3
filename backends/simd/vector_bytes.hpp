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

  [[nodiscard]] bool may_be_miscoded(std::uint32_t /*before*/) const {
    return may_be_miscoded_within(csv::block_bytes);
  }

  /// Passes characters of up to three bytes without special limits, by comparing each byte with the three before it.
  /// `size` is that of some blocks.
  [[nodiscard]] bool may_be_miscoded_within(std::size_t size) const {
    const auto all = [](std::uint8_t byte) { return hn::Set(tag, byte); };
    auto top_bits = hn::Zero(tag);
    auto greatest = hn::LoadU(tag, bytes_ - 3);
    auto nearest = all(0xff);  // to a first byte that is overlong, or limits the second
    for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) {
      const auto back = [&](int distance) { return hn::LoadU(tag, bytes_ + at - distance); };
      const auto expected =
          hn::Or(hn::SaturatedSub(back(1), all(0xc0 - 0x80)), hn::SaturatedSub(back(2), all(0xe0 - 0x80)));
      const auto continuation = hn::AndNot(hn::Add(back(0), back(0)), back(0));
      top_bits = hn::Or(top_bits, hn::Xor(expected, continuation));
      greatest = hn::Max(greatest, back(0));
      const auto limited = hn::Min(hn::Xor(back(1), all(0xe0)), hn::Xor(back(1), all(0xed)));
      nearest = hn::Min(nearest, hn::Min(limited, hn::Xor(hn::Or(back(0), all(1)), all(0xc1))));
    }
    top_bits = hn::Or(top_bits, hn::SaturatedSub(greatest, all(0xf0 - 0x80)));
    return !hn::AllFalse(tag, hn::Or(hn::TestBit(top_bits, all(0x80)), hn::Eq(nearest, hn::Zero(tag))));
  }

  /// With the three bytes before.
  [[nodiscard]] bool is_ascii_within(std::size_t size) const {
    auto united = hn::LoadU(tag, bytes_ - 3);
    for (std::size_t at = 0; at < size; at += hn::Lanes(tag)) united = hn::Or(united, hn::LoadU(tag, bytes_ + at));
    return hn::AllFalse(tag, hn::TestBit(united, hn::Set(tag, 0x80)));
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
