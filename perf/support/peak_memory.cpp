#include "support/peak_memory.hpp"

#include <mutex>

namespace trommel::perf {
namespace {

// Kokkos Tools' callbacks carry no state of their own.
struct {
  std::mutex mutex;
  std::string space;
  Index held = 0;
  Index peak = 0;
} meter;

template <int Sign>
void count(Kokkos::Tools::SpaceHandle space, const char* /*label*/, const void* /*data*/, std::uint64_t bytes) {
  const std::scoped_lock lock(meter.mutex);
  if (meter.space != space.name) return;
  meter.held += Sign * static_cast<Index>(bytes);
  meter.peak = std::max(meter.peak, meter.held);
}

}  // namespace

Index peak_bytes(const Context& context, const std::function<void()>& run) {
  namespace tools = Kokkos::Tools::Experimental;
  meter.space = std::visit([]<class Space>(const Space&) { return Space::memory_space::name(); }, context.space());
  meter.held = meter.peak = 0;
  const auto callbacks = tools::get_callbacks();
  tools::set_allocate_data_callback(count<1>);
  tools::set_deallocate_data_callback(count<-1>);
  run();
  context.fence();
  tools::set_callbacks(callbacks);
  return meter.peak;
}

}  // namespace trommel::perf
