#include <algorithm>
#include <map>

#include "support/serial_components.hpp"
#include "support/support.hpp"

namespace trommel::test {
namespace {

Graph random_graph(Index vertices, Index edges, std::mt19937_64& random) {
  Graph graph{vertices, {}};
  for (Index e = 0; e < edges; ++e) graph.edges.emplace_back(random() % vertices, random() % vertices);
  return graph;
}

Graph shuffled(Graph graph, std::mt19937_64& random) {
  std::vector<Index> names(graph.vertices);
  std::iota(names.begin(), names.end(), 0);
  std::shuffle(names.begin(), names.end(), random);
  for (auto& [u, v] : graph.edges) std::tie(u, v) = std::pair(names[u], names[v]);
  return graph;
}

std::map<std::string, Graph> hard_graphs() {
  constexpr Index side = 150;
  constexpr Index n = side * side;
  std::mt19937_64 random(1);
  Graph path{n, {}};
  Graph out_star{n, {}};
  Graph in_star{n, {}};
  Graph grid{n, {}};
  for (Index v = 1; v < n; ++v) {
    path.edges.emplace_back(v - 1, v);
    out_star.edges.emplace_back(n / 2, v);
    in_star.edges.emplace_back(v - 1, n - 1);
    if (v % side != 0 && random() % 100 < 52) grid.edges.emplace_back(v, v - 1);
    if (v >= side && random() % 100 < 52) grid.edges.emplace_back(v - side, v);
  }
  // Vertices that only the last edge of a row of the giant reaches, which a skip would lose.
  Graph fringe = random_graph(n / 2, 4 * n, random);
  fringe.vertices = n;
  for (Index v = n / 2; v < n; v += 2) fringe.edges.emplace_back(v - n / 2, v);

  // Rows that start, end and lie on and around the cuts between segments, with edges that nothing else implies.
  Graph hubs{n, {}};
  Index leaf = 100;
  Index hub = 0;
  for (const Index degree : {512, 0, 511, 1, 1, 513, 0, 0, 1022, 1024, 510, 3, 2048}) {
    for (Index k = 0; k < degree; ++k) hubs.edges.emplace_back(hub, leaf++);
    ++hub;
  }
  return {{"no vertices", {0, {}}},
          {"no edges", {70, {}}},
          {"loops and duplicates", {4, {{1, 1}, {3, 2}, {3, 2}, {2, 3}}}},
          {"path", path},
          {"shuffled path", shuffled(path, random)},
          {"star, outward", out_star},
          {"star, inward", in_star},
          {"grid", grid},
          {"shuffled grid", shuffled(grid, random)},
          {"fringe", fringe},
          {"hubs", hubs},
          {"critical", random_graph(n, n / 2, random)},
          {"dense", random_graph(n / 10, 2 * n, random)}};
}

template <class Vertex>
void check_labels(Context& context, const Column& labels, Index count, const std::vector<Index>& expected) {
  REQUIRE(values_of<Vertex>(context, labels) == std::vector<Vertex>(expected.begin(), expected.end()));
  std::vector<Index> sizes(expected.size());
  for (const Index label : expected) ++sizes[label];
  CHECK(count == std::ssize(sizes) - std::count(sizes.begin(), sizes.end(), 0));
  const auto most = std::ranges::max_element(sizes);
  const LargestComponent largest = largest_component(context, labels);
  CHECK(largest.size == (sizes.empty() ? 0 : *most));
  CHECK(largest.label == (sizes.empty() ? -1 : most - sizes.begin()));
}

template <class Vertex>
void check_edge_list(Context& context, const Graph& graph) {
  std::vector<Vertex> from;
  std::vector<Vertex> to;
  for (const auto& [u, v] : graph.edges) {
    from.push_back(static_cast<Vertex>(u));
    to.push_back(static_cast<Vertex>(v));
  }
  const Column labels = make_column(context, "", type_of<Vertex>(), graph.vertices);
  const Index count =
      connected_components(context, graph.vertices, column_of(context, from), column_of(context, to), labels);
  check_labels<Vertex>(context, labels, count, search_components(graph));
}

template <class Offset, class Vertex>
void check_rows(Context& context, const Graph& graph, CsrOptions options) {
  CAPTURE(options.symmetric, options.sampled_neighbours);
  std::vector<std::vector<Vertex>> rows(graph.vertices);
  for (const auto& [u, v] : graph.edges) {
    rows[u].push_back(static_cast<Vertex>(v));
    if (options.symmetric) rows[v].push_back(static_cast<Vertex>(u));
  }
  std::vector<Offset> offsets{0};
  std::vector<Vertex> neighbours;
  for (const auto& row : rows) {
    neighbours.insert(neighbours.end(), row.begin(), row.end());
    offsets.push_back(static_cast<Offset>(neighbours.size()));
  }
  const Column labels = make_column(context, "", type_of<Vertex>(), graph.vertices);
  const Index count =
      connected_components(context, Csr{column_of(context, offsets), column_of(context, neighbours)}, labels, options);
  check_labels<Vertex>(context, labels, count, search_components(graph));
}

template <class T>
Kokkos::View<T*> device_view(const std::vector<T>& values) {
  const Kokkos::View<T*> copy("values", values.size());
  Kokkos::deep_copy(copy, Kokkos::View<const T*, Kokkos::HostSpace>(values.data(), values.size()));
  return copy;
}

}  // namespace

TEST_CASE("Components match a serial search on hard graphs", "[graph]") {
  const auto graphs = hard_graphs();
  on_every_backend([&](Context& context) {
    for (const auto& [name, graph] : graphs) {
      INFO(name);
      check_edge_list<int>(context, graph);
      check_edge_list<std::uint64_t>(context, graph);
      for (const bool symmetric : {false, true}) {
        check_rows<std::size_t, int>(context, graph, {.symmetric = symmetric});
        check_rows<int, Index>(context, graph, {.symmetric = symmetric, .sampled_neighbours = 1});
        check_rows<int, unsigned>(context, graph, {.symmetric = symmetric, .sampled_neighbours = 0});
        check_rows<Index, Index>(context, graph, {.symmetric = symmetric, .sampled_neighbours = 600});
      }
    }
  });
}

TEST_CASE("Components match a serial search around every tile boundary", "[graph]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (const Index size : boundary_sizes()) {
      CAPTURE(size);
      const Graph sparse = random_graph(size, size, random);
      check_edge_list<int>(context, sparse);
      check_edge_list<int>(context, random_graph(size, 3 * size + size / 2, random));
      check_rows<int, int>(context, sparse, {.symmetric = size % 2 == 0});
    }
  });
}

