// The digit pass of common/digit_pass.hpp, for the other families. Neither step waits.
#pragma once

#include "common/digit_pass.hpp"
#include "rows/columns.hpp"

namespace trommel::detail {

/// Keys that are digits themselves, and have to be below `count` or a signed -1.
inline Digits digits_below(Index count, const void* keys, Index width, bool is_signed, Alarm out_of_range) {
  const std::uint64_t greatest = std::min<std::uint64_t>(count - 1, low_bits(8 * width - (is_signed ? 1 : 0)));
  return {keys, width, static_cast<std::uint32_t>(count), 0, ~0U, greatest, is_signed, out_of_range};
}

/// Returns a pass whose starts are scanned, in scratch memory.
DigitPass count_digits(Call& call, const Digits& digits, Extent extent, Index capacity);

/// May use up the starts, other than the total.
void move_by_digit(Call& call, DigitPass pass, std::span<const ColumnPair> columns);

/// The rows that a pass has not dropped.
inline Extent moved_by(const DigitPass& pass) { return {pass.extent.most, &pass.total()}; }

}  // namespace trommel::detail
