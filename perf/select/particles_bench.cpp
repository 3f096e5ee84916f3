// Ten doubles and an int for each particle, in separate arrays.
#include <numeric>

#include "peers/cccl.hpp"
#include "support/arrays.hpp"

namespace trommel::perf {
namespace {

constexpr Index row_bytes = 10 * sizeof(double) + sizeof(int);

/// A particle's values follow from its id, which starts as its row.
struct Particles : cccl::Particles {
  KOKKOS_FUNCTION void operator()(Index row) const {
    ids[row] = static_cast<int>(row);
    for (Index c = 0; c < 10; ++c) values[c][row] = static_cast<double>(row + c);
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_whole(Index row) const {
    bool is_same = true;
    for (Index c = 0; c < 10; ++c) is_same &= values[c][row] == static_cast<double>(ids[row] + c);
    return is_same;
  }

  void copy(Index row, const Particles& from, Index source) const {
    for (Index c = 0; c < 10; ++c) values[c][row] = from.values[c][source];
    ids[row] = from.ids[source];
  }
};

template <class Space>
struct ParticleArrays {
  std::vector<Kokkos::View<double*, Space>> values;
  Kokkos::View<int*, Space> ids;
  Particles particles{};
  std::vector<Output> columns;

  ParticleArrays(const Space& exec, Index rows) : ids(blank<int>(exec, rows)) {
    for (double*& column : particles.values) column = values.emplace_back(blank<double>(exec, rows)).data();
    particles.ids = ids.data();
    columns.assign(values.begin(), values.end());
    columns.emplace_back(ids);
    Kokkos::parallel_for(detail::range(exec, rows), particles);
  }

  [[nodiscard]] std::vector<Input> inputs() const { return {columns.begin(), columns.end()}; }
};

/// Rows are whole, have a group that is not -1, and ascend by group and then by id.
struct IsGrouped {
  Particles particles;
  const int* groups;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    const int id = particles.ids[row];
    const int last = particles.ids[row > 0 ? row - 1 : 0];
    const bool ascends = row == 0 || groups[last] < groups[id] || (groups[last] == groups[id] && last < id);
    return ascends && groups[id] >= 0 && particles.is_whole(row);
  }
};

/// The loop that a code would have: each thread counts its rows of each group, and then copies them.
template <class Space>
void group_plainly(const Space& exec, const int* keys, int first_key, Index groups, Index rows, const Particles& from,
                   const Particles& to) {
  std::vector<std::vector<Index>> places(exec.concurrency());
  on_each_thread(exec, rows, [&](Index thread, Index begin, Index end) {
    std::vector<Index> counts(groups);
    if (groups == 1) {
      counts[0] = std::count(keys + begin, keys + end, first_key);
    } else {
      for (Index row = begin; row < end; ++row) ++counts[keys[row]];
    }
    places[thread] = std::move(counts);
  });
  for (Index group = 0, place = 0; group < groups; ++group) {
    for (std::vector<Index>& of_thread : places) place += std::exchange(of_thread[group], place);
  }
  on_each_thread(exec, rows, [&](Index thread, Index begin, Index end) {
    std::vector<Index> next = places[thread];
    for (Index row = begin; row < end; ++row) {
      if (keys[row] >= first_key) to.copy(next[keys[row] - first_key]++, from, row);
    }
  });
}

struct MakeMask {
  int* mask;
  int* groups;
  int percent;

  KOKKOS_FUNCTION void operator()(Index row) const {
    mask[row] = static_cast<int>(noise(row) % 100) < percent ? 1 : 0;
    groups[row] = mask[row] - 1;
  }
};

struct IsSet {
  const int* mask;
  KOKKOS_FUNCTION bool operator()(Index row) const { return mask[row] != 0; }
};

template <class Space>
struct Masked {
  Kokkos::View<int*, Space> mask;
  Kokkos::View<int*, Space> groups;
  Index count;

