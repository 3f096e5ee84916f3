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
      if (arguments.path == "tuned" && backend.name != "cuda") throw UsageError("only cuda has a tuned path");
      return backend;
    }
    names += (names.empty() ? "" : ", ") + std::string(backend.name);
  }
  throw UsageError("this build has no " + arguments.backend + " back end, only " + names +
                   "; build against a Kokkos that enables it");
}

CsvOptions csv_options(const Arguments& arguments) {
  CsvOptions options{.header = arguments.header,
                     .skip_rows = arguments.skip_rows,
                     .leading_comments = !arguments.no_comments,
                     .default_type = arguments.text ? std::optional<CsvType>(Type::string) : std::nullopt};
  if (!arguments.delimiter.empty()) {
    options.delimiter = arguments.delimiter == "whitespace" ? Delimiter::whitespace() : arguments.delimiter.front();
  }
  return options;
}

void run(const Arguments& arguments) {
  const Backend backend = choose_backend(arguments);
  std::error_code no_such_file;
  const std::string input = arguments.file == "-" ? "/dev/stdin" : arguments.file;
  if (arguments.labels && std::filesystem::equivalent(input, *arguments.labels, no_such_file)) {
    throw UsageError("--labels names the input file, which would be lost");
  }

  Stopwatch stopwatch(arguments.time);
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  Context context = backend.make_context(path_named(arguments.path));
  if (arguments.time) note() << "back end " << backend.name << ", " << arguments.path << " path\n";
  stopwatch.lap("start");

  const CsvTable table = read_csv(context, arguments.file, csv_options(arguments));
  for (const std::string& text : table.report.notes) note() << text << '\n';
  stopwatch.lap("read", table.report.bytes, "B");

  (arguments.command == "read" ? print_table : find_components)({arguments, context, table, stopwatch});
  if (!std::cout.flush()) throw Error("cannot write to standard output");
  stopwatch.total(table.report.bytes);
}

/// Messages of the library begin with the name of a call, which means nothing to the user of a command.
int report(const std::exception& error, int status) {
  std::string_view message = error.what();
  if (message.starts_with("trommel:")) message.remove_prefix(message.find(' ') + 1);
  std::cerr << "trommel: " << message << '\n';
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
