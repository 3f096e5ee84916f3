#include "core/steps.hpp"
#include "rows/move.hpp"

namespace trommel::detail {
namespace {

/// Between arrays that lie alike in their pieces.
struct CopyPiece {
  ColumnPair column;
  Extent extent;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Index offset = number * piece_bytes - place_in_piece(column.to);
    const auto end = min_of<Index>(offset + piece_bytes, extent.size() * column.width);
    if (offset >= 0 && end == offset + piece_bytes) {
      return store_aligned(column.to + offset, load_aligned<Piece>(column.from + offset));
    }
    for (auto at = max_of<Index>(offset, 0); at < end; ++at) column.to[at] = column.from[at];
  }
};

}  // namespace

void move_in_place(Call& call, std::span<const ColumnPair> columns, Extent written,
                   const std::function<void(std::span<const ColumnPair>)>& move, Index batch_bytes) {
  const auto room_for = [&](const ColumnPair& column) {
    return round_up(written.most * column.width + piece_bytes, 256);
  };
  Index widest = 0;
  Index all = 0;
  for (const ColumnPair& column : columns) {
    widest = std::max(widest, room_for(column));
    all += room_for(column);
  }
  const Index room = std::clamp(batch_bytes, widest, all);
  char* spare = call.take<char>(room);

  for (std::vector<ColumnPair> batch; !columns.empty(); batch.clear()) {
    for (Index used = 0; !columns.empty() && used + room_for(columns.front()) <= room; columns = columns.subspan(1)) {
      const ColumnPair& column = columns.front();
      batch.push_back({column.to, spare + used + place_in_piece(column.to), column.width});
      used += room_for(column);
    }
    move(batch);
    for (const auto& [original, moved, width] : batch) {
      for_each(call, "trommel::copy_back", pieces_for(written.most * width),
               CopyPiece{{moved, const_cast<char*>(original), width}, written});
    }
  }
}

}  // namespace trommel::detail
