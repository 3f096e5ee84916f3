#include "commands.hpp"
#include "progress_bar.hpp"

namespace trommel::cli {
namespace {

Path path_named(std::string_view name) {
  if (name == "portable") return Path::portable;
  return name == "tuned" ? Path::tuned : Path::automatic;
}

struct Backend {
  std::string_view name;
  Context (*make_context)(Path);
};

template <class Space>
Context context_on(Path path) {
  return Context(Space(), {.path = path});
}

/// The back end of that name, or the first.
Backend choose_backend(const Arguments& arguments) {
  const std::vector<Backend> backends{
#ifdef KOKKOS_ENABLE_CUDA
      {"cuda", context_on<Kokkos::Cuda>},
#endif
#ifdef KOKKOS_ENABLE_OPENMP
      {"openmp", context_on<Kokkos::OpenMP>},
#endif
#ifdef KOKKOS_ENABLE_SERIAL
      {"serial", context_on<Kokkos::Serial>},
#endif
  };
  std::string names;
  for (const Backend& backend : backends) {
    if (arguments.backend.empty() || arguments.backend == backend.name) {
      if (arguments.command == "components" && arguments.path == "tuned" && backend.name != "cuda") {
        throw UsageError("only cuda has a tuned path for components");
      }
      return backend;
    }
    names += (names.empty() ? "" : ", ") + std::string(backend.name);
  }
  throw UsageError("this build has no " + arguments.backend + " back end, only " + names +
                   "; build against a Kokkos that enables it");
}

CsvTable read_with_progress(Context& context, const Arguments& arguments) {
  ProgressBar bar;
  CsvOptions options = arguments.csv;
  options.progress = std::ref(bar);
  return read_csv(context, arguments.file, options);
}

void run(const Arguments& arguments) {
  const Backend backend = choose_backend(arguments);
  Stopwatch stopwatch(arguments.time);
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  Context context = backend.make_context(path_named(arguments.path));
  if (arguments.time) note() << "back end " << backend.name << ", " << arguments.path << " path\n";
  stopwatch.lap("start");

  const CsvTable table = read_with_progress(context, arguments);
  for (const std::string& text : table.report.notes) note() << text << '\n';
  const Job job{arguments, context, table, stopwatch};
  report_bad_records(job);
  stopwatch.lap("read", table.report.bytes, "B");

  (arguments.command == "read" ? print_table : find_components)(job);
  if (!std::cout.flush()) throw Error("cannot write to standard output");
  stopwatch.total(table.report.bytes);
}

int report(const std::exception& error, int status) {
  std::cerr << "trommel: " << message_of(error) << '\n';
  return status;
}

}  // namespace
}  // namespace trommel::cli

int main(int argc, char** argv) try {
  const auto parsed = trommel::cli::parse_arguments(argc, argv);
  if (const int* status = std::get_if<int>(&parsed)) return *status;
  trommel::cli::run(std::get<trommel::cli::Arguments>(parsed));
  return 0;
} catch (const trommel::cli::UsageError& error) {
  return trommel::cli::report(error, trommel::cli::exit_bad_usage);
} catch (const std::exception& error) {
  return trommel::cli::report(error, trommel::cli::exit_bad_input);
}
