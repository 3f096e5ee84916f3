// Times public calls on every space and path: wall time to completion, median of warm runs, result checked once.
#pragma once

#include <functional>
#include <trommel/trommel.hpp>

#include "peers/peer.hpp"

namespace trommel::perf {

/// One call, with its input in place.
struct Trial {
  std::function<void()> run;
  std::function<bool()> is_right;  // after a run
  Index bytes;                     // the least that the call has to read and write
  double cuda_target_ms = 0;       // on an H100, at the default scale; 0 if there is none

  /// Where `run` leaves the columns that it makes, if freeing them is to be timed apart.
  std::shared_ptr<std::vector<Column>> result{};
  std::vector<Peer> peers{};

  std::function<void()> restore = [] {};  // the input, before each run and outside the timing
  double enough_seconds = 1;              // to stop at after three runs
};

/// A call that returns new columns, which are freed outside the timing. It stops at three runs early, as do its peers.
Trial trial_making(const std::function<std::vector<Column>()>& make,
                   const std::function<bool(const std::vector<Column>&)>& is_right, Index bytes);

/// Registers NAME/cuda-tuned, NAME/cuda-portable, NAME/openmp-portable and so on.
void add_benchmark(const std::string& name, const std::function<Trial(Context&)>& prepare);

/// The same for `prepare(context, exec)`, with the context's instance.
template <class Prepare>
void add_benchmark_on_space(const std::string& name, Prepare prepare) {
  add_benchmark(name, [=](Context& context) {
    return std::visit([&](const auto& exec) { return prepare(context, exec); }, context.space());
  });
}

/// Runs a function before main, to register a file's benchmarks.
struct Registration {
  explicit Registration(void (*add_benchmarks)()) { add_benchmarks(); }
};

/// The last offset of a column of strings.
Index characters_of(const Context& context, const Column& strings);

/// What the columns need, which may be less than was allocated for them.
Index bytes_of(const Context& context, const std::vector<Column>& columns);

/// Graphs have 2^scale vertices, and arrays a few times as many rows: $TROMMEL_BENCH_SCALE, or else 24 with a GPU and
/// 20 without.
int scale();

/// The size of CSV texts: $TROMMEL_BENCH_MEGABYTES, or else 1,000 with a GPU and 200 without.
Index megabytes();

/// Where generated files go, and stay: $TROMMEL_BENCH_DATA, or else the folder for temporary files.
std::filesystem::path data_folder();

}  // namespace trommel::perf
