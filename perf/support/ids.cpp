#include "support/ids.hpp"

#include <bit>

#include "support/columns.hpp"

namespace trommel::perf {
namespace {

struct DrawIds {
  int* ids;
  Index rows;
  int bits;  // of the last row's number
  Draw draw;

  KOKKOS_FUNCTION void operator()(Index row) const { ids[row] = static_cast<int>(id_of(row)); }

  [[nodiscard]] KOKKOS_FUNCTION Index id_of(Index row) const {
    const Index seeded = (Index{draw.seed + 1} << 40) + row;
    if (static_cast<int>(noise(~seeded) % 100) < draw.null_percent) return -1;
    if (draw.hot_rows > 0 && shuffled(row) < draw.hot_rows) return 0;
    switch (draw.order) {
      case Draw::Order::shuffled:
        return shuffled(row) * draw.limit / rows;
      case Draw::Order::ascending:
        return row * draw.limit / rows;
      case Draw::Order::uniform:
        return static_cast<Index>(noise(seeded) % draw.limit);
      case Draw::Order::zipf:
        break;
    }
    return zipf(seeded, draw.limit);
  }

  /// Steps along a permutation of the numbers of so many bits until it is back among the rows.
  [[nodiscard]] KOKKOS_FUNCTION Index shuffled(Index row) const {
    auto index = static_cast<std::uint64_t>(row);
    do {
      for (int round = 0; round < 3; ++round) {
        index = (index * 0x9e3779b97f4a7c15 + 1) % (std::uint64_t{1} << bits);
        index ^= index >> (bits + 1) / 2;
      }
    } while (static_cast<Index>(index) >= rows);
    return static_cast<Index>(index);
  }
};

}  // namespace

Column draw_ids(Context& context, Index rows, const Draw& draw) {
  Column ids = make_column(context, "ids", Type::int32, rows);
  DrawIds draw_id{data_of<int>(ids.values), rows, static_cast<int>(std::bit_width<std::uint64_t>(rows - 1)), draw};
  if (draw.limit == 0) draw_id.draw.limit = rows;
  for_each_row(context, rows, draw_id);
  return ids;
}

}  // namespace trommel::perf
