// One block of a running sum.
#pragma once

#include <variant>

#include "common/sums.hpp"
#include "simd/built.hpp"

namespace trommel::simd {

/// The usual pairs of types.
using AnySummands =
    std::variant<const Summands<std::uint8_t, std::uint32_t>*, const Summands<std::uint32_t, std::uint32_t>*,
                 const Summands<std::uint8_t, std::uint64_t>*, const Summands<std::uint32_t, std::uint64_t>*,
                 const Summands<std::uint64_t, std::uint64_t>*, const Summands<float, float>*,
                 const Summands<float, double>*, const Summands<double, double>*>;

/// The last argument of each is of the output's type.
void reduce_block(const AnySummands& sum, Index begin, Index end, void* total);
void scan_block(const AnySummands& sum, Index begin, Index end, void* sum_so_far);

}  // namespace trommel::simd
