#include <list>
#include <mutex>
#include <trommel/context.hpp>

#include "core/text.hpp"
#include "core/workspace.hpp"

namespace trommel {
namespace {

using detail::AnySpace;
using detail::Workspace;

/// The workspaces of the bare instances used most recently. It holds no instance, since their streams are the user's
/// to destroy, and it lends a workspace only to the instance whose work may still be running in it.
class WorkspaceCache {
 public:
  static constexpr std::size_t most_workspaces = 4;
  static constexpr Index most_scratch_bytes = Index{4} << 30;

  static WorkspaceCache& instance() {
    static WorkspaceCache cache;
    return cache;
  }

  std::unique_ptr<Workspace> take(const AnySpace& space) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(entries_, id_of(space), &Entry::id);
    if (found == entries_.end()) return nullptr;
    auto workspace = std::move(found->workspace);
    entries_.erase(found);
    return workspace;
  }

  void put(const AnySpace& space, std::unique_ptr<Workspace> workspace) {
    if (workspace->scratch.capacity() > most_scratch_bytes) return;
    const std::scoped_lock lock(mutex_);
    entries_.push_front({id_of(space), std::move(workspace)});
    while (entries_.size() > most_workspaces || scratch_bytes() > most_scratch_bytes) entries_.pop_back();
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    entries_.clear();
  }

 private:
  struct Entry {
    std::uint32_t id;
    std::unique_ptr<Workspace> workspace;
  };

  WorkspaceCache() {
    Kokkos::push_finalize_hook([this] { clear(); });
  }

  static std::uint32_t id_of(const AnySpace& space) {
    return std::visit([](const auto& exec) { return Kokkos::Tools::Experimental::device_id(exec); }, space);
  }

  [[nodiscard]] Index scratch_bytes() const {
    Index bytes = 0;
    for (const Entry& entry : entries_) bytes += entry.workspace->scratch.capacity();
    return bytes;
  }

  std::mutex mutex_;
  std::list<Entry> entries_;
};

}  // namespace

Context::Context(ContextOptions options, AnySpace space)
    : space_(std::move(space)), path_(options.path), workspace_(std::make_unique<Workspace>()) {}

Context::Context(Context&&) noexcept = default;
Context& Context::operator=(Context&&) noexcept = default;
Context::~Context() = default;

Memory Context::memory() const {
  return std::visit([]<class Space>(const Space&) { return detail::memory_of<typename Space::memory_space>(); },
                    space_);
}

void Context::fence() const { detail::wait_for(space_); }

void Context::check() {
  if (const auto fault = workspace_->alarms.take_fault(space_)) throw Error(*fault);
}

Index Context::scratch_bytes() const { return workspace_->scratch.capacity(); }

void Context::reserve(Index bytes) {
  if (bytes < 0 || bytes > std::numeric_limits<Index>::max() / 2) {
    throw Error(detail::concat("trommel::Context::reserve: bytes is ", bytes, ", which is out of range"));
  }
  workspace_->scratch.reserve(space_, bytes);
  workspace_->alarms.reserve(space_);
}

void Context::release_scratch() {
  workspace_->alarms.release(space_);
  auto empty = std::make_unique<Workspace>();
  empty->alarms = std::move(workspace_->alarms);
  workspace_ = std::move(empty);
}

Context ContextRef::borrow(const AnySpace& space) {
  Context context(ContextOptions{}, space);
  if (auto cached = WorkspaceCache::instance().take(space)) context.workspace_ = std::move(cached);
  return context;
}

// NOLINTNEXTLINE(bugprone-exception-escape): std::visit throws only for a variant without a value
ContextRef::~ContextRef() {
  if (borrowed_) WorkspaceCache::instance().put(borrowed_->space_, std::move(borrowed_->workspace_));
}

void release_scratch() { WorkspaceCache::instance().clear(); }

}  // namespace trommel
