#include "csv/buffers.hpp"

#include "core/steps.hpp"

namespace trommel::detail {
namespace {

constexpr Index alignment = 256;
/// Also the most that a column can keep alive of others that have been dropped.
constexpr Index most_shared_bytes = Index{1} << 30;

/// Threads that write side by side would all fault on one huge page, and each clear a page of its own for it.
struct TouchPage {
  char* bytes;
  KOKKOS_FUNCTION void operator()(Index page) const { bytes[page * huge_page_bytes] = 0; }
};

}  // namespace

void Reallocation::reserve(GrowingBuffer& buffer, Index needed, double outlook) {
  if (buffer.memory && needed <= buffer.capacity) return;
  const auto part = [](Index bytes, double share) { return static_cast<Index>(static_cast<double>(bytes) * share); };
  const double rest = outlook - 1;
  // What broke a forecast may not recur, so it is not extrapolated. A margin keeps time linear however uneven the file.
  const Index spare = buffer.memory ? std::max(part(buffer.used, rest), part(needed, std::min(0.5, 4 * rest)))
                                    : part(needed, rest + outlook * std::min(0.03, rest));
  requests_.push_back({&buffer, round_up(std::max<Index>(needed + spare, 1), alignment)});
}

void Reallocation::trim(const std::vector<GrowingBuffer*>& buffers) {
  Index used = 0;
  Index capacity = 0;
  for (const GrowingBuffer* buffer : buffers) {
    used += round_up(buffer->used + 1, alignment);
    capacity += buffer->capacity;
  }
  if (capacity - used <= std::max(used / 4, Index{1} << 20)) return;
  for (GrowingBuffer* buffer : buffers) requests_.push_back({buffer, round_up(buffer->used + 1, alignment)});
}

bool Reallocation::apply() {
  const std::vector<Request> requests = std::exchange(requests_, {});
  for (auto first = requests.begin(), end = first; first != requests.end(); first = end) {
    Index bytes = 0;
    for (; end != requests.end() && (end == first || bytes + end->capacity <= most_shared_bytes); ++end) {
      bytes += end->capacity;
    }
    move_together({first, end}, bytes);
  }
  return !requests.empty();
}

void Reallocation::move_together(std::span<const Request> requests, Index bytes) const {
  const Buffer shared = allocate(call_.space(), "trommel::column", bytes);
  char* next = static_cast<char*>(shared.get());
  if (call_.memory() == Memory::host) for_each(call_, "trommel::touch_pages", bytes / huge_page_bytes, TouchPage{next});

  std::vector<Buffer> old;
  for (const auto& [buffer, capacity] : requests) {
    copy(call_.space(), next, buffer->memory.get(), buffer->used);
    if (buffer->memory) old.push_back(buffer->memory);
    buffer->memory = Buffer(shared, std::exchange(next, next + capacity));
    buffer->capacity = capacity;
  }
  if (!old.empty()) call_.wait();
}

}  // namespace trommel::detail
