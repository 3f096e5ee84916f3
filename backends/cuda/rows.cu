#include "cuda/rows.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

// A random read waits far longer than it takes to issue, so each thread keeps several going.
constexpr int words_per_thread = 4;
// These follow each other, and so find most of their indices in the L1 cache.
constexpr int pieces_per_thread = 4;
// Fewer registers would spill.
constexpr int resident_blocks = min_of(6, most_blocks_per_processor);

template <class Word>
__global__ void __launch_bounds__(block_size) move_words(MoveWords<Word, Atomics> mover) {
  const RowMove& move = mover.move;
  const Index size = move.extent.size();
  const Index first = Index{blockIdx.x} * block_size * words_per_thread + threadIdx.x;
  if (first >= size) return;
  const auto entry = [&](Index k) { return min_of(first + k * block_size, size - 1); };

  std::uint64_t sources[words_per_thread];
  std::uint64_t targets[words_per_thread];
  Word words[words_per_thread];
#pragma unroll
  for (int k = 0; k < words_per_thread; ++k) {
    sources[k] = move.sources.load(entry(k));
    targets[k] = move.targets.load(entry(k));
  }
#pragma unroll
  for (int k = 0; k < words_per_thread; ++k) sources[k] = move.sources.check<Atomics>(entry(k), sources[k]);
#pragma unroll
  for (int k = 0; k < words_per_thread; ++k) words[k] = mover.load(sources[k]);
#pragma unroll
  for (int k = 0; k < words_per_thread; ++k) {
    if (first + Index{k} * block_size < size) {
      mover.store(sources[k], move.targets.check<Atomics>(entry(k), targets[k]), words[k]);
    }
  }
}

template <class Mover>
__global__ void __launch_bounds__(block_size, resident_blocks) move_pieces(Mover mover) {
  const Index first = Index{blockIdx.x} * block_size * pieces_per_thread + threadIdx.x;
#pragma unroll 1
  for (Index k = 0; k < pieces_per_thread; ++k) mover(first + k * block_size);
}

template <class Word>
void launch_mover(const Queue& queue, const MoveWords<Word, Atomics>& mover) {
  launch(queue, move_words<Word>, blocks_for<words_per_thread>(mover.items_for(mover.move.extent.most)), mover);
}

template <class Mover>
void launch_mover(const Queue& queue, const Mover& mover) {
  launch(queue, move_pieces<Mover>, blocks_for<pieces_per_thread>(mover.items_for(mover.move.extent.most)), mover);
}

}  // namespace

void move_rows(const Queue& queue, const RowMove& move, const ColumnPair& column) {
  with_mover<Atomics>(move, column, [&](const auto& mover) { launch_mover(queue, mover); });
}

}  // namespace trommel::cuda
