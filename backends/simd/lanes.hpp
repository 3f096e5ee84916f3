// The vector forms of common/lanes.hpp, in lanes of 64 bits.
// Included once for each instruction set, which Highway tells apart by toggling a macro.
#if defined(TROMMEL_SIMD_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMMEL_SIMD_LANES
#undef TROMMEL_SIMD_LANES
#else
#define TROMMEL_SIMD_LANES
#endif

#include <hwy/highway.h>

#include "common/lanes.hpp"
#include "common/words.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::uint64_t> word_tag;
constexpr std::uint32_t lane_count = hn::MaxLanes(word_tag);

// These have a copy constructor of their own, and so are passed in memory. The shared rules, which are compiled for no
// particular instruction set, then agree with these functions on how, even where they are not inlined.
// NOLINTBEGIN(modernize-use-equals-default)

struct Flags {
  hn::Mask<decltype(word_tag)> raw;

  Flags(hn::Mask<decltype(word_tag)> raw) : raw(raw) {}
  explicit Flags(bool all) : raw(hn::FirstN(word_tag, all ? lane_count : 0)) {}
  Flags(const Flags& other) : raw(other.raw) {}
  Flags& operator=(const Flags&) = default;

  /// A bit for each lane.
  [[nodiscard]] std::uint32_t bits() const {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(word_tag, raw, reinterpret_cast<std::uint8_t*>(&bits));
    return bits;
  }
};

struct Lanes {
  hn::Vec<decltype(word_tag)> raw;

  Lanes(hn::Vec<decltype(word_tag)> raw) : raw(raw) {}
  Lanes(std::uint64_t all) : raw(hn::Set(word_tag, all)) {}
  Lanes(const Lanes& other) : raw(other.raw) {}
  Lanes& operator=(const Lanes&) = default;

  static Lanes load(const std::uint64_t* from) { return hn::LoadU(word_tag, from); }
  void store(std::uint64_t* to) const { hn::StoreU(raw, word_tag, to); }

  /// The same bits in other lanes, and back.
  template <class T>
  [[nodiscard]] auto as() const {
    return hn::BitCast(hn::ScalableTag<T>(), raw);
  }
  template <class Vector>
  static Lanes of(Vector vector) {
    return hn::BitCast(word_tag, vector);
  }
};

// NOLINTEND(modernize-use-equals-default)

inline Flags operator&&(const Flags& a, const Flags& b) { return hn::And(a.raw, b.raw); }
inline Flags operator||(const Flags& a, const Flags& b) { return hn::Or(a.raw, b.raw); }
inline Flags operator!(const Flags& a) { return hn::Not(a.raw); }
inline bool any(const Flags& flags) { return !hn::AllFalse(word_tag, flags.raw); }
inline Lanes select(const Flags& flags, const Lanes& if_so, const Lanes& if_not) {
  return hn::IfThenElse(flags.raw, if_so.raw, if_not.raw);
}
inline Lanes one_if(const Flags& flags) { return hn::IfThenElseZero(flags.raw, Lanes(1).raw); }

inline Lanes operator+(const Lanes& a, const Lanes& b) { return hn::Add(a.raw, b.raw); }
inline Lanes operator-(const Lanes& a, const Lanes& b) { return hn::Sub(a.raw, b.raw); }
inline Lanes operator&(const Lanes& a, const Lanes& b) { return hn::And(a.raw, b.raw); }
inline Lanes operator|(const Lanes& a, const Lanes& b) { return hn::Or(a.raw, b.raw); }
inline Lanes operator^(const Lanes& a, const Lanes& b) { return hn::Xor(a.raw, b.raw); }
inline Lanes operator~(const Lanes& a) { return hn::Not(a.raw); }
inline Lanes operator<<(const Lanes& a, const Lanes& b) { return hn::Shl(a.raw, b.raw); }
inline Lanes operator>>(const Lanes& a, const Lanes& b) { return hn::Shr(a.raw, b.raw); }
inline Lanes operator<<(const Lanes& a, int b) { return hn::ShiftLeftSame(a.raw, b); }
inline Lanes operator>>(const Lanes& a, int b) { return hn::ShiftRightSame(a.raw, b); }
inline Flags operator==(const Lanes& a, const Lanes& b) { return hn::Eq(a.raw, b.raw); }
inline Flags operator!=(const Lanes& a, const Lanes& b) { return hn::Ne(a.raw, b.raw); }
inline Flags operator<(const Lanes& a, const Lanes& b) { return hn::Lt(a.raw, b.raw); }
inline Flags operator>(const Lanes& a, const Lanes& b) { return b < a; }

