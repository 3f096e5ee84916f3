#include "support/harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "support/backends.hpp"
#include "support/peak_memory.hpp"

namespace trommel::perf {
namespace {

double seconds_of(const Context& context, const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  context.fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

struct Seconds {
  double to_run;
  double to_free;
};

/// After one run to warm up: nine runs, or only three if they take long enough, or as many as fill two milliseconds.
Seconds median_seconds(
    const Context& context, const std::function<void()>& run, const std::function<void()>& reset = [] {},
    double enough = 1) {
  seconds_of(context, reset);
  seconds_of(context, run);
  std::vector<double> runs;
  std::vector<double> frees;
  while (runs.size() < 3 || std::reduce(runs.begin(), runs.end()) < (runs.size() < 9 ? enough : 2e-3)) {
    frees.push_back(seconds_of(context, reset));
    runs.push_back(seconds_of(context, run));
  }
  return {median(runs), median(frees)};
}

/// Bytes read plus written in a second.
double copy_bandwidth(const Context& context) {
  constexpr Index words = Index{1} << 25;
  return std::visit(
      [&]<class Space>(const Space& exec) {
        const Kokkos::View<Index*, Space> from("from", words);
        const Kokkos::View<Index*, Space> to("to", words);
        const Seconds seconds = median_seconds(context, [&] { Kokkos::deep_copy(exec, to, from); });
        return 2.0 * sizeof(Index) * words / seconds.to_run;
      },
      context.space());
}

/// Measured once for each space, since it takes longer than a small benchmark.
double copy_bandwidth_once(const Context& context) {
  static std::array<double, std::variant_size_v<detail::AnySpace>> known{};
  double& bandwidth = known.at(context.space().index());
  if (bandwidth == 0) bandwidth = copy_bandwidth(context);
  return bandwidth;
}

/// One more run, from nothing, so that scratch memory counts too.
void count_peak_memory(benchmark::State& state, Context& context, const Trial& trial) {
  trial.result->clear();
  context.release_scratch();
  const auto peak = static_cast<double>(peak_bytes(context, trial.run));
  state.counters["peak_MB"] = peak / 1e6;
  state.counters["peak/result"] = peak / static_cast<double>(bytes_of(context, *trial.result));
}

void compare_with_peers(benchmark::State& state, const Context& context, const Trial& trial, double seconds) {
  double fastest = std::numeric_limits<double>::infinity();
  for (const Peer& peer : trial.peers) {
    const double its_seconds = median_seconds(context, peer.run, peer.restore, trial.enough_seconds).to_run;
    if (!peer.is_right()) state.SetLabel("the result of " + peer.name + " is wrong");
    state.counters[peer.name + "_ms"] = its_seconds * 1e3;
    fastest = std::min(fastest, its_seconds);
  }
  if (!trial.peers.empty()) state.counters["speedup"] = fastest / seconds;
}

void measure(benchmark::State& state, const test::Backend& backend, const std::function<Trial(Context&)>& prepare) {
  Context context = backend.make_context();
  const Trial trial = prepare(context);
  const auto reset = [&] {
    if (trial.result) trial.result->clear();
    trial.restore();
  };
  Seconds seconds{};
  while (state.KeepRunning()) {
    seconds = median_seconds(context, trial.run, reset, trial.enough_seconds);
    state.SetIterationTime(seconds.to_run);
  }
  if (!trial.is_right()) {
    state.SkipWithError("the result is wrong");
    return;
  }

  const double rate = static_cast<double>(trial.bytes) / seconds.to_run;
  state.counters["GB/s"] = rate / 1e9;
  state.counters["%copy"] = 100 * rate / copy_bandwidth_once(context);
  state.counters["scratch_MB"] = static_cast<double>(context.scratch_bytes()) / 1e6;
  if (backend.name() == "cuda-tuned" && trial.cuda_target_ms > 0) state.counters["target_ms"] = trial.cuda_target_ms;
  compare_with_peers(state, context, trial, seconds.to_run);
  if (trial.result) {
    state.counters["free_ms"] = seconds.to_free * 1e3;
    count_peak_memory(state, context, trial);
  }
}

int setting(const char* variable, int with_gpu, int without_gpu) {
  const char* given = std::getenv(variable);
  if (given != nullptr) return std::stoi(given);
  return std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace> ? without_gpu : with_gpu;
}

/// Those of the tests, and the tuned steps on one thread.
std::vector<test::Backend> backends() {
  std::vector<test::Backend> all = test::backends();
#if defined(KOKKOS_ENABLE_SERIAL) && defined(KOKKOS_ENABLE_OPENMP)
  all.push_back(test::backend_of<Kokkos::Serial>(Path::automatic));
#endif
  return all;
}

}  // namespace

Trial trial_making(const std::function<std::vector<Column>()>& make,
                   const std::function<bool(const std::vector<Column>&)>& is_right, Index bytes) {
  const auto result = std::make_shared<std::vector<Column>>();
  return {.run = [=] { *result = make(); },
          .is_right = [=] { return is_right(*result); },
          .bytes = bytes,
          .result = result,
          .enough_seconds = 0.1};
}

void add_benchmark(const std::string& name, const std::function<Trial(Context&)>& prepare) {
  for (const test::Backend& backend : backends()) {
    // One "iteration" is the median, so that the input is prepared only once.
    benchmark::RegisterBenchmark((name + '/' + backend.name()).c_str(), measure, backend, prepare)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
}

Index characters_of(const Context& context, const Column& strings) {
  Index characters = 0;
  std::visit(
      [&]<class Space>(const Space&) {
        const Index* end = static_cast<const Index*>(strings.offsets.get()) + strings.size;
        Kokkos::deep_copy(characters, Kokkos::View<const Index, typename Space::memory_space>(end));
      },
      context.space());
  return characters;
}

Index bytes_of(const Context& context, const std::vector<Column>& columns) {
  Index bytes = 0;
  for (const Column& column : columns) {
    bytes += column.size * column.width() + (column.null_count > 0 ? (column.size + 7) / 8 : 0);
    if (column.type == Type::string) bytes += characters_of(context, column) + (column.size + 1) * Index{sizeof(Index)};
  }
  return bytes;
}

int scale() { return setting("TROMMEL_BENCH_SCALE", 24, 20); }

Index megabytes() { return setting("TROMMEL_BENCH_MEGABYTES", 1000, 200); }

std::filesystem::path data_folder() {
  const char* given = std::getenv("TROMMEL_BENCH_DATA");
  auto folder = given != nullptr ? std::filesystem::path(given) : std::filesystem::temp_directory_path() / "trommel";
  std::filesystem::create_directories(folder);
  return folder;
}

}  // namespace trommel::perf

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
