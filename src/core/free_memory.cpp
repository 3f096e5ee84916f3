#include "core/free_memory.hpp"

#include <filesystem>
#include <fstream>

#include "core/steps.hpp"
#include "cuda/memory.hpp"

namespace trommel::detail {
namespace {

constexpr Index unknown = std::numeric_limits<Index>::max();

/// What follows `label` on the first line that has it.
template <class T>
std::optional<T> read_entry(const std::filesystem::path& file, std::string_view label) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t at = line.find(label);
    if (T value{}; at != std::string::npos && std::istringstream(line.substr(at + label.size())) >> value) return value;
  }
  return std::nullopt;
}

/// Where each version of control groups keeps a process's group, the group's limit, and what it cannot give back.
struct GroupFiles {
  const char* membership;
  const char* root;
  const char* limit;
  const char* used;
};
constexpr GroupFiles versions[] = {{"::", "/sys/fs/cgroup", "memory.max", "anon "},
                                   {":memory:", "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "}};

/// Linux grants an allocation beyond this, and kills the process that touches it. Batch systems and containers set
/// their limits on a control group, or on one above it.
Index free_host_bytes() {
  const auto kibibytes = read_entry<Index>("/proc/meminfo", "MemAvailable:");
  Index free = kibibytes ? *kibibytes * 1024 : unknown;
  for (const GroupFiles& files : versions) {
    const std::filesystem::path own = read_entry<std::string>("/proc/self/cgroup", files.membership).value_or("");
    std::filesystem::path group = files.root;
    for (const auto& part : own) {
      group /= part.relative_path();
      if (const auto limit = read_entry<Index>(group / files.limit, "")) {
        free = std::min(free, *limit - read_entry<Index>(group / "memory.stat", files.used).value_or(0));
      }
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
