// A block sorts the row numbers of its tile once. Each column then passes through shared memory in that order, so that
// it is read in whole lines and written in runs.
#include <cuda_pipeline.h>

#include <cub/block/block_scan.cuh>

#include "cuda/digit_pass.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

constexpr int tile_rows = digit_tile_rows;
constexpr int rows_per_thread = tile_rows / block_size;
constexpr int digits_per_thread = most_digits / block_size;

/// A warp takes adjacent rows, 32 at a time.
__device__ int row_of_item(int k) { return (warp_in_block() * rows_per_thread + k) * warp_size + lane(); }

template <bool Checks>
__device__ void load_digits(const DigitPass& pass, int rows, unsigned (&digits)[rows_per_thread]) {
  const Index first = Index{blockIdx.x} * tile_rows;
  pass.digits.with_keys([&]<class Key>(const Key* keys) {
    Key loaded[rows_per_thread];
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) loaded[k] = keys[first + min_of(row_of_item(k), rows - 1)];
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) {
      digits[k] = pass.digits.count;
      if (row_of_item(k) >= rows) continue;
      digits[k] = Checks ? pass.digits.checked<Atomics>(first + row_of_item(k), loaded[k]) : pass.digits.of(loaded[k]);
    }
  });
}

__global__ void __launch_bounds__(block_size) count_tile(DigitPass pass) {
  __shared__ unsigned counts[most_digits + 1];
  for (unsigned digit = threadIdx.x; digit <= pass.digits.count; digit += block_size) counts[digit] = 0;
  __syncthreads();
  if (const int rows = pass.rows_in(blockIdx.x); rows > 0) {
    unsigned digits[rows_per_thread];
    load_digits<true>(pass, rows, digits);
    for (const unsigned digit : digits) atomicAdd(counts + digit, 1);
  }
  __syncthreads();
  for (unsigned digit = threadIdx.x; digit < pass.digits.count; digit += block_size) {
    pass.start(digit, blockIdx.x) = counts[digit];
  }
}

/// A row of the tile, in sorted order.
struct Entry {
  std::uint32_t bits;

  [[nodiscard]] __device__ int row() const { return static_cast<int>(bits & 0xffff); }
  [[nodiscard]] __device__ unsigned digit() const { return bits >> 16; }
};

using BlockScan = cub::BlockScan<int, block_size, cub::BLOCK_SCAN_WARP_SCANS>;

union TileMemory {
  struct {
    std::uint16_t counts[warps_per_block][most_digits];
    Entry sorted[tile_rows];
  } sorting;
  std::uint64_t staged[tile_rows];
};

class SortedTile {
 public:
  /// `bases` gets, for each digit, what turns a place in the tile into one in the output.
  __device__ SortedTile(const DigitPass& pass, int rows, TileMemory& memory, Index* bases)
      : memory_(memory), bases_(bases), first_row_(Index{blockIdx.x} * tile_rows), rows_(rows) {
    unsigned digits[rows_per_thread];
    int ranks[rows_per_thread];
    load_digits<false>(pass, rows, digits);
    rank_in_warp(pass.digits.count, digits, ranks);
    __syncthreads();
    scan_counts(pass);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) {
      const bool is_kept = digits[k] < pass.digits.count;
      const int place = is_kept ? memory.sorting.counts[warp_in_block()][digits[k]] + ranks[k] : 0;
      if (is_kept) memory.sorting.sorted[place] = {digits[k] << 16 | row_of_item(k)};
      if (pass.places != nullptr && row_of_item(k) < rows) {
        pass.places[first_row_ + row_of_item(k)] = is_kept && pass.fits() ? bases[digits[k]] + place : no_row;
      }
    }
    __syncthreads();
  }

  /// Needs the sorted entries in shared memory, and so comes before any column of words.
  __device__ void move_pieces(const ColumnPair& column, Index from_rows) const {
    const Divisor pieces(column.pieces_per_row());
    for (int piece = thread_in_block(); piece < kept_ * pieces.value; piece += block_size) {
      const Index place = pieces.quotient(piece);
      const Entry entry = memory_.sorting.sorted[place];
      column.make_piece_of_row(from_rows, first_row_ + entry.row(), bases_[entry.digit()] + place,
                               piece - place * pieces.value);
    }
  }

  /// Frees shared memory for columns of words.
  __device__ void take_entries() {
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) {
      entries_[k] = place_of_item(k) < kept_ ? memory_.sorting.sorted[place_of_item(k)] : Entry{};
    }
  }

  template <class Word>
  __device__ void move_words(const ColumnPair& column) const {
    const Word* from = reinterpret_cast<const Word*>(column.from) + first_row_;
    Word* to = reinterpret_cast<Word*>(column.to) + threadIdx.x;
    Word* staged = reinterpret_cast<Word*>(memory_.staged);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) {
      const int row = place_of_item(k);
      if constexpr (sizeof(Word) >= 4) {
        if (row < rows_) __pipeline_memcpy_async(staged + row, from + row, sizeof(Word));  // past the registers
      } else {
        staged[row] = row < rows_ ? from[row] : 0;
      }
    }
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) {
      const Entry entry = entries_[k];
      if (place_of_item(k) < kept_) to[bases_[entry.digit()] + Index{k} * block_size] = staged[entry.row()];
    }
  }

 private:
  __device__ static int place_of_item(int k) { return k * block_size + thread_in_block(); }

  /// How many of the warp's earlier rows have the same digit. Leaves the warp's counts.
  __device__ void rank_in_warp(unsigned digit_count, const unsigned (&digits)[rows_per_thread],
                               int (&ranks)[rows_per_thread]) const {
    std::uint16_t* counts = memory_.sorting.counts[warp_in_block()];
    for (unsigned digit = lane(); digit < digit_count; digit += warp_size) counts[digit] = 0;
    __syncwarp();
    // A vote for each bit is quicker than the instruction that matches values, when they are many.
    unsigned alike[rows_per_thread];
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) alike[k] = __ballot_sync(all_lanes, digits[k] < digit_count);
#pragma unroll 1
    for (unsigned bit = 1; bit < digit_count; bit *= 2) {
#pragma unroll
      for (int k = 0; k < rows_per_thread; ++k) {
        const unsigned votes = __ballot_sync(all_lanes, (digits[k] & bit) != 0);
        alike[k] &= (digits[k] & bit) != 0 ? votes : ~votes;
      }
    }
