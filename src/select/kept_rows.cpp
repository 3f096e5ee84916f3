#include "select/kept_rows.hpp"

#include "cuda/select.hpp"
#include "scan/scan.hpp"

namespace trommel::detail {
namespace {

struct ListKept : Sum<Index> {
  Mask mask;
  Index* kept;

  [[nodiscard]] KOKKOS_FUNCTION Index load(Index row) const { return mask(row) ? 1 : 0; }
  KOKKOS_FUNCTION void store(Index row, Index kept_before, Index is_kept) const {
    if (is_kept != 0) kept[kept_before] = row;
  }
};

template <class Space>
struct PortableSelect : Steps<Space> {
  void list_kept(Mask mask, Index size, Index* kept, Index* count) const {
    ordered_scan(*this, "trommel::list_kept", size, ListKept{{}, mask, kept}, count);
  }
};

template <class Space>
struct CudaSelect : PortableSelect<Space> {
  void list_kept(Mask mask, Index size, Index* kept, Index* count) const {
    cuda::list_kept(queue_of(*this), mask, size, kept, count);
  }
};

}  // namespace

Input list_kept_rows(Call& call, Mask mask, Index size) {
  auto* kept = call.take<Index>(size);
  const auto frame = call.frame();
  auto* count = call.take<Index>(1);
  with_steps<PortableSelect, CudaSelect>(call, [&](const auto& steps) { steps.list_kept(mask, size, kept, count); });
  return {kept, call.fetch(count), sizeof(Index), Type::int64, call.memory()};
}

}  // namespace trommel::detail
