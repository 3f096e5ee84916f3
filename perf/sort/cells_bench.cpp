// What a particle code does with its cell keys: sort the particles, bin them, and search them.
#include "peers/cccl.hpp"
#include "sort/restored_rows.hpp"

namespace trommel::perf {
namespace {

using Cell = std::uint32_t;

template <class Space>
void gather_plainly(const Space& exec, const int* order, const double* from, double* to, Index size) {
  if constexpr (CudaSpace<Space>) {
    cccl::move_rows(exec.cuda_stream(), false, order, reinterpret_cast<const char*>(from), reinterpret_cast<char*>(to),
                    size, sizeof(double))();
  } else if constexpr (is_host<Space>) {
    on_each_thread(exec, size, [=](Index, Index begin, Index end) {
      for (Index i = begin; i < end; ++i) to[i] = from[order[i]];
    });
  }
}

/// An id and six doubles for each particle.
void add_particles(Index size) {
  add_benchmark_on_space("sort_by_key/particles", [=]<class Space>(Context& context, const Space& exec) {
    const RestoredRows<Cell, Space> rows(exec, size, Shape::cells, true);
    const auto given = make_keys<double>(exec, size, Shape::uniform);
    std::vector<Kokkos::View<double*, Space>> doubles(6);
    std::vector<Output> columns{rows.values};
    for (auto& column : doubles) columns.emplace_back(column = blank<double>(exec, size));

    Trial trial = rows.trial([=, &context] { sort_by_key(context, rows.keys, columns, {.bits = cell_bits}); });
    trial.bytes += 2 * size * std::ssize(doubles) * Index{sizeof(double)};
    trial.restore = [=] {
      rows.restore();
      for (const auto& column : doubles) Kokkos::deep_copy(exec, column, given);
    };
    trial.is_right = [=] {
      return rows.are_sorted() &&
             std::ranges::all_of(doubles, [&](const auto& column) { return rows.follows_values(given, column); });
    };
    // A peer's result is in arrays of its own, so its gathers follow an equal one.
    const auto order = blank<int>(exec, size);
    argsort(context, rows.given, order);
    trial.peers = rows.peers(cell_bits);
    for (Peer& peer : trial.peers) {
      peer.run = [=, sort_pairs = peer.run] {
        sort_pairs();
        for (const auto& column : doubles) gather_plainly(exec, order.data(), given.data(), column.data(), size);
      };
    }
    return trial;
  });
}

/// The peers are spared copying the keys and numbering the rows.
template <class Key>
void add_argsort(const std::string& name, Index size) {
  add_benchmark_on_space("argsort/" + name, [=]<class Space>(Context& context, const Space& exec) {
    const RestoredRows<Key, Space> rows(exec, size, Shape::uniform, true);
    Trial trial = rows.trial([=, &context] { argsort(context, rows.given, rows.values); });
    trial.bytes = rows.bytes();
    trial.is_right = [=] { return rows.values_are_the_order(); };
    trial.peers = rows.peers();
    return trial;
  });
}

/// A position has only less keys before it, and none from it on. Without queries, each position's is its own number.
struct IsLowerBound {
  SearchArrays arrays;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    const Index query = arrays.queries != nullptr ? arrays.queries[i] : i;
    const Index at = arrays.positions[i];
    return at <= arrays.size && (at == 0 || arrays.sorted[at - 1] < query) &&
           (at == arrays.size || arrays.sorted[at] >= query);
  }
};

/// The peers only sort.
void add_bin_by(Index size) {
  add_benchmark_on_space("bin_by/pairs", [=]<class Space>(Context& context, const Space& exec) {
    constexpr Index cells = Index{1} << cell_bits;
    const RestoredRows<Cell, Space> rows(exec, size, Shape::cells, true);
    const auto offsets = blank<std::uint32_t>(exec, cells + 1);
    Trial trial = rows.trial([=, &context] { bin_by(context, rows.keys, cells, {rows.values}, offsets); });
    trial.is_right = [=] {
      const SearchArrays arrays{rows.keys.data(), size, nullptr, offsets.data(), cells + 1};
      return rows.are_sorted() && holds_for_all(exec, arrays.query_count, IsLowerBound{arrays});
    };
    trial.peers = rows.peers(cell_bits);
    return trial;
  });
}

void add_lower_bound(const std::string& name, Index size, Index query_count, bool queries_ascend) {
  add_benchmark_on_space("lower_bound/" + name, [=]<class Space>(Context& context, const Space& exec) {
    const auto sorted = make_keys<Cell>(exec, size, Shape::uniform);
    const auto queries = random_below<Cell>(exec, query_count, ~Cell{0});
    const auto positions = blank<std::uint32_t>(exec, query_count);
    sort(context, sorted);
    if (queries_ascend) sort(context, queries);
    const SearchArrays arrays{sorted.data(), size, queries.data(), positions.data(), query_count};
    Trial trial{.run = [=, &context] { lower_bound(context, sorted, queries, positions); },
                .is_right = [=] { return holds_for_all(exec, query_count, IsLowerBound{arrays}); },
                .bytes = 8 * query_count,
                .enough_seconds = 0.05};
    if constexpr (CudaSpace<Space>) {
      trial.peers = {{"Thrust", cccl::lower_bound(exec.cuda_stream(), arrays)}};
    } else if constexpr (is_host<Space>) {
      trial.peers = {host::lower_bound(exec.concurrency(), arrays)};
    }
    return trial;
  });
}

const Registration registration([] {
  const Index rows = Index{4} << scale();
  add_particles(rows);
  add_argsort<std::uint32_t>("u32", rows);
  add_argsort<std::uint64_t>("u64", rows);
  add_bin_by(rows);
  add_lower_bound("random", rows, rows, false);
  add_lower_bound("ascending", rows, rows, true);
  add_lower_bound("among-1000", 1000, rows, false);
  add_lower_bound("1000", 1000, 1000, false);
});

}  // namespace
}  // namespace trommel::perf
