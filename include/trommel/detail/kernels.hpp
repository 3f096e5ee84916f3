// The steps that a caller's functor is compiled into, on each path. The library checks the arguments, chooses the path
// and orders the steps, and calls back to these through a Launch.
#pragma once

#include <trommel/detail/cuda/kernels.hpp>
#include <trommel/detail/launch.hpp>
#include <trommel/detail/ordered_scan.hpp>
#include <trommel/detail/relay.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <trommel/detail/cuda/scan.cuh>
#include <trommel/detail/cuda/select.cuh>
#endif

namespace trommel::detail {

template <class Keep>
struct MarkWord {
  Keep keep;
  Extent extent;
  std::uint64_t* bits;

  KOKKOS_FUNCTION void operator()(Index word) const {
    const Index rows = extent.size() - 64 * word;
    std::uint64_t kept = 0;
    if (rows >= 64) {
      // A loop into bytes is one that compilers vectorise. A product then packs eight of them into bits.
      std::uint8_t flags[64];
      for (int i = 0; i < 64; ++i) flags[i] = keep(64 * word + i) ? 1 : 0;
      for (int i = 0; i < 64; i += 8) {
        std::uint64_t eight = 0;
        memcpy(&eight, flags + i, sizeof eight);
        kept |= eight * 0x0102040810204080 >> 56 << i;
      }
    } else {
      for (int i = 0; i < rows; ++i) kept |= std::uint64_t{keep(64 * word + i) ? 1U : 0U} << i;
    }
    bits[word] = kept;
  }
};

template <class Space>
struct PortableKernels {
  const Launch& launch;
  const Space& exec;

  template <OrderedScan Scan>
  void scan(const Scan& scan, Extent extent, typename Scan::Value* total) const {
    ordered_scan(exec, launch.label, scan, extent, total, launch.take_scratch);
  }

  /// Writes all words of a RowSet's bits.
  template <class Keep>
  void mark(const Keep& keep, Extent extent, std::uint64_t* bits) const {
    for_each(exec, launch.label, RowSet::words_for(extent.most), MarkWord<Keep>{keep, extent, bits});
  }

  /// Tells whether it did. One pass needs workers that wait for each other, which Kokkos does not promise.
  template <class Copy>
  [[nodiscard]] bool copy_if(const Copy& /*copy*/, Extent /*extent*/) const {
    return false;
  }
};

template <class Space>
struct HostKernels : PortableKernels<Space> {
  template <OrderedScan Scan>
  void scan(const Scan& scan, Extent extent, typename Scan::Value* total) const {
    this->exec.fence(this->launch.label);
    relay_scan(this->exec, this->launch.label, scan, extent, total);
  }

  template <class T, class Keep>
  [[nodiscard]] bool copy_if(const CopyIf<T, Keep>& copy, Extent extent) const {
    this->exec.fence(this->launch.label);
    relay_copy_if(this->exec, this->launch.label, copy, extent, this->launch.take_scratch);
    return true;
  }
};

template <class Space>
struct CudaKernels : PortableKernels<Space> {
  template <OrderedScan Scan>
  void scan(const Scan& scan, Extent extent, typename Scan::Value* total) const {
    if constexpr (sizeof(typename Scan::Value) <= largest_tiled_value) {
      cuda::scan(queue(), scan, extent, total);
    } else {
      PortableKernels<Space>::scan(scan, extent, total);
    }
  }

  template <class Keep>
  void mark(const Keep& keep, Extent extent, std::uint64_t* bits) const {
    cuda::mark(queue(), keep, extent, bits);
  }

  template <class T, class Keep>
  [[nodiscard]] bool copy_if(const CopyIf<T, Keep>& copy, Extent extent) const {
    if constexpr (sizeof(T) <= largest_tiled_value) cuda::copy_if(queue(), copy, extent);
    return sizeof(T) <= largest_tiled_value;
  }

 private:
  [[nodiscard]] cuda::Queue queue() const {
    return {this->exec.cuda_device(), this->exec.cuda_stream(), this->launch.take_scratch};
  }
};

/// Calls `body` with the kernels for the launch. It is compiled only for `Where`, if that is an execution space.
template <class Where = Context, class Body>
void with_kernels(const Launch& launch, Body body) {
  const auto on_space = [&]<class Space>(const Space& exec) {
    const PortableKernels<Space> portable{launch, exec};
    if constexpr (CudaSpace<Space> || is_host<Space>) {
      using Tuned = std::conditional_t<CudaSpace<Space>, CudaKernels<Space>, HostKernels<Space>>;
      if (launch.is_tuned) return body(Tuned{portable});
    }
    body(portable);
  };
  if constexpr (ExecutionSpace<std::remove_cvref_t<Where>>) {
    on_space(std::get<std::remove_cvref_t<Where>>(launch.space));
  } else {
    std::visit(on_space, launch.space);
  }
}

template <class Where = Context, OrderedScan Scan>
void scan_in_order(const Launch& launch, const Scan& scan, Extent extent, typename Scan::Value* total = nullptr) {
  with_kernels<Where>(launch, [&](const auto& kernels) { kernels.scan(scan, extent, total); });
}

}  // namespace trommel::detail
