#pragma once

#include <functional>
#include <trommel/detail/base.hpp>

struct CUstream_st;

namespace trommel::cuda {

/// Where a step runs. Steps only enqueue work; none waits.
struct Queue {
  int device;
  CUstream_st* stream;
  std::function<void*(Index bytes)> take_scratch;
};

}  // namespace trommel::cuda
