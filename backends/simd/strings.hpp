// One item of each step that gathers strings.
#pragma once

#include <functional>

#include "common/spans.hpp"
#include "simd/built.hpp"

namespace trommel::simd {

constexpr Index located_at_once = 4096;

/// Writes the starts and offsets of a block of that many strings, or fewer at the end. `pass` takes the block's bytes,
/// and returns those of all blocks before.
void locate_strings(const StringSources& strings, Index block, const std::function<Index(Index)>& pass);

/// `total` is the bytes of all tiles.
void copy_strings(const CopyBytes& work, const SpanTile<Index>& tile, Index total);

}  // namespace trommel::simd
