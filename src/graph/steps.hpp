#pragma once

#include "common/hash.hpp"
#include "core/atomics.hpp"
#include "core/steps.hpp"
#include "cuda/graph.hpp"

namespace trommel::detail {

template <class Vertex>
struct MakeRoots {
  Vertex* parents;
  KOKKOS_FUNCTION void operator()(Index v) const { parents[v] = static_cast<Vertex>(v); }
};

template <class Vertex>
struct JoinEdges {
  Forest<Vertex> forest;
  const Vertex* from;
  const Vertex* to;
  Index begin;

  KOKKOS_FUNCTION void operator()(Index i) const {
    forest.template join<KokkosAtomics>(begin + i, from[begin + i], to[begin + i]);
  }
};

template <class Vertex>
struct SampleRows {
  Rows<Vertex> rows;
  KOKKOS_FUNCTION void operator()(Index row) const { rows.template sample<KokkosAtomics>(row); }
};

template <class Vertex>
struct FinishRows {
  Rows<Vertex> rows;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const auto segment = rows.template segment<KokkosAtomics>(i);
    for (Index edge = segment.begin; edge < segment.end; ++edge) rows.template finish<KokkosAtomics>(segment.row, edge);
  }
};

template <class Vertex>
struct Flatten {
  Vertex* parents;
  KOKKOS_FUNCTION void operator()(Index v) const { point_at_root<KokkosAtomics>(parents, static_cast<Vertex>(v)); }
};

template <class Vertex>
struct CountRoots {
  const Vertex* parents;
  KOKKOS_FUNCTION void operator()(Index v, Index& roots) const {
    roots += parents[v] == static_cast<Vertex>(v) ? 1 : 0;
  }
};

/// Finds the commonest root among a few vertices picked at random.
template <class Vertex>
struct Poll {
  static constexpr Index most_voters = 1024;

  Forest<Vertex> forest;
  Index voters;
  Vertex* votes;
  std::uint64_t* best;  // the least of (votes against << 32 | voter)
  Vertex* winner;
};

template <class Vertex>
struct CastVotes : Poll<Vertex> {
  KOKKOS_FUNCTION void operator()(Index voter) const {
    this->votes[voter] = this->forest.parents[hash(voter) % static_cast<std::uint64_t>(this->forest.vertices)];
  }
};

template <class Vertex>
struct CountVotes : Poll<Vertex> {
  KOKKOS_FUNCTION void operator()(Index voter) const {
    std::uint32_t against = 0;
    for (Index other = 0; other < this->voters; ++other) against += this->votes[other] != this->votes[voter] ? 1 : 0;
    Kokkos::atomic_min(this->best, std::uint64_t{against} << 32 | static_cast<std::uint64_t>(voter));
  }
};

template <class Vertex>
struct DeclareWinner : Poll<Vertex> {
  KOKKOS_FUNCTION void operator()(Index /*once*/) const { *this->winner = this->votes[*this->best & low_bits(32)]; }
};

template <class Vertex>
struct MarkMembers {
  Forest<Vertex> forest;
  const Vertex* root;
  std::uint32_t* members;

  KOKKOS_FUNCTION void operator()(Index word) const {
    std::uint32_t bits = 0;
    const auto count = min_of<Index>(32, forest.vertices - word * 32);
    for (Index bit = 0; bit < count; ++bit) bits |= (forest.parents[word * 32 + bit] == *root ? 1U : 0U) << bit;
    members[word] = bits;
  }
};

template <class Vertex>
struct CountLabels {
  LabelCounter<Vertex> prototype;
  const Vertex* labels;
  Index run_length;

  KOKKOS_FUNCTION void operator()(Index run) const {
    auto counter = prototype;
    const Index end = min_of(counter.vertices, (run + 1) * run_length);
    for (Index i = run * run_length; i < end; ++i) counter.template count<KokkosAtomics>(i, labels[i]);
    counter.template flush<KokkosAtomics>();
  }
};

template <class Space>
struct PortableGraph : Steps<Space> {
  template <class Vertex>
  void make_roots(const Forest<Vertex>& forest) const {
    for_each(this->exec, "trommel::make_roots", forest.vertices, MakeRoots<Vertex>{forest.parents});
  }

