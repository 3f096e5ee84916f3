#include "rows/move.hpp"

#include "core/atomics.hpp"
#include "core/share_out.hpp"
#include "core/steps.hpp"
#include "cuda/rows.hpp"
#include "simd/rows.hpp"

namespace trommel::detail {
namespace {

/// Spares a GPU the threads for rows that turn out not to move.
template <class Mover>
struct InStrides {
  Mover mover;
  Index threads;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    for (Index item = thread, end = mover.items_for(mover.move.extent.size()); item < end; item += threads) mover(item);
  }
};

struct NumberRow {
  void* numbers;
  bool is_wide;

  KOKKOS_FUNCTION void operator()(Index row) const { store_integer(numbers, is_wide, row, row); }
};

template <class Space>
struct PortableRows : Steps<Space> {
  void move_column(const RowMove& move, const ColumnPair& column) const {
    with_mover<KokkosAtomics>(move, column, [&]<class Mover>(const Mover& mover) {
      const Index most = mover.items_for(is_host<Space> ? move.extent.size() : move.extent.most);
      const Index threads = is_host<Space> ? most : min_of<Index>(most, Index{8} * this->exec.concurrency());
      for_each(this->exec, "trommel::move_rows", threads, InStrides<Mover>{mover, threads});
    });
  }
};

template <class Space>
struct CudaRows : PortableRows<Space> {
  void move_column(const RowMove& move, const ColumnPair& column) const {
    cuda::move_rows(queue_of(*this), move, column);
  }
};

template <class Space>
struct SimdRows : PortableRows<Space> {
  void move_column(const RowMove& move, const ColumnPair& column) const {
    const Index size = move.extent.size();
    const Index rows = simd::rows_per_item(column.width);
    share_out(this->exec, "trommel::move_rows", ceil_div(size, rows),
              [&](Index item) { simd::move_rows(move, column, item * rows, min_of(size, (item + 1) * rows)); });
  }
};

}  // namespace

void number_rows(const Call& call, void* numbers, Index width, Index rows) {
  for_each(call, "trommel::number_rows", rows, NumberRow{numbers, width == 8});
}

void move_rows(Call& call, const RowMove& move, std::span<const ColumnPair> columns) {
  with_steps<PortableRows, CudaRows, SimdRows>(call, [&](const auto& steps) {
    for (const ColumnPair& column : columns) steps.move_column(move, column);
  });
}

}  // namespace trommel::detail