/// Halves are compared apart, as vectors can do quickly. The upper half of `most` is zero.
inline Lanes at_most(const Lanes& value, const Lanes& most) {
  return Lanes::of(hn::Min(value.as<std::uint32_t>(), most.as<std::uint32_t>()));
}

inline Lanes times(const Lanes& a, const Lanes& b) { return hn::MulEven(a.as<std::uint32_t>(), b.as<std::uint32_t>()); }

inline Lanes operator*(const Lanes& a, const Lanes& b) {
  return times(a, b) + ((times(a >> 32, b) + times(a, b >> 32)) << 32);
}

inline Lanes multiply_high(const Lanes& a, const Lanes& b) {
  const Lanes first = times(a >> 32, b) + (times(a, b) >> 32);
  const Lanes second = times(a, b >> 32) + (first & low_bits(32));
  return times(a >> 32, b >> 32) + (first >> 32) + (second >> 32);
}

inline Lanes look_up(const std::uint64_t* table, const Lanes& index) {
  return hn::GatherIndex(word_tag, table, index.as<std::int64_t>());
}

inline Lanes load_words(const void* base, const Lanes& offset) {
  return hn::GatherOffset(word_tag, static_cast<const std::uint64_t*>(base), offset.as<std::int64_t>());
}

inline Lanes load_bits(const std::uint64_t* bitmap, const Lanes& position) {
  return load_words(bitmap, position >> 3) >> (position & 7);
}

/// For values below 2^52, which convert by a subtraction.
inline auto to_doubles(const Lanes& value) {
  const Lanes two_to_52(0x4330000000000000);
  return hn::Sub((value | two_to_52).as<double>(), two_to_52.as<double>());
}

inline Lanes double_quotient(const Lanes& a, const Lanes& b) {
  return Lanes::of(hn::Div(to_doubles(a), to_doubles(b)));
}

/// Of a value from 1 to below 2^52.
inline Lanes highest_bit(const Lanes& value) { return (Lanes::of(to_doubles(value)) >> 52) - 1023; }

inline Lanes leading_zeros(const Lanes& bits) {
  const Flags is_low = bits >> 32 == 0;
  return select(is_low, 63, 31) - highest_bit(select(is_low, bits, bits >> 32));
}

inline Lanes trailing_zero_bytes(const Lanes& bits) {
  const Lanes below = (bits - 1) & ~bits;
  return hn::SumsOf8((below >> 7 & each_byte).as<std::uint8_t>());
}

inline Lanes eight_digits(const Lanes& digits) {
  const auto pairs =
      hn::ShiftRight<8>(hn::Mul(digits.as<std::uint16_t>(), hn::Set(hn::ScalableTag<std::uint16_t>(), 10 << 8 | 1)));
  const auto fours = hn::ShiftRight<16>(
      hn::Mul(Lanes::of(pairs).as<std::uint32_t>(), hn::Set(hn::ScalableTag<std::uint32_t>(), 100 << 16 | 1)));
  return times(Lanes::of(fours), 10000) + (Lanes::of(fours) >> 32);
}

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

template <>
struct trommel::LaneTypes<trommel::simd::HWY_NAMESPACE::Lanes> {
  using Narrow = simd::HWY_NAMESPACE::Lanes;
  using Flag = simd::HWY_NAMESPACE::Flags;
};

#endif
