// Generated graphs, with their answers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace trommel::perf {

/// Each edge is listed once.
struct EdgeList {
  std::int64_t vertices;
  std::vector<int> from;
  std::vector<int> to;
};

/// "road": a square grid with 65% of its bonds. "clusters": a cubic one with 20%. "uniform": 8 random pairs for each
/// vertex. "rmat": 16, skewed, with permuted ids. "path" and "star". About 2^scale vertices, the same every time.
EdgeList make_graph(const std::string& shape, int scale);

/// For each vertex the smallest of its component, by a serial union-find.
std::vector<int> serial_labels(const EdgeList& graph);

/// Both directions of every edge, in sorted rows without loops or duplicates.
struct SymmetricRows {
  std::vector<std::int64_t> offsets;
  std::vector<int> neighbours;

  explicit SymmetricRows(const EdgeList& graph);
};

}  // namespace trommel::perf
