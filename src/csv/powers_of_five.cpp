#include "csv/powers_of_five.hpp"

#include <array>
#include <ranges>

#include "core/call.hpp"

namespace trommel::detail {
namespace {

/// An integer, most significant word first, with room for 5^327 * 2^128, and for 128 bits of 2^1023 / 5^342.
using Wide = std::array<std::uint64_t, 16>;

void multiply_by_five(Wide& number) {
  __uint128_t carry = 0;
  for (std::uint64_t& word : std::views::reverse(number)) {
    carry += __uint128_t{word} * 5;
    word = static_cast<std::uint64_t>(carry);
    carry >>= 64;
  }
}

void divide_by_five(Wide& number) {
  __uint128_t remainder = 0;
  for (std::uint64_t& word : number) {
    remainder = remainder << 64 | word;
    word = static_cast<std::uint64_t>(remainder / 5);
    remainder %= 5;
  }
}

PowerOfFive leading_bits(const Wide& number) {
  std::size_t first = 0;
  while (number.at(first) == 0) ++first;
  const int shift = leading_zeros(number.at(first));
  const auto word = [&](std::size_t i) {
    return static_cast<std::uint64_t>((__uint128_t{number.at(i)} << 64 | number.at(i + 1)) << shift >> 64);
  };
  return {word(first), word(first + 1)};
}

std::vector<PowerOfFive> compute() {
  std::vector<PowerOfFive> table(greatest_power - least_power + 1);
  Wide power{};
  power.at(power.size() - 3) = 1;
  for (int q = 0; q <= greatest_power; ++q, multiply_by_five(power)) table[q - least_power] = leading_bits(power);

  // Rounding down at each division gives the same as rounding down once.
  Wide reciprocal{std::uint64_t{1} << 63};
  for (int q = -1; q >= least_power; --q) {
    divide_by_five(reciprocal);
    table[q - least_power] = leading_bits(reciprocal);
  }
  return table;
}

}  // namespace

const std::vector<PowerOfFive>& powers_of_five() {
  static const std::vector<PowerOfFive> table = compute();
  return table;
}

const PowerOfFive* powers_of_five(Call& call) {
  const std::vector<PowerOfFive>& table = powers_of_five();
  if (call.memory() == Memory::host) return table.data();
  return &call.helper<PowerOfFive>([&] {
    const Buffer copy =
        allocate(call.space(), "trommel::powers_of_five", std::ssize(table) * Index{sizeof(PowerOfFive)});
    call.upload(table, static_cast<PowerOfFive*>(copy.get()));
    return copy;
  });
}

}  // namespace trommel::detail
