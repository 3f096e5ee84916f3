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
  void sort(const SortJob& job) const {
    const cuda::Queue queue = queue_of(*this);
    const cuda::Choice choice = cuda::choose_sort(job, this->call.may_wait());
    if (choice == cuda::Choice::cub || (choice == cuda::Choice::by_keys && keys_suit_cub(queue, job))) {
      return cuda::sort_with_cub(queue, job);
    }
    cuda::sort_in_rounds(queue, job);
  }

  [[nodiscard]] bool keys_suit_cub(const cuda::Queue& queue, const SortJob& job) const {
    Index* reply = this->call.reply();
    cuda::judge_keys(queue, job, reply);
    this->call.wait();
    return *reply != 0;
  }
};

template <class Space>
struct SimdSort : PortableSort<Space> {
  void sort(const SortJob& job) const { sort_in_caches(this->call, job); }
};

/// What steps take depends on the keys and on their actual number. This is enough for any, so that a warm context stays
/// warm.
void grow_scratch(Call& call, const SortJob& job) {
  constexpr Index counts_per_row = 2;
  const auto frame = call.frame();
  call.take<char>(job.extent.most * (job.order.width + job.value_width + counts_per_row));
}

}  // namespace

void sort_rows(Call& call, const SortJob& job) {
  grow_scratch(call, job);
  const auto frame = call.frame();
  with_steps<PortableSort, CudaSort, SimdSort>(call, [&](const auto& steps) {
    if (job.extent.most > 0) steps.sort(job);
  });
}

}  // namespace trommel::detail
