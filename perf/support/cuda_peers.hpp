// Handing columns to the peers that only a build with CUDA has.
#pragma once

#include "peers/strings.hpp"
#include "support/columns.hpp"

namespace trommel::perf {

/// Adds `make(stream)` if the context is on CUDA. Take the stream as `auto`, so that other builds need no definitions.
template <class Make>
void add_cuda_peer(const Context& context, Trial& trial, const Make& make) {
  std::visit(
      [&]<class Space>(const Space& exec) {
        if constexpr (CudaSpace<Space>) trial.peers.push_back(make(exec.cuda_stream()));
      },
      context.space());
}

inline cccl::Strings strings_of(const Column& column) {
  return {data_of<char>(column.values), data_of<Index>(column.offsets), column.stride, column.size};
}

}  // namespace trommel::perf
