#include "csv/buffers.hpp"

#include "core/steps.hpp"

namespace trommel::detail {
namespace {

constexpr Index alignment = 256;
/// Also the most that a column can keep alive of others that have been dropped.
constexpr Index most_shared_bytes = Index{1} << 30;

struct TouchPage {
  char* const* bytes;
  KOKKOS_FUNCTION void operator()(Index page) const { *bytes[page] = 0; }
};

std::uintptr_t page_of(const char* byte) { return reinterpret_cast<std::uintptr_t>(byte) / huge_page_bytes; }

}  // namespace

void Reallocation::reserve(GrowingBuffer& buffer, Index needed, double outlook) {
  if (call_.memory() == Memory::host && needed > buffer.touched) untouched_.push_back({&buffer, needed});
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
    for (; end != requests.end() && (end == first || bytes + end->bytes <= most_shared_bytes); ++end) {
      bytes += end->bytes;
    }
    move_together({first, end}, bytes);
  }
  touch_pages();
  return !requests.empty();
}

/// Threads that write side by side would all fault on one huge page, and each clear a page of its own for it. The first
/// chunk gets only its own pages, since it may show that the types were guessed wrong, and all is to start again.
void Reallocation::touch_pages() {
  std::vector<char*> bytes;  // one in each page, and none that is used
  for (const auto& [buffer, needed] : std::exchange(untouched_, {})) {
    const Index begin = std::max(buffer->touched, buffer->used);
    buffer->touched = buffer->used == 0 ? needed : buffer->capacity;
    if (begin >= buffer->touched) continue;
    for (Index at = begin; at < buffer->touched + huge_page_bytes; at += huge_page_bytes) {
      char* byte = buffer->as<char>() + std::min(at, buffer->touched - 1);
      if (bytes.empty() || page_of(bytes.back()) != page_of(byte)) bytes.push_back(byte);
    }
  }
  if (bytes.size() < 2) return;
  for_each(call_, "trommel::touch_pages", std::ssize(bytes), TouchPage{bytes.data()});
  call_.wait();
}

void Reallocation::move_together(std::span<const Request> requests, Index bytes) const {
  const Buffer shared = allocate(call_.space(), "trommel::column", bytes);
  char* next = static_cast<char*>(shared.get());

  std::vector<Buffer> old;
  for (const auto& [buffer, capacity] : requests) {
    copy(call_.space(), next, buffer->memory.get(), buffer->used);
    if (buffer->memory) old.push_back(buffer->memory);
    buffer->memory = Buffer(shared, std::exchange(next, next + capacity));
    buffer->capacity = capacity;
    buffer->touched = 0;
  }
  if (!old.empty()) call_.wait();
}

}  // namespace trommel::detail
