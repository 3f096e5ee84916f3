// Most graphs have one giant component, and a few of their edges are enough to connect nearly all of it. So: join a
// sample of the edges, mark the largest tree in a bitmap, and pass over every other edge that lies within it. The
// bitmap stays in cache where the parents do not. The caller's labels serve as the parents throughout.
#include <trommel/graph.hpp>

#include "graph/steps.hpp"

namespace trommel {

using namespace detail;

namespace {

// In a random graph, this many edges for each vertex put 98% of the vertices in the giant.
constexpr Index sampled_edges_per_vertex = 2;

/// What the kernels report, gathered so that one copy fetches it.
struct Outcome {
  FirstFault bad_edge;
  FirstFault bad_row;
  Index roots;
};

template <class GraphSteps, class Vertex>
const std::uint32_t* mark_giant(const GraphSteps& steps, const Forest<Vertex>& forest) {
  auto* giant = steps.call.template take<std::uint32_t>(ceil_div(forest.vertices, 32));
  steps.flatten(forest, nullptr);
  steps.mark_members(forest, steps.guess_largest(forest), giant);
  return giant;
}

template <class GraphSteps, class Vertex>
void join_edge_list(const GraphSteps& steps, Forest<Vertex> forest, const Input& from, const Input& to) {
  const Index sample = sampled_edges_per_vertex * forest.vertices;
  const bool pays_to_sample = sample > 0 && from.size > sample + forest.vertices;
  if (pays_to_sample) {
    steps.join_edges(forest, from.as<Vertex>(), to.as<Vertex>(), 0, sample);
    forest.giant = mark_giant(steps, forest);
  }
  steps.join_edges(forest, from.as<Vertex>(), to.as<Vertex>(), pays_to_sample ? sample : 0, from.size);
}

template <class GraphSteps, class Vertex>
void join_rows(const GraphSteps& steps, const Forest<Vertex>& forest, const Csr<Input, Input>& graph,
               CsrOptions options, FirstFault* bad_row) {
  Rows<Vertex> rows{.forest = forest,
                    .offsets = as_integers(graph.offsets),
                    .neighbours = graph.neighbours.as<Vertex>(),
                    .edges = graph.neighbours.size,
                    .sampled = options.sampled_neighbours,
                    .symmetric = options.symmetric,
                    .bad_row = bad_row};
  if (rows.sampled > 0 && forest.vertices > 0) {
    steps.sample_rows(rows);
    rows.forest.giant = mark_giant(steps, forest);
  }
  steps.finish_rows(rows);
}

/// Makes every vertex a tree, lets `join(steps, forest, bad_row)` unite them, and flattens the trees into labels.
template <class Join>
Outcome label_vertices(Call& call, const Output& labels, Join join) {
  auto* outcome = call.take_filled<Outcome>(1, 0xff);
  with_steps<PortableGraph, CudaGraph>(call, [&](const auto& steps) {
    with_word_type(labels.width, [&]<class Vertex>(std::type_identity<Vertex>) {
      const Forest<Vertex> forest{labels.as<Vertex>(), labels.size, nullptr, &outcome->bad_edge};
      steps.make_roots(forest);
      join(steps, forest, &outcome->bad_row);
      steps.flatten(forest, &outcome->roots);
    });
  });
  return call.fetch(outcome);
}

void require_countable(const Call& call, std::string_view argument, const Input& ids, Index vertices) {
  call.require_indices(argument, ids);
  const auto most = static_cast<Index>(low_bits(ids.type == Type::uint32 ? 32 : 8 * ids.width - 1));
  if (vertices > most) call.fail(argument, " holds ", name_of(ids.type), ", too narrow for ", vertices, " vertices");
}

void require_ids(const Call& call, std::string_view argument, const Input& ids, const Output& labels, Index vertices) {
  require_countable(call, argument, ids, vertices);
  require_countable(call, "labels", labels, vertices);
  if (ids.width != labels.width) {
    call.fail(argument, " holds ", name_of(ids.type), " and labels ", name_of(labels.type), "; they need one width");
  }
  if (labels.size != vertices) call.fail("labels has ", counted(labels.size, "element"), ", but needs ", vertices);
  call.require_apart("labels", labels, argument, ids);
}

[[noreturn]] void fail_on_id(const Call& call, std::string_view argument, const Input& ids, Index i, Index vertices) {
  call.fail(argument, '[', i, "] is ", call.fetch_integer(ids, i), ", but the graph has ", vertices, " vertices");
}

template <class Vertex>
struct FindLargest {
  using value_type = LargestComponent;
  const Vertex* sizes;

