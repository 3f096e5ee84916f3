// The oracle for connected components: a breadth-first search.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace trommel::test {

struct Graph {
  std::int64_t vertices;
  std::vector<std::pair<std::int64_t, std::int64_t>> edges;
};

/// For each vertex, the smallest of its component.
inline std::vector<std::int64_t> search_components(const Graph& graph) {
  std::vector<std::vector<std::int64_t>> neighbours(graph.vertices);
  for (const auto& [u, v] : graph.edges) {
    neighbours[u].push_back(v);
    neighbours[v].push_back(u);
  }
  std::vector<std::int64_t> labels(graph.vertices, -1);
  for (std::int64_t source = 0; source < graph.vertices; ++source) {
    if (labels[source] >= 0) continue;
    labels[source] = source;
    std::vector<std::int64_t> reached{source};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for (const std::int64_t v : neighbours[reached[next]]) {
        if (labels[v] < 0) reached.push_back(v);
        labels[v] = source;
      }
    }
  }
  return labels;
}

}  // namespace trommel::test
