#include "cuda/graph.hpp"
#include "cuda/runtime.cuh"

namespace trommel::cuda {
namespace {

// Most edges need only two bits of the giant's bitmap, so the kernel is as fast as it streams them.
constexpr int edges_per_thread = 4;
// Many, so that few counts reach the giant's counter.
constexpr int labels_per_thread = 16;

template <class Vertex>
__global__ void join_edge_tile(Forest<Vertex> forest, const Vertex* from, const Vertex* to, Index begin, Index end) {
  struct Edge {
    Vertex u, v;
  };
  // Streaming loads leave L2 to the parents and the bitmap.
  for_each_loaded<edges_per_thread>(
      end - begin, [&](Index i) { return Edge{__ldcs(from + begin + i), __ldcs(to + begin + i)}; },
      [&](Index i, Edge edge) { forest.template join<Atomics>(begin + i, edge.u, edge.v); });
}

__device__ int warp_inclusive_sum(int value) {
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const int below = __shfl_up_sync(all_lanes, value, distance);
    if (lane() >= distance) value += below;
  }
  return value;
}

/// The first lane whose running total exceeds `item`.
__device__ int owner_of(int item, int running_total) {
  int owner = 0;
  for (int step = warp_size / 2; step > 0; step /= 2) {
    if (__shfl_sync(all_lanes, running_total, owner + step - 1) <= item) owner += step;
  }
  return owner;
}

// Each lane finds one segment, and the warp deals out their edges evenly. Whatever the degrees, all lanes are busy and
// read adjacent neighbours.
template <class Vertex>
__global__ void finish_segments(Rows<Vertex> rows) {
  Segment<Vertex> mine{};
  if (thread_index() < rows.segments()) mine = rows.template segment<Atomics>(thread_index());
  const int running_total = warp_inclusive_sum(static_cast<int>(mine.end - mine.begin));
  const int total = __shfl_sync(all_lanes, running_total, warp_size - 1);

  for (int first = 0; first < total; first += warp_size) {
    const int item = first + lane();
    const int owner = owner_of(item, running_total);
    const Vertex row = __shfl_sync(all_lanes, mine.row, owner);
    const Index edge = __shfl_sync(all_lanes, mine.end - running_total, owner) + item;
    if (item < total) rows.template finish<Atomics>(row, edge);
  }
}

template <class Vertex>
__global__ void flatten_tile(Forest<Vertex> forest, Index* roots) {
  const Index v = thread_index();
  const bool is_root = v < forest.vertices && point_at_root<Atomics>(forest.parents, static_cast<Vertex>(v));
  const Index count = __syncthreads_count(is_root ? 1 : 0);
  if (roots != nullptr && threadIdx.x == 0 && count > 0) Atomics::add(roots, count);
}

template <class Vertex>
__global__ void mark_member_tile(Forest<Vertex> forest, const Vertex* root, std::uint32_t* members) {
  const Index v = thread_index();
  const unsigned word = __ballot_sync(all_lanes, v < forest.vertices && forest.parents[v] == *root);
  if (lane() == 0 && v < forest.vertices) members[v / warp_size] = word;
}

template <class Vertex>
__global__ void count_label_tile(LabelCounter<Vertex> counter, const Vertex* labels) {
  for_each_loaded<labels_per_thread>(
      counter.vertices, [&](Index i) { return labels[i]; },
      [&](Index i, Vertex label) { counter.template count<Atomics>(i, label); });
  // Where the whole warp holds one label, one addition serves it.
  if (__all_sync(all_lanes, counter.held == __shfl_sync(all_lanes, counter.held, 0))) {
    const int total = warp_inclusive_sum(static_cast<int>(counter.held_count));
    counter.held_count = lane() == warp_size - 1 ? total : 0;
  }
  counter.template flush<Atomics>();
}

}  // namespace

template <class Vertex>
void Graph<Vertex>::join_edges(const Queue& queue, const Forest<Vertex>& forest, const Vertex* from, const Vertex* to,
                               Index begin, Index end) {
  launch(queue, join_edge_tile<Vertex>, blocks_for<edges_per_thread>(end - begin), forest, from, to, begin, end);
}

template <class Vertex>
void Graph<Vertex>::finish_rows(const Queue& queue, const Rows<Vertex>& rows) {
  launch(queue, finish_segments<Vertex>, blocks_for(rows.segments()), rows);
}

template <class Vertex>
void Graph<Vertex>::flatten(const Queue& queue, const Forest<Vertex>& forest, Index* roots) {
  if (roots != nullptr) check(cudaMemsetAsync(roots, 0, sizeof *roots, queue.stream));
  launch(queue, flatten_tile<Vertex>, blocks_for(forest.vertices), forest, roots);
}

template <class Vertex>
void Graph<Vertex>::mark_members(const Queue& queue, const Forest<Vertex>& forest, const Vertex* root,
                                 std::uint32_t* members) {
  launch(queue, mark_member_tile<Vertex>, blocks_for(forest.vertices), forest, root, members);
}

template <class Vertex>
void Graph<Vertex>::count_labels(const Queue& queue, const LabelCounter<Vertex>& counter, const Vertex* labels) {
  launch(queue, count_label_tile<Vertex>, blocks_for<labels_per_thread>(counter.vertices), counter, labels);
}

template struct Graph<std::uint32_t>;
template struct Graph<std::uint64_t>;

}  // namespace trommel::cuda
