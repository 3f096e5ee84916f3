// A column of any type, as sorts and joins read its keys.
#pragma once

#include "common/key_order.hpp"
#include "common/text.hpp"

namespace trommel {

struct KeyColumn {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, floating, text };

  const char* values;
  const Index* offsets;           // of strings of variable width, else null
  const std::uint32_t* validity;  // null without nulls
  Index rows;
  Index width;
  Kind kind;

  [[nodiscard]] TROMMEL_HOT_FUNCTION bool is_text() const { return kind == Kind::text; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION bool is_null(Index row) const {
    return validity != nullptr && !test_bit(validity, row);
  }

  /// A row of fixed width has its trailing zeros, which changes neither order nor equality within the column.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Text text(Index row) const {
    if (offsets == nullptr) return {{values, rows * width}, row * width, width};
    const Index start = offsets[row];
    return {{values, offsets[rows]}, start, offsets[row + 1] - start};
  }

  /// The same for numbers that are equal, and for no others: an integer extended by its sign, or a float's code.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t word(Index row) const {
    if (width == 8) return word_of<std::int64_t, std::uint64_t>(row);
    if (width == 4) return word_of<std::int32_t, std::uint32_t>(row);
    return width == 2 ? word_of<std::int16_t, std::uint16_t>(row) : word_of<std::int8_t, std::uint8_t>(row);
  }

  /// Less for a lesser number.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t code(Index row) const {
    return word(row) + (kind == Kind::signed_integer ? std::uint64_t{1} << (8 * width - 1) : 0);
  }

  /// For the host: a number, or what says where a string is.
  void prefetch_entry(Index row) const {
    if (offsets != nullptr) return prefetch_pair(offsets + row);
    prefetch_line(values + row * width);
  }

 private:
  template <class Signed, class Unsigned>
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint64_t word_of(Index row) const {
    const auto bits = load_aligned<Unsigned>(values + row * Index{sizeof(Unsigned)});
    if constexpr (sizeof bits >= 4) {
      if (kind == Kind::floating) return FloatCoder<Unsigned>{0}(bits);
    }
    return kind == Kind::signed_integer ? static_cast<std::uint64_t>(static_cast<Signed>(bits)) : bits;
  }
};

}  // namespace trommel
