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
using Vector = hn::Vec<decltype(word_tag)>;
using Mask = hn::Mask<decltype(word_tag)>;
constexpr std::uint32_t vector_lanes = hn::MaxLanes(word_tag);

/// A rule is one long chain of dependent operations, and a processor does not look far enough ahead to start the next.
/// Lanes therefore span several vectors, whose chains are interleaved.
constexpr std::uint32_t vector_count = 2;
constexpr std::uint32_t lane_count = vector_count * vector_lanes;

/// The same bits in other lanes.
template <class T, class From>
auto as(From vector) {
  return hn::BitCast(hn::ScalableTag<T>(), vector);
}

// These have a copy constructor of their own, and so are passed in memory. The shared rules, which are compiled for no
// particular instruction set, then agree with these functions on how, even where they are not inlined.
// NOLINTBEGIN(modernize-use-equals-default)

struct Flags {
  Mask raw[vector_count];

  explicit Flags(bool all) {
    for (Mask& mask : raw) mask = hn::FirstN(word_tag, all ? vector_lanes : 0);
  }
  Flags(const Flags& other) {
    for (std::uint32_t v = 0; v < vector_count; ++v) raw[v] = other.raw[v];
  }
  Flags& operator=(const Flags&) = default;

  /// A bit for each lane.
  [[nodiscard]] std::uint32_t bits() const {
    std::uint32_t all = 0;
    for (std::uint32_t v = 0; v < vector_count; ++v) {
      std::uint64_t bits = 0;
      hn::StoreMaskBits(word_tag, raw[v], reinterpret_cast<std::uint8_t*>(&bits));
      all |= bits << v * vector_lanes;
    }
    return all;
  }
};

struct Lanes {
  Vector raw[vector_count];

  Lanes(std::uint64_t all) {
    for (Vector& vector : raw) vector = hn::Set(word_tag, all);
  }
  Lanes(const Lanes& other) {
    for (std::uint32_t v = 0; v < vector_count; ++v) raw[v] = other.raw[v];
  }
  Lanes& operator=(const Lanes&) = default;

  static Lanes load(const std::uint64_t* from) {
    Lanes lanes = 0;
    for (std::uint32_t v = 0; v < vector_count; ++v) {
      lanes.raw[v] = hn::LoadU(word_tag, from + std::size_t{v} * vector_lanes);
    }
    return lanes;
  }

  /// As much of each lane as T holds.
  template <class T>
  void store(T* to) const {
    const hn::Rebind<T, decltype(word_tag)> tag;
    for (std::uint32_t v = 0; v < vector_count; ++v, to += vector_lanes) {
      if constexpr (sizeof(T) == 8) {
        hn::StoreU(raw[v], tag, to);
      } else {
        hn::StoreU(hn::TruncateTo(tag, raw[v]), tag, to);
      }
    }
  }
};

// NOLINTEND(modernize-use-equals-default)

/// True in every lane. Compilers do not simplify operations on masks.
struct Always {};

/// Applies an operation on vectors or masks to each of those in the arguments.
template <class Operation, class... Arguments>
auto each(Operation operation, const Arguments&... arguments) {
  std::conditional_t<std::is_same_v<decltype(operation(arguments.raw[0]...)), Mask>, Flags, Lanes> result(false);
  for (std::uint32_t v = 0; v < vector_count; ++v) result.raw[v] = operation(arguments.raw[v]...);
  return result;
}

/// Combines all the vectors or masks.
template <class Operation, class Argument>
auto fold(Operation operation, const Argument& argument) {
  auto result = argument.raw[0];
  for (std::uint32_t v = 1; v < vector_count; ++v) result = operation(result, argument.raw[v]);
  return result;
}

// Highway's operations are overload sets, which cannot be passed as they are.
#define TROMMEL_OPERATION(name) [](auto... vectors) HWY_ATTR { return hn::name(vectors...); }

inline Flags operator&&(const Flags& a, const Flags& b) { return each(TROMMEL_OPERATION(And), a, b); }
inline Flags operator&&(const Flags& a, Always /*b*/) { return a; }
inline Flags operator||(const Flags& a, const Flags& b) { return each(TROMMEL_OPERATION(Or), a, b); }
inline Flags operator!(const Flags& a) { return each(TROMMEL_OPERATION(Not), a); }
inline bool any(const Flags& flags) { return !hn::AllFalse(word_tag, fold(TROMMEL_OPERATION(Or), flags)); }
inline Lanes select(const Flags& flags, const Lanes& if_so, const Lanes& if_not) {
  return each(TROMMEL_OPERATION(IfThenElse), flags, if_so, if_not);
}
inline Lanes one_if(const Flags& flags) { return each(TROMMEL_OPERATION(IfThenElseZero), flags, Lanes(1)); }

inline Lanes operator+(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Add), a, b); }
inline Lanes operator-(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Sub), a, b); }
inline Lanes operator&(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(And), a, b); }
inline Lanes operator|(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Or), a, b); }
inline Lanes operator^(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Xor), a, b); }
inline Lanes operator~(const Lanes& a) { return each(TROMMEL_OPERATION(Not), a); }
inline Lanes operator<<(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Shl), a, b); }
inline Lanes operator>>(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Shr), a, b); }
inline Lanes operator<<(const Lanes& a, int b) {
  return each([b](Vector v) HWY_ATTR { return hn::ShiftLeftSame(v, b); }, a);
}
inline Lanes operator>>(const Lanes& a, int b) {
  return each([b](Vector v) HWY_ATTR { return hn::ShiftRightSame(v, b); }, a);
}
inline Flags operator==(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Eq), a, b); }
inline Flags operator!=(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Ne), a, b); }
inline Flags operator<(const Lanes& a, const Lanes& b) { return each(TROMMEL_OPERATION(Lt), a, b); }
inline Flags operator>(const Lanes& a, const Lanes& b) { return b < a; }

