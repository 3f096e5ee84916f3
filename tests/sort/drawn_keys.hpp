// Keys of a type chosen at run time, and the distributions that they are drawn from.
#pragma once

#include "support/guarded.hpp"

namespace trommel::test {

using Word = std::uint64_t;

struct Keys {
  std::string name;
  Type type;
  std::vector<Word> words;  // each key's bits, with zeros above them

  [[nodiscard]] Index size() const { return std::ssize(words); }
  [[nodiscard]] int width() const { return width_of(type); }
  [[nodiscard]] Bytes bytes() const;

  /// A copy that starts `skipped` keys after an aligned address.
  [[nodiscard]] Guarded placed(Context& context, Index skipped = 0) const;
};

inline constexpr std::array key_types{Type::int8,    Type::int16,   Type::int32,  Type::int64,
                                      Type::uint8,   Type::uint16,  Type::uint32, Type::uint64,
                                      Type::float32, Type::float64, Type::boolean};

constexpr bool is_floating(Type type) { return type == Type::float32 || type == Type::float64; }
constexpr Word lowest_bits(int count) { return count == 0 ? 0 : ~Word{0} >> (64 - count); }

/// The names that `draw` knows. Most are patterns of bits, which any type can take.
const std::vector<std::string>& distributions();

/// The same arguments give the same keys.
Keys draw(const std::string& distribution, Type type, Index size);

/// Keys that hold those values, as far as the type can.
Keys keys_of(Type type, const std::vector<double>& values);

}  // namespace trommel::test