  KOKKOS_FUNCTION void init(LargestComponent& largest) const { largest = {-1, 0}; }
  KOKKOS_FUNCTION void join(LargestComponent& largest, const LargestComponent& other) const {
    if (other.size > largest.size || (other.size == largest.size && other.label < largest.label)) largest = other;
  }
  KOKKOS_FUNCTION void operator()(Index label, LargestComponent& largest) const {
    join(largest, {label, static_cast<Index>(sizes[label])});
  }
};

}  // namespace

Index connected_components(const ContextRef& context, Index vertices, Input from, Input to, Output labels) {
  Call call(context, "trommel::connected_components");
  if (vertices < 0) call.fail("vertices is ", vertices);
  require_ids(call, "from", from, labels, vertices);
  require_ids(call, "to", to, labels, vertices);
  if (from.size != to.size) call.fail("from has ", counted(from.size, "element"), ", but to has ", to.size);

  const Outcome outcome = label_vertices(
      call, labels,
      [&](const auto& steps, const auto& forest, FirstFault* /*bad_row*/) { join_edge_list(steps, forest, from, to); });
  if (outcome.bad_edge.found()) {
    const Index edge = outcome.bad_edge.index();
    const bool from_is_good = call.fetch_word(from, edge) < static_cast<std::uint64_t>(vertices);
    fail_on_id(call, from_is_good ? "to" : "from", from_is_good ? to : from, edge, vertices);
  }
  return outcome.roots;
}

Index connected_components(const ContextRef& context, const Csr<Input, Input>& graph, Output labels,
                           CsrOptions options) {
  Call call(context, "trommel::connected_components");
  const Index vertices = std::max<Index>(graph.offsets.size - 1, 0);
  call.require_indices("offsets", graph.offsets);
  call.require_apart("labels", labels, "offsets", graph.offsets);
  require_ids(call, "neighbours", graph.neighbours, labels, vertices);
  if (options.sampled_neighbours < 0) call.fail("sampled_neighbours is ", options.sampled_neighbours);

  const Outcome outcome = label_vertices(call, labels, [&](const auto& steps, const auto& forest, FirstFault* bad_row) {
    join_rows(steps, forest, graph, options, bad_row);
  });
  if (outcome.bad_row.found()) {
    const Index row = outcome.bad_row.index();
    call.fail("offsets[", row, "] is ", call.fetch_integer(graph.offsets, row), " and the next ",
              call.fetch_integer(graph.offsets, row + 1), ", but offsets must not fall, and must lie from 0 to ",
              graph.neighbours.size);
  }
  if (outcome.bad_edge.found()) fail_on_id(call, "neighbours", graph.neighbours, outcome.bad_edge.index(), vertices);
  return outcome.roots;
}

LargestComponent largest_component(const ContextRef& context, Input labels) {
  Call call(context, "trommel::largest_component");
  require_countable(call, "labels", labels, labels.size);
  auto* bad_label = call.take_filled<FirstFault>(1, 0xff);
  LargestComponent largest;
  with_steps<PortableGraph, CudaGraph>(call, [&](const auto& steps) {
    with_word_type(labels.width, [&]<class Vertex>(std::type_identity<Vertex>) {
      auto* sizes = call.take_filled<Vertex>(round_up(labels.size, 2), 0);
      steps.count_labels(LabelCounter<Vertex>{sizes, labels.size, bad_label}, labels.as<Vertex>());
      Kokkos::parallel_reduce("trommel::find_largest", range(steps.exec, labels.size), FindLargest<Vertex>{sizes},
                              largest);
    });
  });
  const FirstFault bad = call.fetch(bad_label);
  if (bad.found()) fail_on_id(call, "labels", labels, bad.index(), labels.size);
  return largest;
}

}  // namespace trommel
