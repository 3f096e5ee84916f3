#pragma once

#include <trommel/trommel.hpp>

#include "arguments.hpp"
#include "input_file.hpp"
#include "messages.hpp"
#include "stopwatch.hpp"

namespace trommel::cli {

/// What every command works with: the files are read before it starts.
struct Job {
  const Arguments& arguments;
  Context& context;
  const std::vector<InputFile>& files;
  Stopwatch& stopwatch;
};

/// A note that says which file it is about, if there are two.
inline std::ostream& note(const Job& job, const InputFile& file) {
  return job.files.size() > 1 ? note() << file.name() << ": " : note();
}

/// Shows the first records of a file that were skipped.
void show_bad_records(const Job& job, const InputFile& file);

/// Lists those of all files.
void write_bad_records(const Job& job, const std::string& path);

void print_table(const Job& job, const Table& table);

Table sort_file(const Job& job);
Table join_files(const Job& job);
void find_components(const Job& job);

}  // namespace trommel::cli
