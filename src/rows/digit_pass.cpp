#include "rows/digit_pass.hpp"

#include <cstring>

#include "core/atomics.hpp"
#include "core/share_out.hpp"
#include "cuda/digit_pass.hpp"
#include "rows/digit_teams.hpp"
#include "rows/move.hpp"
#include "scan/scan.hpp"
#include "simd/rows.hpp"

namespace trommel::detail {
namespace {

/// A host thread takes a tile. It works on copies, which no store to a column can change.
struct CountTile {
  DigitPass pass;

  void operator()(Index tile) const {
    const Digits digits = pass.digits;
    std::array<int, most_digits + 1> counts;
    std::fill_n(counts.begin(), digits.count + 1, 0);
    digits.with_keys([&](const auto* keys) {
      for (Index row = tile * pass.tile_rows, end = row + pass.rows_in(tile); row < end; ++row) {
        ++counts[digits.checked<KokkosAtomics>(row, keys[row])];
      }
    });
    for (Index digit = 0; digit < digits.count; ++digit) pass.start(digit, tile) = counts[digit];
  }
};

struct MoveTile {
  static constexpr int tile_rows = 8192;

  DigitPass pass;
  ColumnBatch columns;

  void operator()(Index tile) const {
    const Index first = tile * tile_rows;
    const int rows = pass.rows_in(tile);
    std::array<Index, tile_rows> places;
    find_places(tile, std::span(places).first(rows));
    if (pass.places != nullptr) std::copy_n(places.begin(), rows, pass.places + first);
    for (const ColumnPair& column : std::span(columns.pairs, columns.count)) {
      const auto move = [&, from = column.from + first * column.width, to = column.to](auto width) {
        for (Index row = 0; row < rows; ++row) {
          if (places[row] != no_row) std::memcpy(to + places[row] * width, from + row * width, width);
        }
      };
      if (column.is_words()) {
        column.with_word([&]<class Word>(Word) { move(std::integral_constant<Index, sizeof(Word)>()); });
      } else {
        move(column.width);
      }
    }
  }

 private:
  void find_places(Index tile, std::span<Index> places) const {
    const Digits digits = pass.digits;
    const std::uint32_t kept_digits = pass.fits() ? digits.count : 0;
    std::array<Index, most_digits> next;
    for (Index digit = 0; digit < digits.count; ++digit) next[digit] = pass.start(digit, tile);
    digits.with_keys([&](const auto* keys) {
      for (Index row = tile * tile_rows; Index& place : places) {
        const std::uint32_t digit = digits.of(keys[row++]);
        place = digit < kept_digits ? next[digit]++ : no_row;
      }
    });
  }
};

template <class Space>
struct PortableDigits : Steps<Space> {
  static constexpr Index tile_rows = is_host<Space> ? MoveTile::tile_rows : TileOfDigits::tile_rows;

  void count(const DigitPass& pass) const {
    if constexpr (is_host<Space>) {
      for_each(this->exec, "trommel::count_digits", pass.tiles, CountTile{pass});
    } else {
      for_each_team(this->exec, "trommel::count_digits", pass.tiles, CountInTeam{{pass}});
    }
  }

  void move(const DigitPass& pass, const ColumnBatch& columns) const {
    if constexpr (is_host<Space>) {
      for_each(this->exec, "trommel::move_by_digit", pass.tiles, MoveTile{pass, columns});
    } else {
      for_each_team(this->exec, "trommel::move_by_digit", pass.tiles, MoveInTeam{{pass}, columns});
    }
  }
};

template <class Space>
struct CudaDigits : PortableDigits<Space> {
  static constexpr Index tile_rows = cuda::digit_tile_rows;

  void count(const DigitPass& pass) const { cuda::count_digits(queue_of(*this), pass); }
  void move(const DigitPass& pass, const ColumnBatch& columns) const {
    cuda::move_by_digit(queue_of(*this), pass, columns);
  }
};

template <class Space>
struct SimdDigits : PortableDigits<Space> {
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
    const ByWidth by_width(columns, widest_tiled_row);
    Index* places = by_width.wide.empty() ? nullptr : call.take<Index>(pass.extent.most);
    for_each_batch(by_width.tiled, [&](const ColumnBatch& batch, bool is_first) {
      pass.places = is_first ? places : nullptr;
      steps.move(pass, batch);
    });
    scatter_rows(call, indices_into(pass.capacity, places), pass.extent, by_width.wide);
  });
}

}  // namespace trommel::detail
