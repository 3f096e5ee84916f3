#include "cuda/encode.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

// Enough loads in flight to stream the keys while the set is read at random.
constexpr int keys_per_thread = 4;

template <class Set>
__global__ void insert_tile(Set set, Integers keys, Index size) {
  for_each_loaded<keys_per_thread>(
      size, [&](Index i) { return keys[i]; }, [&](Index, std::uint64_t key) { set.template insert<Atomics>(key); });
}

template <class Set, class Code>
__global__ void look_up_tile(Set set, Integers keys, Index size, Code* codes) {
  // A streaming store, since the codes would otherwise push the set out of L2.
  for_each_loaded<keys_per_thread>(
      size, [&](Index i) { return static_cast<Code>(set.rank(keys[i])); },
      [&](Index i, Code code) { __stcs(codes + i, code); });
}

}  // namespace

template <class Set>
void insert_keys(const Queue& queue, const Set& set, Integers keys, Index size) {
  launch(queue, insert_tile<Set>, blocks_for<keys_per_thread>(size), set, keys, size);
}

template <class Set, class Code>
void look_up_keys(const Queue& queue, const Set& set, Integers keys, Index size, Code* codes) {
  launch(queue, look_up_tile<Set, Code>, blocks_for<keys_per_thread>(size), set, keys, size, codes);
}

template void insert_keys(const Queue&, const KeyBitmap&, Integers, Index);
template void insert_keys(const Queue&, const KeyTable&, Integers, Index);
template void look_up_keys(const Queue&, const KeyBitmap&, Integers, Index, std::uint32_t*);
template void look_up_keys(const Queue&, const KeyBitmap&, Integers, Index, std::uint64_t*);
template void look_up_keys(const Queue&, const KeyTable&, Integers, Index, std::uint32_t*);
template void look_up_keys(const Queue&, const KeyTable&, Integers, Index, std::uint64_t*);

}  // namespace trommel::cuda