  template <class Vertex>
  void join_edges(const Forest<Vertex>& forest, const Vertex* from, const Vertex* to, Index begin, Index end) const {
    for_each(this->exec, "trommel::join_edges", end - begin, JoinEdges<Vertex>{forest, from, to, begin});
  }

  template <class Vertex>
  void sample_rows(const Rows<Vertex>& rows) const {
    for_each(this->exec, "trommel::sample_rows", rows.forest.vertices, SampleRows<Vertex>{rows});
  }

  template <class Vertex>
  void finish_rows(const Rows<Vertex>& rows) const {
    // Segments differ in length, so host threads take them a batch at a time.
    using Policy = Kokkos::RangePolicy<Space, Kokkos::IndexType<Index>, Kokkos::Schedule<Kokkos::Dynamic>>;
    Kokkos::parallel_for("trommel::finish_rows", Policy(this->exec, 0, rows.segments(), Kokkos::ChunkSize(1024)),
                         FinishRows<Vertex>{rows});
  }

  /// Points every vertex at its root, and leaves the number of roots in `*roots` unless that is null.
  template <class Vertex>
  void flatten(const Forest<Vertex>& forest, Index* roots) const {
    // Not one reduction: on a GPU that visits the vertices out of order, and long chains are then walked in full.
    for_each(this->exec, "trommel::flatten", forest.vertices, Flatten<Vertex>{forest.parents});
    if (roots == nullptr) return;
    Kokkos::parallel_reduce("trommel::count_roots", range(this->exec, forest.vertices),
                            CountRoots<Vertex>{forest.parents},
                            Kokkos::View<Index, typename Space::memory_space>(roots));
  }

  /// Returns where the root of a flat forest's largest tree, very probably, will be. A poor guess costs only time.
  template <class Vertex>
  [[nodiscard]] const Vertex* guess_largest(const Forest<Vertex>& forest) const {
    Call& call = this->call;
    const Index voters = min_of(Poll<Vertex>::most_voters, ceil_div(forest.vertices, 64));
    const Poll<Vertex> poll{forest, voters, call.take<Vertex>(voters), call.take_filled<std::uint64_t>(1, 0xff),
                            call.take<Vertex>(1)};
    for_each(this->exec, "trommel::cast_votes", voters, CastVotes<Vertex>{poll});
    for_each(this->exec, "trommel::count_votes", voters, CountVotes<Vertex>{poll});
    for_each(this->exec, "trommel::declare_winner", 1, DeclareWinner<Vertex>{poll});
    return poll.winner;
  }

  /// Sets the bits of the vertices whose parent is `*root`, and clears the others.
  template <class Vertex>
  void mark_members(const Forest<Vertex>& forest, const Vertex* root, std::uint32_t* members) const {
    for_each(this->exec, "trommel::mark_members", ceil_div(forest.vertices, 32),
             MarkMembers<Vertex>{forest, root, members});
  }

  template <class Vertex>
  void count_labels(const LabelCounter<Vertex>& counter, const Vertex* labels) const {
    constexpr Index run_length = is_host<Space> ? 1024 : 32;
    for_each(this->exec, "trommel::count_labels", ceil_div(counter.vertices, run_length),
             CountLabels<Vertex>{counter, labels, run_length});
  }
};

template <class Space>
struct CudaGraph : PortableGraph<Space> {
  template <class Vertex>
  void join_edges(const Forest<Vertex>& forest, const Vertex* from, const Vertex* to, Index begin, Index end) const {
    cuda::Graph<Vertex>::join_edges(queue_of(*this), forest, from, to, begin, end);
  }

  template <class Vertex>
  void finish_rows(const Rows<Vertex>& rows) const {
    cuda::Graph<Vertex>::finish_rows(queue_of(*this), rows);
  }

  template <class Vertex>
  void flatten(const Forest<Vertex>& forest, Index* roots) const {
    cuda::Graph<Vertex>::flatten(queue_of(*this), forest, roots);
  }

  template <class Vertex>
  void mark_members(const Forest<Vertex>& forest, const Vertex* root, std::uint32_t* members) const {
    cuda::Graph<Vertex>::mark_members(queue_of(*this), forest, root, members);
  }

  template <class Vertex>
  void count_labels(const LabelCounter<Vertex>& counter, const Vertex* labels) const {
    cuda::Graph<Vertex>::count_labels(queue_of(*this), counter, labels);
  }
};

}  // namespace trommel::detail