inline std::uint64_t sum_of(const Lanes& lanes) {
  return hn::GetLane(hn::SumOfLanes(word_tag, fold(TROMMEL_OPERATION(Add), lanes)));
}

inline std::uint64_t union_of(const Lanes& lanes) {
  std::uint64_t words[vector_lanes];
  hn::StoreU(fold(TROMMEL_OPERATION(Or), lanes), word_tag, words);
  std::uint64_t all = 0;
  for (const std::uint64_t word : words) all |= word;
  return all;
}

#undef TROMMEL_OPERATION

/// Halves are compared apart, as vectors can do quickly. The upper half of `most` is zero.
inline Lanes at_most(const Lanes& value, const Lanes& most) {
  return each([](Vector a, Vector b)
                  HWY_ATTR { return as<std::uint64_t>(hn::Min(as<std::uint32_t>(a), as<std::uint32_t>(b))); },
              value, most);
}

inline Lanes times(const Lanes& a, const Lanes& b) {
  return each([](Vector x, Vector y) HWY_ATTR { return hn::MulEven(as<std::uint32_t>(x), as<std::uint32_t>(y)); }, a,
              b);
}

inline Lanes operator*(const Lanes& a, const Lanes& b) {
  return times(a, b) + ((times(a >> 32, b) + times(a, b >> 32)) << 32);
}

inline Lanes multiply_high(const Lanes& a, const Lanes& b) {
  const Lanes first = times(a >> 32, b) + (times(a, b) >> 32);
  const Lanes second = times(a, b >> 32) + (first & low_bits(32));
  return times(a >> 32, b >> 32) + (first >> 32) + (second >> 32);
}

inline Lanes look_up(const std::uint64_t* table, const Lanes& index) {
  return each([table](Vector v) HWY_ATTR { return hn::GatherIndex(word_tag, table, as<std::int64_t>(v)); }, index);
}

inline Vector load_words(const void* base, Vector offset) {
  return hn::GatherOffset(word_tag, static_cast<const std::uint64_t*>(base), as<std::int64_t>(offset));
}

inline Lanes load_words(const void* base, const Lanes& offset) {
  return each([base](Vector v) HWY_ATTR { return load_words(base, v); }, offset);
}

inline Lanes load_bits(const std::uint64_t* bitmap, const Lanes& position) {
  return load_words(bitmap, position >> 3) >> (position & 7);
}

/// For values below 2^52, which convert by a subtraction.
inline auto to_doubles(Vector value) {
  const Vector two_to_52 = hn::Set(word_tag, 0x4330000000000000);
  return hn::Sub(as<double>(hn::Or(value, two_to_52)), as<double>(two_to_52));
}

inline Lanes double_quotient(const Lanes& a, const Lanes& b) {
  return each([](Vector x, Vector y) HWY_ATTR { return as<std::uint64_t>(hn::Div(to_doubles(x), to_doubles(y))); }, a,
              b);
}

/// Of a value from 1 to below 2^52.
inline Lanes highest_bit(const Lanes& value) {
  return (each([](Vector v) HWY_ATTR { return as<std::uint64_t>(to_doubles(v)); }, value) >> 52) - 1023;
}

inline Lanes leading_zeros(const Lanes& bits) {
  const Flags is_low = bits >> 32 == 0;
  return select(is_low, 63, 31) - highest_bit(select(is_low, bits, bits >> 32));
}

/// Elsewhere it takes a dozen instructions.
constexpr bool counts_ones = HWY_TARGET <= HWY_AVX3_DL;

inline Lanes ones_in(const Lanes& bits) {
  return each([](Vector v) HWY_ATTR { return hn::PopulationCount(v); }, bits);
}

/// How many bits lie below the lowest that is set, which is below 2^52.
inline Lanes trailing_zero_bits(const Lanes& bits) {
  return counts_ones ? ones_in((bits - 1) & ~bits) : highest_bit(lowest_bit(bits));
}

inline Lanes trailing_zero_bytes(const Lanes& bits) {
  const Lanes below = (bits - 1) & ~bits;
  if (counts_ones) return ones_in(below) >> 3;
  return each([](Vector v) HWY_ATTR { return hn::SumsOf8(as<std::uint8_t>(v)); }, below >> 7 & each_byte);
}

inline Lanes eight_digits(const Lanes& digits) {
  const auto four_digits = [](Vector v) HWY_ATTR {
    const auto pairs =
        hn::ShiftRight<8>(hn::Mul(as<std::uint16_t>(v), hn::Set(hn::ScalableTag<std::uint16_t>(), 10 << 8 | 1)));
    // On x86 this adds the products of neighbours, in place.
    const hn::ScalableTag<std::int32_t> tag;
    auto unused = hn::Zero(tag);
    return as<std::uint64_t>(hn::ReorderWidenMulAccumulate(
        tag, as<std::int16_t>(pairs), as<std::int16_t>(hn::Set(tag, 1 << 16 | 100)), hn::Zero(tag), unused));
  };
  const Lanes fours = each(four_digits, digits);
  return times(fours, 10000) + (fours >> 32);
}

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

template <>
struct trommel::LaneTypes<trommel::simd::HWY_NAMESPACE::Lanes> {
  using Narrow = simd::HWY_NAMESPACE::Lanes;
  using Flag = simd::HWY_NAMESPACE::Flags;
};

#endif
