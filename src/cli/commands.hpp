#pragma once

#include <trommel/trommel.hpp>

#include "arguments.hpp"
#include "stopwatch.hpp"

namespace trommel::cli {

/// What every command works with: the file is read before it starts.
struct Job {
  const Arguments& arguments;
  Context& context;
  const CsvTable& table;
  Stopwatch& stopwatch;
};

/// Shows the first records that were skipped, and writes all of them if asked to.
void report_bad_records(const Job& job);

void print_table(const Job& job);
void find_components(const Job& job);

inline std::ostream& note() { return std::cerr << "note: "; }

/// Messages of the library begin with the name of a call, which means nothing to the user of a command.
inline std::string_view message_of(const std::exception& error) {
  const std::string_view message = error.what();
  return message.starts_with("trommel:") ? message.substr(message.find(' ') + 1) : message;
}

inline std::string in_quotes(std::string_view name) { return '"' + printable(name) + '"'; }

}  // namespace trommel::cli
