// Moves the kept rows of one tile. Listing them first keeps the writes to every column contiguous, and leaves the
// sectors that hold no kept row unread.
#include "cuda/runtime.cuh"
#include "cuda/select.hpp"

namespace trommel::cuda {
namespace {

constexpr int rows_per_thread = 16;
constexpr int tile_rows = block_size * rows_per_thread;

struct KeptRows {
  Index first_row;
  Index first_place;
  int count;
  const std::uint16_t* list;  // from the first row

  __device__ KeptRows(const RowSet& selection, Index tile, std::uint16_t* memory)
      : first_row(tile * tile_rows),
        first_place(selection.rank(first_row)),
        count(static_cast<int>(selection.rank(min_of(first_row + tile_rows, selection.rows)) - first_place)),
        list(memory) {
    const int mine = thread_in_block() * rows_per_thread;
    if (const Index row = first_row + mine; row < selection.rows) {
      std::uint16_t* next = memory + (selection.rank(row) - first_place);
      auto bits = static_cast<std::uint32_t>(selection.bits[row / 64] >> row % 64 & low_bits(rows_per_thread));
      for (; bits != 0; bits &= bits - 1) *next++ = mine + trailing_zeros(bits);
    }
    __syncthreads();
  }

  [[nodiscard]] __device__ Index at(Index k) const { return first_row + list[k]; }
  [[nodiscard]] __device__ std::uint64_t load(Index k) const { return at(k); }
};

/// Work is dealt to the warps in turns that run on from one column to the next, so that all have some even when few
/// rows are kept.
class Turns {
 public:
  template <class Body>
  __device__ void deal(int count, Body body) {
    for (; next_ < count; next_ += warps_per_block) body(next_);
    next_ -= count;
  }

 private:
  int next_ = warp_in_block();
};

template <class Word>
__device__ void move_words(const KeptRows& kept, const ColumnPair& column, Turns& turns) {
  constexpr int in_flight = sizeof(Word) < piece_bytes ? 8 : 4;
  const Word* from = reinterpret_cast<const Word*>(column.from) + kept.first_row;
  Word* to = reinterpret_cast<Word*>(column.to) + kept.first_place;
  // Each store of a warp then fills whole lines.
  const int passed = static_cast<int>(reinterpret_cast<std::uintptr_t>(to) / sizeof(Word) % warp_size);
  turns.deal((kept.count + passed + warp_size * in_flight - 1) / (warp_size * in_flight), [&](int turn) {
    const int first = turn * warp_size * in_flight + lane() - passed;
    Word words[in_flight];
#pragma unroll
    for (int k = 0; k < in_flight; ++k) {
      words[k] = from[kept.list[min_of(max_of(first + k * warp_size, 0), kept.count - 1)]];
    }
#pragma unroll
    for (int k = 0; k < in_flight; ++k) {
      if (const int at = first + k * warp_size; at >= 0 && at < kept.count) to[at] = words[k];
    }
  });
}

__device__ void move_pieces(const KeptRows& kept, const ColumnPair& column, Index from_rows, Turns& turns) {
  const PieceMaker maker(column.from, from_rows, column.width);
  turns.deal(static_cast<int>(ceil_div(pieces_for(kept.count * column.width), warp_size)), [&](int turn) {
    maker.make_piece(column.to + kept.first_place * column.width, kept.count, turn * warp_size + lane(), kept);
  });
}

template <bool IsWords>
__global__ void __launch_bounds__(block_size, 4)
    move_tile(Compaction compaction, const __grid_constant__ ColumnBatch columns) {
  __shared__ std::uint16_t list[tile_rows];
  if (compaction.kept.size() == 0) return;
  const KeptRows kept(compaction.selection, blockIdx.x, list);
  if (kept.count == 0) return;
  if (compaction.wants_list()) {
    for (int k = thread_in_block(); k < kept.count; k += block_size) compaction.note(kept.first_place + k, kept.at(k));
  }
  Turns turns;
  for (int c = 0; c < columns.count; ++c) {
    const ColumnPair& column = columns.pairs[c];
    if (IsWords || column.is_words()) {
      column.with_word([&](auto word) { move_words<decltype(word)>(kept, column, turns); });
    } else {
      move_pieces(kept, column, compaction.selection.rows, turns);
    }
  }
}

}  // namespace

void move_kept(const Queue& queue, const Compaction& compaction, const ColumnBatch& columns) {
  launch(queue, columns.is_words() ? move_tile<true> : move_tile<false>, ceil_div(compaction.selection.rows, tile_rows),
         compaction, columns);
}

}  // namespace trommel::cuda
