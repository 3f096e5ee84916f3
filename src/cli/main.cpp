#include "commands.hpp"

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

void report_reading(const Job& job) {
  for (const InputFile& file : job.files) {
    for (const std::string& text : file.table().report.notes) note(job, file) << text << '\n';
    show_bad_records(job, file);
  }
  if (job.arguments.bad_records) write_bad_records(job, *job.arguments.bad_records);
}

void run_command(const Job& job) {
  const std::string& command = job.arguments.command;
  if (command == "components") return find_components(job);
  if (command == "read") return print_table(job, job.files.front().table());
  print_table(job, command == "sort" ? sort_file(job) : join_files(job));
}

void run(const Arguments& arguments) {
  const Backend backend = choose_backend(arguments);
  Stopwatch stopwatch(arguments.time);
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  Context context = backend.make_context(path_named(arguments.path));
  if (arguments.time) note() << "back end " << backend.name << ", " << arguments.path << " path\n";
  stopwatch.lap("start");

  const std::vector<InputFile> files = read_files(context, arguments);
  const Job job{arguments, context, files, stopwatch};
  report_reading(job);
  Index bytes = 0;
  for (const InputFile& file : files) bytes += file.table().report.bytes;
  stopwatch.lap("read", bytes, "B");

  run_command(job);
  if (!std::cout.flush()) throw Error("cannot write to standard output");
  stopwatch.total(bytes);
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
