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

void print_table(const Job& job);
void find_components(const Job& job);

inline std::ostream& note() { return std::cerr << "note: "; }

}  // namespace trommel::cli
