#include <thrust/execution_policy.h>
#include <thrust/gather.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/scatter.h>

#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

#include "cccl.hpp"
#include "storage.cuh"

namespace trommel::perf::cccl {
namespace {

template <class Algorithm>
Run with_count(cudaStream_t stream, Algorithm algorithm) {
  return with_storage([=, count = allocate_array<std::int64_t>(1)](void* storage, std::size_t& bytes) {
    algorithm(storage, bytes, count.get());
    fetch(stream, count.get());
  });
}

struct IsOdd {
  __device__ bool operator()(std::uint32_t value) const { return value % 2 != 0; }
};

auto zipped(const Particles& particles) {
  return std::apply([&](auto... values) { return thrust::make_zip_iterator(values..., particles.ids); },
                    std::to_array(particles.values));
}

/// Aligned as far as its width allows, which is the best that a user could do.
template <int Width>
struct alignas(Width & -Width) Row {
  char bytes[Width];
};

template <std::size_t Choice = 0>
Run move_rows_of(cudaStream_t stream, bool scatters, const int* indices, const char* from, char* to, std::int64_t size,
                 int width) {
  if constexpr (Choice + 1 < widths.size()) {
    if (width != widths[Choice]) return move_rows_of<Choice + 1>(stream, scatters, indices, from, to, size, width);
  }
  const auto* in = reinterpret_cast<const Row<widths[Choice]>*>(from);
  auto* out = reinterpret_cast<Row<widths[Choice]>*>(to);
  if (scatters) return [=] { thrust::scatter(thrust::cuda::par.on(stream), in, in + size, indices, out); };
  return [=] { thrust::gather(thrust::cuda::par.on(stream), indices, indices + size, in, out); };
}

}  // namespace

Run exclusive_sum(cudaStream_t stream, const std::uint32_t* in, std::uint32_t* out, std::int64_t size) {
  return with_storage(
      [=](void* storage, std::size_t& bytes) { cub::DeviceScan::ExclusiveSum(storage, bytes, in, out, size, stream); });
}

Run copy_odd(cudaStream_t stream, const std::uint32_t* from, std::uint32_t* to, std::int64_t size) {
  return with_count(stream, [=](void* storage, std::size_t& bytes, std::int64_t* count) {
    cub::DeviceSelect::If(storage, bytes, from, to, count, size, IsOdd(), stream);
  });
}

Run compact(cudaStream_t stream, const int* mask, Particles from, Particles to, std::int64_t size) {
  return with_count(stream, [=](void* storage, std::size_t& bytes, std::int64_t* count) {
    cub::DeviceSelect::Flagged(storage, bytes, zipped(from), mask, zipped(to), count, size, stream);
  });
}

Run move_rows(cudaStream_t stream, bool scatters, const int* indices, const char* from, char* to, std::int64_t size,
              int width) {
  return move_rows_of(stream, scatters, indices, from, to, size, width);
}

}  // namespace trommel::perf::cccl
