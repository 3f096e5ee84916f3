#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/graph.hpp"

namespace trommel::cuda {

/// The steps of src/graph/steps.hpp that are tuned, for unsigned vertices of 32 and 64 bits.
template <class Vertex>
struct Graph {
  static void join_edges(const Queue& queue, const Forest<Vertex>& forest, const Vertex* from, const Vertex* to,
                         Index begin, Index end);
  static void finish_rows(const Queue& queue, const Rows<Vertex>& rows);
  static void flatten(const Queue& queue, const Forest<Vertex>& forest, Index* roots);
  static void mark_members(const Queue& queue, const Forest<Vertex>& forest, const Vertex* root,
                           std::uint32_t* members);
  static void count_labels(const Queue& queue, const LabelCounter<Vertex>& counter, const Vertex* labels);
};

}  // namespace trommel::cuda