#pragma unroll
    for (int k = 0; k < rows_per_thread; ++k) {
      const bool is_kept = digits[k] < digit_count;
      ranks[k] = (is_kept ? counts[digits[k]] : 0) + __popc(alike[k] & lower_lanes());
      __syncwarp();
      if (is_kept && alike[k] >> lane() == 1) counts[digits[k]] = ranks[k] + 1;
      __syncwarp();
    }
  }

  /// Replaces each warp's count of each digit by the place in the tile of the first such row.
  __device__ void scan_counts(const DigitPass& pass) {
    __shared__ BlockScan::TempStorage storage;
    const unsigned first = threadIdx.x * digits_per_thread;
    const unsigned end = min_of(first + digits_per_thread, pass.digits.count);
    int count = 0;
    for (unsigned digit = first; digit < end; ++digit) {
      for (const auto& of_warp : memory_.sorting.counts) count += of_warp[digit];
    }
    int place = 0;
    BlockScan(storage).ExclusiveSum(count, place, kept_);
    for (unsigned digit = first; digit < end; ++digit) {
      bases_[digit] = pass.start(digit, blockIdx.x) - place;
      for (auto& of_warp : memory_.sorting.counts) {
        count = of_warp[digit];
        of_warp[digit] = place;
        place += count;
      }
    }
  }

  TileMemory& memory_;
  Index* bases_;
  Index first_row_;
  int rows_;
  int kept_ = 0;
  Entry entries_[rows_per_thread]{};
};

__device__ bool is_staged(const ColumnPair& column) { return column.is_words() && column.width < piece_bytes; }

// Neighbouring tiles write the two parts of a sector. With more resident, the first part leaves the L2 cache before the
// second arrives, and each costs a read of its own.
constexpr int resident_blocks = 2;

__global__ void __launch_bounds__(block_size, resident_blocks)
    move_tile(DigitPass pass, const __grid_constant__ ColumnBatch columns) {
  __shared__ TileMemory memory;
  extern __shared__ Index bases[];
  const int rows = pass.rows_in(blockIdx.x);
  if (rows == 0) return;
  SortedTile tile(pass, rows, memory, bases);
  if (!pass.fits()) return;
  for (int c = 0; c < columns.count; ++c) {
    if (!is_staged(columns.pairs[c])) tile.move_pieces(columns.pairs[c], pass.extent.most);
  }
  tile.take_entries();
  for (int c = 0; c < columns.count; ++c) {
    const ColumnPair& column = columns.pairs[c];
    if (!is_staged(column)) continue;
    column.with_word([&]<class Word>(Word) {
      if constexpr (sizeof(Word) < piece_bytes) tile.move_words<Word>(column);
    });
  }
}

}  // namespace

void count_digits(const Queue& queue, const DigitPass& pass) { launch(queue, count_tile, pass.tiles, pass); }

void move_by_digit(const Queue& queue, const DigitPass& pass, const ColumnBatch& columns) {
  launch_with_shared(queue, move_tile, pass.tiles, pass.digits.count * Index{sizeof(Index)}, pass, columns);
}

}  // namespace trommel::cuda
