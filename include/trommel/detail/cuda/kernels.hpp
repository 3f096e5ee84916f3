// Declared apart from their kernels, so that a build without CUDA can name them.
#pragma once

#include <trommel/detail/cuda/queue.hpp>
#include <trommel/detail/operands.hpp>

namespace trommel::cuda {

template <class Scan>
void scan(const Queue& queue, const Scan& scan, Extent extent, typename Scan::Value* total);

template <class Keep>
void mark(const Queue& queue, const Keep& keep, Extent extent, std::uint64_t* bits);

template <class T, class Keep>
void copy_if(const Queue& queue, const detail::CopyIf<T, Keep>& copy, Extent extent);

}  // namespace trommel::cuda
