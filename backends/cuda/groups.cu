#include "cuda/groups.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

struct CachedAtomics : Atomics {
  /// At the scope of a block, a load may be served by the L1 cache.
  template <class T>
  __device__ static T load_cached(T* address) {
    return ::cuda::atomic_ref<T, ::cuda::thread_scope_block>(*address).load(::cuda::memory_order_relaxed);
  }
};

/// A number's digest is one load, of which a thread keeps several going while it waits for the table.
template <class Table>
constexpr int rows_per_thread = decltype(Table::keys)::is_exact ? 4 : 1;

template <class Table, class Row, bool Inserts>
__global__ void __launch_bounds__(block_size) consult_tile(Consult<Table, Row, Inserts> step, Index rows) {
  // A streaming store, since the answers would otherwise push the table out of L2.
  for_each_loaded<rows_per_thread<Table>>(
      rows, [&](Index row) { return step.keys.digest(row); },
      [&](Index row, Digest digest) { __stcs(step.answers + row, step.template answer<CachedAtomics>(row, digest)); });
}

}  // namespace

template <class Table, class Row, bool Inserts>
void consult(const Queue& queue, const Consult<Table, Row, Inserts>& step, Index rows) {
  launch(queue, consult_tile<Table, Row, Inserts>, blocks_for<rows_per_thread<Table>>(rows), step, rows);
}

template void consult(const Queue&, const Consult<HashTable<NumberKeys>, std::int32_t, true>&, Index);
template void consult(const Queue&, const Consult<HashTable<NumberKeys>, std::int32_t, false>&, Index);
template void consult(const Queue&, const Consult<HashTable<HashedKeys>, std::int32_t, true>&, Index);
template void consult(const Queue&, const Consult<HashTable<HashedKeys>, std::int32_t, false>&, Index);
template void consult(const Queue&, const Consult<DirectTable<std::int32_t>, std::int32_t, true>&, Index);
template void consult(const Queue&, const Consult<DirectTable<std::int32_t>, std::int32_t, false>&, Index);
template void consult(const Queue&, const Consult<HashTable<NumberKeys>, Index, true>&, Index);
template void consult(const Queue&, const Consult<HashTable<NumberKeys>, Index, false>&, Index);
template void consult(const Queue&, const Consult<HashTable<HashedKeys>, Index, true>&, Index);
template void consult(const Queue&, const Consult<HashTable<HashedKeys>, Index, false>&, Index);
template void consult(const Queue&, const Consult<DirectTable<Index>, Index, true>&, Index);
template void consult(const Queue&, const Consult<DirectTable<Index>, Index, false>&, Index);

}  // namespace trommel::cuda
