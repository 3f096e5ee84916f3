#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <algorithm>
#include <cub/device/device_memcpy.cuh>
#include <cub/device/device_scan.cuh>
#include <vector>

#include "storage.cuh"
#include "text.cuh"

namespace trommel::perf::cccl {
namespace {

/// Reads each row's offsets once, since that is a random access.
struct Locate {
  const int* indices;
  TextOf text_of;
  const unsigned char** sources;
  std::uint32_t* sizes;

  __device__ void operator()(int i) const {
    const Text text = text_of(indices[i]);
    sources[i] = text.bytes;
    sizes[i] = text.size;
  }
};

struct AddressOf {
  char* chars;

  __host__ __device__ char* operator()(std::int64_t offset) const { return chars + offset; }
};

struct RowIsLess {
  TextOf text_of;

  __device__ bool operator()(int a, int b) const { return text_of(a) < text_of(b); }
};

/// Keeps what Thrust frees, so that only the first run allocates.
class CachingAllocator {
 public:
  using value_type = char;

  char* allocate(std::ptrdiff_t bytes) {
    const auto found = std::ranges::find_if(blocks_, [=](const Block& b) { return b.is_free && b.bytes >= bytes; });
    Block& block = found != blocks_.end() ? *found : blocks_.emplace_back(Block{allocate_array<char>(bytes), bytes});
    block.is_free = false;
    return block.memory.get();
  }

  void deallocate(const char* memory, std::size_t /*bytes*/) {
    for (Block& block : blocks_) block.is_free |= block.memory.get() == memory;
  }

 private:
  struct Block {
    std::shared_ptr<char> memory;
    std::ptrdiff_t bytes;
    bool is_free = true;
  };
  std::vector<Block> blocks_;
};

}  // namespace

Run gather_strings(cudaStream_t stream, const int* indices, Strings from, Strings to) {
  const auto rows = static_cast<int>(to.size);
  const auto sources = allocate_array<const unsigned char*>(rows);
  const auto sizes = allocate_array<std::uint32_t>(rows + 1);  // one more, for the scan to reach the end
  cudaMemsetAsync(sizes.get() + rows, 0, sizeof(std::uint32_t), stream);
  const Run scan = with_storage([=](void* storage, std::size_t& bytes) {
    cub::DeviceScan::ExclusiveScan(storage, bytes, sizes.get(), to.offsets, cuda::std::plus<std::int64_t>(),
                                   std::int64_t{0}, rows + 1, stream);
  });
  const Run copy = with_storage([=](void* storage, std::size_t& bytes) {
    cub::DeviceMemcpy::Batched(storage, bytes, sources.get(),
                               thrust::make_transform_iterator(to.offsets, AddressOf{to.chars}), sizes.get(), rows,
                               stream);
  });
  return [=] {
    thrust::for_each_n(thrust::cuda::par_nosync.on(stream), thrust::counting_iterator<int>(0), rows,
                       Locate{indices, {from}, sources.get(), sizes.get()});
    scan();
    copy();
    fetch(stream, to.offsets + rows);
  };
}

Run sort_strings(cudaStream_t stream, Strings strings, int* order) {
  return [=, allocator = std::make_shared<CachingAllocator>()] {
    thrust::sequence(thrust::cuda::par_nosync.on(stream), order, order + strings.size);
    thrust::stable_sort(thrust::cuda::par_nosync(*allocator).on(stream), order, order + strings.size,
                        RowIsLess{{strings}});
  };
}

}  // namespace trommel::perf::cccl
