#include "rows/move.hpp"

#include "core/atomics.hpp"
#include "core/share_out.hpp"
#include "core/steps.hpp"
#include "cuda/rows.hpp"
#include "simd/rows.hpp"

namespace trommel::detail {
namespace {

template <class Space>
struct PortableRows : Steps<Space> {
  void move_column(const RowMove& move, const ColumnPair& column) const {
    with_mover<KokkosAtomics>(
        move, column, [&](const auto& mover) { for_each(this->exec, "trommel::move_rows", mover.count(), mover); });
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

template <class Number>
struct NumberRow {
  Number* numbers;
  KOKKOS_FUNCTION void operator()(Index row) const { numbers[row] = static_cast<Number>(row); }
};

}  // namespace

void move_rows(Call& call, const RowMove& move, std::span<const ColumnPair> columns) {
  with_steps<PortableRows, CudaRows, SimdRows>(call, [&](const auto& steps) {
    for (const ColumnPair& column : columns) steps.move_column(move, column);
  });
}

template <class Number>
const Number* row_numbers(Call& call, Index rows) {
  auto* numbers = call.take<Number>(rows);
  for_each(call, "trommel::number_rows", rows, NumberRow<Number>{numbers});
  return numbers;
}

template const std::int32_t* row_numbers(Call&, Index);
template const Index* row_numbers(Call&, Index);

}  // namespace trommel::detail