TEST_CASE("Components of Views come back as a View", "[graph]") {
  const Kokkos::DefaultExecutionSpace exec;
  const auto check = [](const auto& found) {
    const auto labels = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), found.labels);
    CHECK(std::vector(labels.data(), labels.data() + labels.size()) == std::vector{0, 1, 0, 1});
    CHECK(found.count == 2);
  };
  const Kokkos::View<const int*> from = device_view<int>({2, 1});
  check(connected_components(exec, 4, from, device_view<int>({0, 3})));
  const Csr graph{device_view<std::size_t>({0, 1, 2, 3, 4}), device_view<int>({2, 3, 0, 1})};
  check(connected_components(exec, graph));
  check(connected_components(exec, graph, {.symmetric = true}));
}

TEST_CASE("Components name the first id or offset out of range", "[graph]") {
  on_every_backend([](Context& context) {
    const auto ints = [&](const std::vector<int>& values) { return column_of(context, values); };
    const Column labels = make_column(context, "", Type::int32, 3);
    const auto of_edges = [&](const std::vector<int>& from, const std::vector<int>& to) {
      return [&, from, to] { connected_components(context, 3, ints(from), ints(to), labels); };
    };
    const auto of_rows = [&](const std::vector<int>& offsets, const std::vector<int>& neighbours) {
      return [&, offsets, neighbours] { connected_components(context, Csr{ints(offsets), ints(neighbours)}, labels); };
    };
    check_error(of_edges({0, 1, 9}, {1, 3, 0}), {"trommel::connected_components", "to[1] is 3", "3 vertices"});
    check_error(of_edges({0, -1}, {1, 0}), {"from[1] is -1"});
    check_error(of_edges({0, 1}, {1}), {"from has 2 elements", "to has 1"});
    check_error(of_rows({0, 4, 4, 5}, {1, 1, 1, 7, -1}), {"neighbours[3] is 7"});
    check_error(of_rows({0, 2, 1, 2}, {1, 2}), {"offsets[1] is 2 and the next 1"});
    check_error(of_rows({0, 1, 2, 3}, {1, 2}), {"offsets[2]", "from 0 to 2"});
    check_error(of_rows({0, 1}, {0}), {"labels has 3 elements", "needs 1"});
    check_error([&] { connected_components(context, 3, labels, labels, labels); }, {"labels overlaps from"});
    check_error([&] { connected_components(context, Index{1} << 31, ints({}), ints({}), labels); }, {"too narrow"});
    check_error([&] { largest_component(context, ints({0, 2})); }, {"labels[1] is 2"});
  });
}

}  // namespace trommel::test
