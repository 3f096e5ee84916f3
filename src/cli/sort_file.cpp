#include "commands.hpp"

namespace trommel::cli {

Table sort_file(const Job& job) {
  const InputFile& file = job.files.front();
  std::vector<SortKey> keys;
  keys.reserve(job.arguments.by.size());
  for (const Ordering& each : job.arguments.by) {
    keys.emplace_back(file.column(each.column).name, each.descends ? Direction::descending : Direction::ascending);
  }
  Table result = sorted(job.context, file.table(), keys);
  job.context.fence();
  job.stopwatch.lap("sort", result.rows(), "rows");
  return result;
}

}  // namespace trommel::cli
