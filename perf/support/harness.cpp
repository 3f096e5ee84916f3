#include "support/harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <numeric>

#include "support/backends.hpp"

namespace trommel::perf {
namespace {

double seconds_of(const Context& context, const std::function<void()>& run) {
  const auto start = std::chrono::steady_clock::now();
  run();
  context.fence();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// After one run to warm up: nine runs, or at least three if they take more than a second in all.
double median_seconds(const Context& context, const std::function<void()>& run) {
  seconds_of(context, run);
  std::vector<double> times;
  while (times.size() < 3 || (times.size() < 9 && std::reduce(times.begin(), times.end()) < 1)) {
    times.push_back(seconds_of(context, run));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

/// Bytes read plus written in a second.
double copy_bandwidth(const Context& context) {
  constexpr Index words = Index{1} << 25;
  return std::visit(
      [&]<class Space>(const Space& exec) {
        const Kokkos::View<Index*, Space> from("from", words);
        const Kokkos::View<Index*, Space> to("to", words);
        return 2.0 * sizeof(Index) * words / median_seconds(context, [&] { Kokkos::deep_copy(exec, to, from); });
      },
      context.space());
}

void measure(benchmark::State& state, const test::Backend& backend, const std::function<Trial(Context&)>& prepare) {
  Context context = backend.make_context();
  const Trial trial = prepare(context);
  double seconds = 0;
  while (state.KeepRunning()) {
    seconds = median_seconds(context, trial.run);
    state.SetIterationTime(seconds);
  }
  if (!trial.is_right()) {
    state.SkipWithError("the result is wrong");
    return;
  }

  const double rate = static_cast<double>(trial.bytes) / seconds;
  state.counters["GB/s"] = rate / 1e9;
  state.counters["%copy"] = 100 * rate / copy_bandwidth(context);
  state.counters["scratch_MB"] = static_cast<double>(context.scratch_bytes()) / 1e6;
  if (context.path() == Path::tuned && trial.cuda_target_ms > 0) state.counters["target_ms"] = trial.cuda_target_ms;
}

}  // namespace

void add_benchmark(const std::string& name, const std::function<Trial(Context&)>& prepare) {
  for (const test::Backend& backend : test::backends()) {
    // One "iteration" is the median, so that the input is prepared only once.
    benchmark::RegisterBenchmark((name + '/' + backend.name()).c_str(), measure, backend, prepare)
        ->Iterations(1)
        ->UseManualTime()
        ->Unit(benchmark::kMillisecond);
  }
}

int scale() {
  const char* given = std::getenv("TROMMEL_BENCH_SCALE");
  if (given != nullptr) return std::stoi(given);
  return std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::DefaultHostExecutionSpace> ? 20 : 24;
}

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
