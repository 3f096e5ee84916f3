#include "support/graphs.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace trommel::perf {
namespace {

void add_edge(EdgeList& graph, std::uint64_t u, std::uint64_t v) {
  graph.from.push_back(static_cast<int>(u));
  graph.to.push_back(static_cast<int>(v));
}

EdgeList lattice(int scale, int dimensions, std::uint64_t percent, std::mt19937_64& random) {
  const std::int64_t side = std::llround(std::exp2(static_cast<double>(scale) / dimensions));
  EdgeList graph{std::llround(std::pow(side, dimensions)), {}, {}};
  for (std::int64_t v = 0; v < graph.vertices; ++v) {
    for (std::int64_t stride = 1; stride < graph.vertices; stride *= side) {
      if (v / stride % side + 1 < side && random() % 100 < percent) add_edge(graph, v, v + stride);
    }
  }
  return graph;
}

/// Each bit of the two ends picks a quadrant of the matrix, with chances .57, .19, .19 and .05.
EdgeList rmat(int scale, std::mt19937_64& random) {
  EdgeList graph{std::int64_t{1} << scale, {}, {}};
  std::vector<int> names(graph.vertices);
  std::iota(names.begin(), names.end(), 0);
  std::shuffle(names.begin(), names.end(), random);
  for (std::int64_t e = 0; e < 16 * graph.vertices; ++e) {
    int u = 0;
    int v = 0;
    std::uint64_t draws = 0;
    for (int bit = 0; bit < scale; ++bit, draws >>= 8) {
      if (bit % 8 == 0) draws = random();
      const std::uint64_t draw = draws % 256;
      u = 2 * u + int{draw >= 195};
      v = 2 * v + (int{draw >= 146} ^ int{draw >= 195} ^ int{draw >= 243});
    }
    add_edge(graph, u, v);
  }
  for (auto* ends : {&graph.from, &graph.to}) {
    for (int& end : *ends) end = names[end];
  }
  return graph;
}

}  // namespace

EdgeList make_graph(const std::string& shape, int scale) {
  std::mt19937_64 random(scale);
  if (shape == "road") return lattice(scale, 2, 65, random);
  if (shape == "clusters") return lattice(scale, 3, 20, random);
  if (shape == "path") return lattice(scale, 1, 100, random);
  if (shape == "rmat") return rmat(scale, random);
  const std::int64_t vertices = std::int64_t{1} << scale;
  EdgeList graph{vertices, {}, {}};
  if (shape == "star") {
    for (std::int64_t v = 0; v < vertices; ++v) add_edge(graph, vertices / 2, v);
  } else {
    for (std::int64_t e = 0; e < 8 * vertices; ++e) {
      const std::uint64_t draw = random();
      add_edge(graph, draw & (vertices - 1), draw >> 32 & (vertices - 1));
    }
  }
  return graph;
}

std::vector<int> serial_labels(const EdgeList& graph) {
  std::vector<int> parents(graph.vertices);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](int v) {
    while (parents[v] != v) v = parents[v] = parents[parents[v]];
    return v;
  };
  for (std::size_t e = 0; e < graph.from.size(); ++e) {
    const int u = root(graph.from[e]);
    const int v = root(graph.to[e]);
    if (u != v) parents[std::max(u, v)] = std::min(u, v);
  }
  for (int& parent : parents) parent = parents[parent];
  return parents;
}

SymmetricRows::SymmetricRows(const EdgeList& graph) : offsets(graph.vertices + 1), neighbours(2 * graph.from.size()) {
  for (const auto* ends : {&graph.from, &graph.to}) {
    for (const int end : *ends) ++offsets[end];
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  for (std::size_t e = 0; e < graph.from.size(); ++e) {
    neighbours[--offsets[graph.from[e]]] = graph.to[e];
    neighbours[--offsets[graph.to[e]]] = graph.from[e];
  }
  std::int64_t kept = 0;
  for (int v = 0; v < graph.vertices; ++v) {
    const auto begin = neighbours.begin() + offsets[v];
    const auto end = neighbours.begin() + offsets[v + 1];
    std::sort(begin, end);
    offsets[v] = kept;
    std::for_each(begin, std::unique(begin, end), [&](int neighbour) {
      if (neighbour != v) neighbours[kept++] = neighbour;
    });
  }
  offsets.back() = kept;
  neighbours.resize(kept);
}

}  // namespace trommel::perf
