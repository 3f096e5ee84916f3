#pragma once

#include <concepts>
#include <trommel/array.hpp>
#include <trommel/context.hpp>

namespace trommel {

/// A graph in compressed sparse rows: vertex v has the neighbours from offsets[v] up to offsets[v + 1].
template <class Offsets, class Neighbours>
struct Csr {
  Offsets offsets;
  Neighbours neighbours;

  template <std::same_as<Input> Erased>
  operator Csr<Erased, Erased>() const {
    return {offsets, neighbours};
  }
};
template <class Offsets, class Neighbours>
Csr(Offsets, Neighbours) -> Csr<Offsets, Neighbours>;

struct CsrOptions {
  /// A promise that every edge is stored in both directions. The rows of the largest component are then not read.
  bool symmetric = false;
  /// How many neighbours of each vertex are joined first, to find that component. 0 turns sampling off.
  int sampled_neighbours = 2;
};

template <class Labels>
struct Components {
  Labels labels;  ///< for each vertex, the smallest vertex of its component
  Index count;
};

struct LargestComponent {
  Index label = -1;  ///< the smallest, if several are as large
  Index size = 0;
};

/// Labels each of the vertices 0 to `vertices` - 1 with the smallest vertex of its component, and returns the number of
/// components. The direction of an edge does not matter. Ids are integers of 32 or 64 bits, all of one width.
/// Waits for the count, and for the verdict on ids out of range. Scratch: a bit for each vertex.
Index connected_components(const ContextRef& context, Index vertices, Input from, Input to, Output labels);

/// The same for compressed sparse rows, with offsets of 32 or 64 bits.
Index connected_components(const ContextRef& context, const Csr<Input, Input>& graph, Output labels,
                           CsrOptions options = {});

/// The component with the most vertices. Waits for it. Scratch: as large as `labels`.
LargestComponent largest_component(const ContextRef& context, Input labels);

namespace detail {

/// Labels of the ids' own type, in their memory space. Naming the instance keeps Kokkos from fencing all others.
template <class Ids>
auto make_labels(const Context& context, Index vertices) {
  static_assert(is_integer(type_of<typename Ids::value_type>()) && sizeof(typename Ids::value_type) >= 4,
                "trommel::connected_components: vertex ids must be integers of 32 or 64 bits");
  using Labels = Kokkos::View<typename Ids::non_const_value_type*, typename Ids::memory_space>;
  const auto* own = std::get_if<typename Labels::execution_space>(&context.space());
  const auto exec = own != nullptr ? *own : typename Labels::execution_space();
  return Labels(Kokkos::view_alloc(exec, Kokkos::WithoutInitializing, "trommel::labels"), vertices > 0 ? vertices : 0);
}

}  // namespace detail

/// The forms that allocate the labels, as a View like the ids.
template <class... Properties>
auto connected_components(const ContextRef& context, Index vertices, const Kokkos::View<Properties...>& from,
                          Input to) {
  auto labels = detail::make_labels<Kokkos::View<Properties...>>(*context, vertices);
  return Components<decltype(labels)>{labels, connected_components(context, vertices, from, to, labels)};
}

template <class Offsets, class... Properties>
auto connected_components(const ContextRef& context, const Csr<Offsets, Kokkos::View<Properties...>>& graph,
                          CsrOptions options = {}) {
  const Csr<Input, Input> erased = graph;
  auto labels = detail::make_labels<Kokkos::View<Properties...>>(*context, erased.offsets.size - 1);
  return Components<decltype(labels)>{labels, connected_components(context, erased, labels, options)};
}

}  // namespace trommel
