#pragma once

#include <functional>
#include <trommel/context.hpp>

namespace trommel::detail {

template <class Space>
concept CudaSpace = requires(const Space exec) { exec.cuda_stream(); };

/// What the library tells a step that was compiled elsewhere.
struct Launch {
  const AnySpace& space;
  bool is_tuned;
  const char* label;
  std::function<void*(Index bytes)> take_scratch;
};

}  // namespace trommel::detail
