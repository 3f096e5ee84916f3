#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <trommel/csv_options.hpp>
#include <variant>

namespace trommel::cli {

constexpr int exit_bad_input = 1;
constexpr int exit_bad_usage = 2;

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Ordering {
  std::string column;
  bool descends = false;
};

struct KeyNames {
  std::string left;
  std::string right;
};

struct Arguments {
  std::string command;
  std::vector<std::string> files;  // two for a join, else one
  std::string format;
  std::optional<std::string> output;

  std::string backend;  // empty for Kokkos' default
  std::string path = "automatic";
  bool time = false;

  CsvOptions csv;
  std::optional<std::string> bad_records;

  std::vector<Ordering> by;

  std::vector<KeyNames> on;
  std::string how = "inner";

  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> labels;
};

/// The arguments, or the status to exit with once help, the version or a usage error has been printed.
/// Flags that are well formed but cannot be obeyed throw UsageError.
std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv);

}  // namespace trommel::cli
