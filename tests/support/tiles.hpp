// Sizes at which the calls that scan, select and move rows change their ways.
#pragma once

#include "support/support.hpp"

namespace trommel::test {

/// Over 32 of a GPU's tiles, which look back as a group.
constexpr Index many_tiles = 300'007;

/// Over the 1,024 tiles that one look back spans. At 4 bytes a row, also over the 32 MiB from which a host streams.
constexpr Index very_many_tiles = 9'000'011;

inline std::vector<Index> sizes_around(std::initializer_list<Index> tiles) {
  std::vector<Index> sizes = boundary_sizes();
  for (const Index tile : tiles) sizes.insert(sizes.end(), {tile - 1, tile, tile + 1, 2 * tile});
  sizes.push_back(many_tiles);
  return sizes;
}

/// Around a GPU's tiles and a host's blocks, for values of 16, 8 and 4 bytes.
inline std::vector<Index> scan_sizes() { return sizes_around({1792, 3840, 7936, 16'384, 32'768}); }

/// boundary_sizes has a GPU's tiles already. This adds a host's larger block.
inline std::vector<Index> row_sizes() { return sizes_around({16'384}); }

}  // namespace trommel::test
