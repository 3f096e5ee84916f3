#include "cuda/rows.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

// A random read waits far longer than it takes to issue, so each thread keeps several going.
constexpr int words_per_thread = 4;

template <class Word>
__global__ void gather_tile(Gather<Word> gather, Index words) {
  for_each_loaded<words_per_thread>(
      words, [&](Index i) { return gather.template load<Atomics>(i); },
      [&](Index i, Word word) { gather.to[i] = word; });
}

}  // namespace

template <class Word>
void gather_words(const Queue& queue, const Gather<Word>& gather, Index words) {
  launch(queue, gather_tile<Word>, blocks_for<words_per_thread>(words), gather, words);
}

template void gather_words(const Queue&, const Gather<std::uint8_t>&, Index);
template void gather_words(const Queue&, const Gather<std::uint32_t>&, Index);
template void gather_words(const Queue&, const Gather<std::uint64_t>&, Index);

}  // namespace trommel::cuda
