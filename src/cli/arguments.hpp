#pragma once

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>

namespace trommel::cli {

constexpr int exit_bad_input = 1;
constexpr int exit_bad_usage = 2;

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Arguments {
  std::string command;
  std::string file;
  std::string format = "table";

  std::string backend;  // empty for Kokkos' default
  std::string path = "automatic";
  bool time = false;

  std::string delimiter;  // one byte, "whitespace", or empty to detect it
  std::optional<bool> header;
  std::optional<std::int64_t> skip_rows;
  bool no_comments = false;
  bool text = false;

  std::optional<std::string> from;
  std::optional<std::string> to;
  std::optional<std::string> labels;
};

/// The arguments, or the status to exit with once help, the version or a usage error has been printed.
std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv);

}  // namespace trommel::cli
