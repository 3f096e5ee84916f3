#include "csv/loaders.hpp"

namespace trommel::detail {

cpu_set_t host_processors() {
  cpu_set_t all;
  CPU_ZERO(&all);
  std::mutex mutex;
  const Kokkos::DefaultHostExecutionSpace host;
  for_each(host, "trommel::find_processors", host.concurrency(), [&](Index /*thread*/) {
    cpu_set_t mine;
    if (sched_getaffinity(0, sizeof mine, &mine) != 0) return;
    const std::scoped_lock lock(mutex);
    CPU_OR(&all, &all, &mine);
  });
  host.fence("trommel::find_processors");
  return all;
}

}  // namespace trommel::detail
