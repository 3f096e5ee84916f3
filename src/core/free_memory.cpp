#include "core/free_memory.hpp"

#include <filesystem>
#include <fstream>

#include "core/steps.hpp"
#include "cuda/memory.hpp"

namespace trommel::detail {
namespace {

constexpr Index unknown = std::numeric_limits<Index>::max();

/// What follows `label` on the first line that starts with it.
template <class T>
std::optional<T> read_entry(const std::filesystem::path& file, std::string_view label) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (T value{}; line.starts_with(label) && std::istringstream(line.substr(label.size())) >> value) return value;
  }
  return std::nullopt;
}

/// Linux grants an allocation beyond this, and kills the process that touches it. Batch systems and containers set
/// their limits on a control group, or on one above it.
Index free_host_bytes() {
  const auto kibibytes = read_entry<Index>("/proc/meminfo", "MemAvailable:");
  Index free = kibibytes ? *kibibytes * 1024 : unknown;
  std::filesystem::path group = "/sys/fs/cgroup";
  for (const auto& part : std::filesystem::path(read_entry<std::string>("/proc/self/cgroup", "0::").value_or(""))) {
    group /= part.relative_path();
    if (const auto limit = read_entry<Index>(group / "memory.max", "")) {
      free = std::min(free, *limit - read_entry<Index>(group / "memory.stat", "anon ").value_or(0));
    }
  }
  return std::max<Index>(free, 0);
}

}  // namespace

Index free_bytes(const AnySpace& space) {
  return std::visit(
      []<class Space>([[maybe_unused]] const Space& exec) {
        if constexpr (CudaSpace<Space>) {
          return cuda::free_bytes(exec.cuda_device());
        } else {
          return is_host<Space> ? free_host_bytes() : unknown;
        }
      },
      space);
}

}  // namespace trommel::detail
