#include "sort/sort_rows.hpp"

#include "core/steps.hpp"
#include "cuda/sort.hpp"

namespace trommel::detail {
namespace {

template <class Space>
struct PortableSort : Steps<Space> {
  void sort(const SortJob& job) const { sort_portably(this->call, job); }
};

template <class Space>
struct CudaSort : PortableSort<Space> {
  void sort(const SortJob& job) const { cuda::sort(queue_of(*this), job); }
};

template <class Space>
struct SimdSort : PortableSort<Space> {
  void sort(const SortJob& job) const { sort_in_caches(this->call, job); }
};

}  // namespace

void sort_rows(Call& call, const SortJob& job) {
  const auto frame = call.frame();
  with_steps<PortableSort, CudaSort, SimdSort>(call, [&](const auto& steps) {
    if (job.extent.most > 0) steps.sort(job);
  });
}

}  // namespace trommel::detail
