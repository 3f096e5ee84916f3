#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/functional>
#include <tuple>

#include "storage.cuh"
#include "text.cuh"

namespace trommel::perf::cccl {
namespace {

using Counting = thrust::counting_iterator<int>;

/// Left row i matches the right rows order[lower[i]] up to order[upper[i]], in the pairs from starts[i] on.
struct Matches {
  int left_rows;
  int right_rows;
  int* order;
  int* lower;
  int* upper;
  std::int64_t* starts;
};

template <class Sorted, class Queries>
void search(cudaStream_t stream, Sorted sorted, Queries queries, const Matches& matches) {
  const auto policy = thrust::cuda::par_nosync.on(stream);
  thrust::lower_bound(policy, sorted, sorted + matches.right_rows, queries, queries + matches.left_rows, matches.lower);
  thrust::upper_bound(policy, sorted, sorted + matches.right_rows, queries, queries + matches.left_rows, matches.upper);
}

template <class Key>
Run sort_and_search(cudaStream_t stream, const Key* left, const Key* right, const Matches& matches) {
  const auto sorted = allocate_array<Key>(matches.right_rows);
  const auto rows = allocate_array<int>(matches.right_rows);
  thrust::sequence(thrust::cuda::par.on(stream), rows.get(), rows.get() + matches.right_rows);
  const Run sort = with_storage([=](void* storage, std::size_t& bytes) {
    cub::DeviceRadixSort::SortPairs(storage, bytes, right, sorted.get(), rows.get(), matches.order, matches.right_rows,
                                    0, 8 * sizeof(Key), stream);
  });
  return [=] {
    sort();
    search(stream, sorted.get(), left, matches);
  };
}

Run sort_and_search(cudaStream_t stream, Strings left, Strings right, const Matches& matches) {
  // Located once, which saves two dependent reads in each step of a search.
  const auto sorted = allocate_array<Text>(right.size);
  return [=, sort = sort_strings(stream, right, matches.order)] {
    sort();
    thrust::transform(thrust::cuda::par_nosync.on(stream), matches.order, matches.order + right.size, sorted.get(),
                      TextOf{right});
    search(stream, sorted.get(), thrust::make_transform_iterator(Counting(0), TextOf{left}), matches);
  };
}

struct CountOf {
  Matches matches;

  __host__ __device__ std::int64_t operator()(int row) const {
    return row < matches.left_rows ? matches.upper[row] - matches.lower[row] : 0;
  }
};

struct MarkStart {
  Matches matches;
  Pairs pairs;

  __device__ void operator()(int row) const {
    if (matches.starts[row + 1] > matches.starts[row]) pairs.left[matches.starts[row]] = row;
  }
};

struct FillRight {
  Matches matches;
  Pairs pairs;

  __device__ void operator()(int pair) const {
    const int row = pairs.left[pair];
    pairs.right[pair] = matches.order[matches.lower[row] + pair - matches.starts[row]];
  }
};

/// Marks each left row's first pair and spreads the marks by a running maximum, so every pair costs the same.
Run expand(cudaStream_t stream, const Matches& matches, Pairs pairs) {
  const auto size = static_cast<int>(pairs.size);
  const Run sum_counts = with_storage([=](void* storage, std::size_t& bytes) {
    cub::DeviceScan::ExclusiveSum(storage, bytes, thrust::make_transform_iterator(Counting(0), CountOf{matches}),
                                  matches.starts, matches.left_rows + 1, stream);
  });
  const Run spread = with_storage([=](void* storage, std::size_t& bytes) {
    cub::DeviceScan::InclusiveScan(storage, bytes, pairs.left, pairs.left, cuda::maximum<>(), size, stream);
  });
  return [=] {
    const auto policy = thrust::cuda::par_nosync.on(stream);
    sum_counts();
    if (fetch(stream, matches.starts + matches.left_rows) != size) return;  // which the check will report
    cudaMemsetAsync(pairs.left, 0, size * sizeof(int), stream);
    thrust::for_each_n(policy, Counting(0), matches.left_rows, MarkStart{matches, pairs});
    spread();
    thrust::for_each_n(policy, Counting(0), size, FillRight{matches, pairs});
  };
}

}  // namespace

Run inner_join(cudaStream_t stream, const JoinSide& left, const JoinSide& right, Pairs pairs) {
  const auto order = allocate_array<int>(right.size);
  const auto lower = allocate_array<int>(left.size);
  const auto upper = allocate_array<int>(left.size);
  const auto starts = allocate_array<std::int64_t>(left.size + 1);
  const Matches matches{
      static_cast<int>(left.size), static_cast<int>(right.size), order.get(), lower.get(), upper.get(), starts.get()};
  const Run find = std::visit(
      [&]<class Keys>(Keys keys) { return sort_and_search(stream, keys, std::get<Keys>(right.keys), matches); },
      left.keys);
  return [find, write = expand(stream, matches, pairs), kept_alive = std::tuple(order, lower, upper, starts)] {
    find();
    write();
  };
}

}  // namespace trommel::perf::cccl