  Masked(const Space& exec, Index rows, int percent) : mask(blank<int>(exec, rows)), groups(blank<int>(exec, rows)) {
    Kokkos::parallel_for(detail::range(exec, rows), MakeMask{mask.data(), groups.data(), percent});
    count = count_where(exec, rows, IsSet{mask.data()});
  }
};

void add_compact(const std::string& name, Index rows, int percent, double target_ms = 0) {
  add_benchmark_on_space("compact/" + name, [=]<class Space>(Context& context, const Space& exec) {
    const ParticleArrays from(exec, rows);
    const ParticleArrays to(exec, rows);
    const Masked kept(exec, rows, percent);
    const auto run = [=, &context, inputs = from.inputs(), kept_alive = from] {
      return compact(context, kept.mask, inputs, to.columns);
    };
    Trial trial{run,
                [=] {
                  return run() == kept.count &&
                         holds_for_all(exec, kept.count, IsGrouped{to.particles, kept.groups.data()});
                },
                rows * Index{sizeof(int)} + 2 * kept.count * row_bytes, target_ms};
    if constexpr (CudaSpace<Space>) {
      trial.peers.push_back(
          {"CUB", cccl::compact(exec.cuda_stream(), kept.mask.data(), from.particles, to.particles, rows)});
    } else if constexpr (is_host<Space>) {
      trial.peers.push_back(
          {"loop", [=] { group_plainly(exec, kept.mask.data(), 1, 1, rows, from.particles, to.particles); }});
    }
    return trial;
  });
}

struct IsKept {
  Particles particles;
  const int* removed;
  KOKKOS_FUNCTION bool operator()(Index row) const {
    return removed[particles.ids[row]] == 0 && particles.is_whole(row);
  }
};

/// Each run removes the same places, so none has to restore the arrays.
void add_remove(Index rows, bool is_stable) {
  add_benchmark_on_space(
      is_stable ? "remove_if/stable-1%" : "remove_if/unordered-1%", [=](Context& context, const auto& exec) {
        const ParticleArrays set(exec, rows);
        const Masked removed(exec, rows, 1);
        const Index left = rows - removed.count;
        const auto run = [=, &context] { return remove_if(context, removed.mask, set.columns, {.stable = is_stable}); };
        const auto is_right = [=] {
          Kokkos::parallel_for(detail::range(exec, rows), set.particles);
          return run() == left && holds_for_all(exec, left, IsKept{set.particles, removed.mask.data()});
        };
        return Trial{run, is_right, rows * Index{sizeof(int)} + 2 * (is_stable ? left : removed.count) * row_bytes};
      });
}

void add_partition(const std::string& name, Index rows, Index ways, double target_ms = 0) {
  add_benchmark_on_space("partition_by/" + name, [=]<class Space>(Context& context, const Space& exec) {
    const ParticleArrays from(exec, rows);
    const ParticleArrays to(exec, rows);
    const auto groups = random_below<int>(exec, rows, ways);
    const auto offsets = blank<Index>(exec, ways + 1);
    Trial trial{[=, &context, inputs = from.inputs(), kept_alive = from] {
                  partition_by(context, groups, ways, inputs, to.columns, offsets);
                },
                [=] { return holds_for_all(exec, rows, IsGrouped{to.particles, groups.data()}); },
                rows * (Index{sizeof(int)} + 2 * row_bytes), target_ms};
    if constexpr (is_host<Space>) {
      trial.peers.push_back(
          {"loop", [=] { group_plainly(exec, groups.data(), 0, ways, rows, from.particles, to.particles); }});
    }
    return trial;
  });
}

const Registration registration([] {
  const Index rows = Index{4} << scale();
  add_compact("5%", rows, 5, 1.0);
  add_compact("50%", rows, 50, 3.2);
  add_compact("99%", rows, 99, 4.2);
  add_compact("30%-odd-size", rows / 7 + 3, 30);
  add_compact("1000", 1000, 50);
  add_remove(rows, true);
  add_remove(rows, false);
  add_partition("64", rows, 64, 5.7);
  for (const Index ways : {6, 1000, 65'536}) add_partition(std::to_string(ways), rows, ways);
  add_partition("27-odd-size", rows / 7 + 3, 27);
});

}  // namespace
}  // namespace trommel::perf
