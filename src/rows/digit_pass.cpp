#include "rows/digit_pass.hpp"

#include "core/atomics.hpp"
#include "core/share_out.hpp"
#include "cuda/digit_pass.hpp"
#include "rows/digit_teams.hpp"
#include "rows/move.hpp"
#include "scan/scan.hpp"
#include "simd/rows.hpp"

namespace trommel::detail {
namespace {

/// A host thread takes a tile, and counts where the scan will be.
struct CountTile {
  DigitPass pass;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    for (Index digit = 0; digit < pass.digits.count; ++digit) pass.start(digit, tile) = 0;
    pass.digits.with_keys([&](const auto* keys) {
      for (Index row = tile * pass.tile_rows, end = row + pass.rows_in(tile); row < end; ++row) {
        const std::uint32_t digit = pass.digits.checked<KokkosAtomics>(row, keys[row]);
        if (digit < pass.digits.count) ++pass.start(digit, tile);
      }
    });
  }
};

struct PlaceTile {
  DigitPass pass;

  KOKKOS_FUNCTION void operator()(Index tile) const {
    const bool fits = pass.fits();
    pass.digits.with_keys([&](const auto* keys) {
      for (Index row = tile * pass.tile_rows, end = row + pass.rows_in(tile); row < end; ++row) {
        const std::uint32_t digit = pass.digits.of(keys[row]);
        pass.places[row] = fits && digit < pass.digits.count ? pass.start(digit, tile)++ : no_row;
      }
    });
  }
};

template <class Space>
struct PortableDigits : Steps<Space> {
  /// On the host, tiles only find their rows' places, and leave every column to a scatter.
  static constexpr Index widest_tiled = is_host<Space> ? 0 : widest_tiled_row;
  static constexpr Index tile_rows = is_host<Space> ? 8192 : team_tile_rows;

  void count(const DigitPass& pass) const {
    if constexpr (is_host<Space>) {
      for_each(this->exec, "trommel::count_digits", pass.tiles, CountTile{pass});
    } else {
      for_each_tile(this->exec, "trommel::count_digits", CountInTeam{pass});
    }
  }

  void move(const DigitPass& pass, const ColumnBatch& columns) const {
    if constexpr (is_host<Space>) {
      if (pass.places != nullptr) for_each(this->exec, "trommel::place_rows", pass.tiles, PlaceTile{pass});
    } else {
      for_each_tile(this->exec, "trommel::move_by_digit", MoveInTeam{pass, columns});
    }
  }
};

template <class Space>
struct CudaDigits : PortableDigits<Space> {
  static constexpr Index widest_tiled = widest_tiled_row;
  static constexpr Index tile_rows = cuda::digit_tile_rows;

  void count(const DigitPass& pass) const { cuda::count_digits(queue_of(*this), pass); }
  void move(const DigitPass& pass, const ColumnBatch& columns) const {
    cuda::move_by_digit(queue_of(*this), pass, columns);
  }
};

template <class Space>
struct SimdDigits : PortableDigits<Space> {
  static constexpr Index widest_tiled = widest_tiled_row;
  static constexpr Index tile_rows = simd::digit_tile_rows;

  void count(const DigitPass& pass) const {
    share_out(this->exec, "trommel::count_digits", pass.tiles, [&](Index tile) { simd::count_digits(pass, tile); });
  }

  void move(const DigitPass& pass, const ColumnBatch& columns) const {
    share_out(this->exec, "trommel::move_by_digit", pass.tiles,
              [&](Index tile) { simd::move_by_digit(pass, columns, tile); });
  }
};

}  // namespace

DigitPass count_digits(Call& call, const Digits& digits, Extent extent, Index capacity) {
  return with_steps<PortableDigits, CudaDigits, SimdDigits>(call, [&](const auto& steps) {
    const Index tile_rows = steps.tile_rows;
    const Index tiles = ceil_div(extent.most, tile_rows);
    const DigitPass pass{digits, extent, capacity, tile_rows, tiles, call.take<Index>(digits.count * tiles + 1)};
    steps.count(pass);
    exclusive_sum(call, pass.starts, digits.count * tiles);
    return pass;
  });
}

void move_by_digit(Call& call, DigitPass pass, std::span<const ColumnPair> columns) {
  const auto frame = call.frame();
  with_steps<PortableDigits, CudaDigits, SimdDigits>(call, [&](const auto& steps) {
    const ByWidth by_width(columns, steps.widest_tiled);
    Index* places = by_width.wide.empty() ? nullptr : call.take<Index>(pass.extent.most);
    for_each_batch(by_width.tiled, [&](const ColumnBatch& batch, bool is_first) {
      pass.places = is_first ? places : nullptr;
      steps.move(pass, batch);
    });
    scatter_rows(call, indices_into(pass.capacity, places), pass.extent, by_width.wide);
  });
}

}  // namespace trommel::detail
