#include <map>

#include "support/support.hpp"

namespace trommel::test {
namespace {

/// What Kokkos Tools is told while this object lives.
struct Events {
  static inline std::map<std::string, int> allocations;
  static inline std::map<std::string, int> regions;
  static inline int live_scratch_blocks = 0;
  static inline int global_fences = 0;

  Events() {
    namespace tools = Kokkos::Tools::Experimental;
    allocations.clear();
    regions.clear();
    live_scratch_blocks = global_fences = 0;
    tools::set_allocate_data_callback(
        [](Kokkos_Profiling_SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
          if (bytes > 0) ++allocations[label];  // on CUDA, Kokkos reports one of no bytes for each launch of teams
          if (label == std::string_view("trommel::scratch")) ++live_scratch_blocks;
        });
    tools::set_deallocate_data_callback(
        [](Kokkos_Profiling_SpaceHandle, const char* label, const void*, std::uint64_t) {
          if (label == std::string_view("trommel::scratch")) --live_scratch_blocks;
        });
    tools::set_push_region_callback([](const char* name) { ++regions[name]; });
    tools::set_begin_fence_callback([](const char* name, std::uint32_t device, std::uint64_t*) {
      // Kokkos itself fences everything around each tool callback, unless a tool says otherwise.
      const bool is_for_tools = std::string_view(name).starts_with("Kokkos::Tools");
      if (!is_for_tools && tools::identifier_from_devid(device).instance_id == 0) ++global_fences;
    });
  }
  Events(const Events&) = delete;
  Events& operator=(const Events&) = delete;
  ~Events() { Kokkos::Tools::Experimental::set_callbacks({}); }
};

std::string edge_list(Index rows) {
  std::string text = "from,to,note\n";
  for (Index row = 0; row < rows; ++row) text += std::to_string(row * 7919) + ',' + std::to_string(row % 97) + ",x\n";
  return text;
}

Index run_job(const ContextRef& context, const std::filesystem::path& file) {
  const Table table = read_csv(*context, file);
  const auto [ids, ends] = encode(*context, {table["from"], table["to"]});
  return connected_components(*context, ids.size, ends[0], ends[1], make_column(*context, "", Type::int32, ids.size));
}

}  // namespace

TEST_CASE("A warm context allocates no scratch, and every call shows in Kokkos Tools", "[core]") {
  const Folder folder;
  const auto file = folder.write("edges.csv", edge_list(100'000));
  on_every_backend([&](Context& context) {
    const Index components = run_job(context, file);
    const Events events;
    CHECK(run_job(context, file) == components);
    CHECK(Events::allocations["trommel::column"] > 0);
    CHECK(Events::allocations["trommel::scratch"] == 0);
    CHECK(Events::allocations["trommel::staging"] == 0);
    for (const char* call : {"trommel::read_csv", "trommel::encode", "trommel::connected_components"}) {
      CHECK(Events::regions[call] == 1);
    }
    CHECK(context.scratch_bytes() > 0);
    context.release_scratch();
    CHECK(context.scratch_bytes() == 0);
    CHECK(run_job(context, file) == components);
  });
}

TEST_CASE("A call that writes into the caller's arrays allocates nothing and fences only its instance", "[core]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    const Column ends = column_of(context, random_integers(random, 5000, 0, 999));
    const Column labels = make_column(context, "labels", Type::int32, 1000);
    connected_components(context, 1000, ends, ends, labels);
    const Events events;
    CHECK(connected_components(context, 1000, ends, ends, labels) == 1000);
    CHECK(Events::allocations.empty());
    CHECK(Events::global_fences == 0);
    Kokkos::fence();
    CHECK(Events::global_fences > 0);
  });
}

TEST_CASE("A bare instance borrows scratch until it is released", "[core]") {
  const Folder folder;
  const auto file = folder.write("edges.csv", edge_list(1000));
  const Kokkos::DefaultExecutionSpace exec;
  release_scratch();
  const Events events;
  run_job(exec, file);
  const int cold_allocations = Events::allocations["trommel::scratch"];
  run_job(exec, file);
  CHECK(Events::allocations["trommel::scratch"] == cold_allocations);
  CHECK(Events::live_scratch_blocks == 1);
  release_scratch();
  CHECK(Events::live_scratch_blocks == 0);
}

TEST_CASE("A warm chain of calls on rows allocates nothing, and each shows in Kokkos Tools", "[core]") {
  on_every_backend([](Context& context) {
    const Column zeros = column_of(context, std::vector<Index>(50'000));
    const Column ones = column_of(context, std::vector<Index>(50'000, 1));
    const Column kept = make_column(context, "", Type::int64, 50'000);
    const Column sums = make_column(context, "", Type::int64, 50'000);
    const Column offsets = make_column(context, "", Type::int64, 3);
    const Column count = make_column(context, "", Type::int64, 1);
    const auto run = [&](Check when) {
      compact(context, ones, {ones}, {kept}, {.count = count, .check = when});
      remove_if(context, zeros, {kept}, {.size = count, .count = count, .check = when});
      inclusive_scan(context, kept, sums, {.size = count, .check = when});
      partition_by(context, ones, 2, {sums}, {kept}, offsets, {.size = count, .check = when});
      gather(context, zeros, {kept}, {sums}, {.size = count, .check = when});
      context.check();
    };
    run(Check::now);
    const Events events;
    run(Check::now);
    run(Check::later);
    CHECK(Events::allocations.empty());
    CHECK(Events::regions.size() == 5);
    CHECK(Events::regions["trommel::partition_by"] == 2);
  });
}

TEST_CASE("After Context::reserve no sort allocates, and each shows in Kokkos Tools", "[core][sort]") {
  constexpr Index most_rows = 200'000;
  constexpr Index cell_count = 1000;
  std::mt19937_64 random(1);
  const auto random_keys = random_integers<Index>(random, most_rows, 0, Index{1} << 62);
  const auto random_cells = random_integers<Index>(random, most_rows, 0, cell_count - 1);
  on_every_backend([&](Context& context) {
    const Column offsets = make_column(context, "", Type::int32, cell_count + 1);
    context.reserve(sort_scratch_bytes(most_rows, 8, 8));
    for (const Index rows : {Index{100}, Index{20'000}, most_rows}) {
      CAPTURE(rows);
      const auto first_of = [&](const std::vector<Index>& values) {
        return column_of(context, std::vector(values.begin(), values.begin() + rows));
      };
      const Column keys = first_of(random_keys);
      const Column others = first_of(random_keys);
      const Column cells = first_of(random_cells);
      const Column order = make_column(context, "", Type::int64, rows);
      const Column size = column_of<Index>(context, {rows - 1});
      const Events events;
      argsort(context, keys, order);
      bin_by(context, cells, cell_count, {keys, order}, offsets, {.size = size, .check = Check::later});
      segmented_sort(context, offsets, keys, {order});
      sort_by_key(context, keys, {order, cells});
      sort(context, others);
      lower_bound(context, keys, others, order);
      upper_bound(context, keys, others, order);
      context.check();
      CHECK(Events::allocations.empty());
      CHECK(Events::global_fences == 0);
      for (const char* call :
           {"argsort", "bin_by", "segmented_sort", "sort_by_key", "sort", "lower_bound", "upper_bound"}) {
        CHECK(Events::regions[std::string("trommel::") + call] == 1);
      }
    }
  });
}

TEST_CASE("A context works on an instance of its own", "[core]") {
  const Folder folder;
  const auto file = folder.write("edges.csv", edge_list(50'000));
  const auto instances = Kokkos::Experimental::partition_space(Kokkos::DefaultExecutionSpace(), std::vector{1});
  Context context(instances.front());
  CHECK(run_job(context, file) == 97);  // one for each residue
}

TEST_CASE("The tuned path never falls back", "[core]") {
  Context context(Kokkos::DefaultHostExecutionSpace(), {.path = Path::tuned});
  const Column ids = column_of<int>(context, {1, 2});
  check_error([&] { encode(context, {ids}); }, {"trommel::encode", "no tuned path"});
}

TEST_CASE("Running out of memory is an Error, and the context survives it", "[core]") {
  on_every_backend([](Context& context) {
    check_error([&] { make_column(context, "vast", Type::int64, Index{1} << 55); }, {"cannot allocate"});
    CHECK(read_text(context, "1,2\n").rows() == 1);
  });
}

}  // namespace trommel::test
