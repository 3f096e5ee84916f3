#pragma once

#include <map>
#include <mutex>

#include "core/memory.hpp"

namespace trommel::detail {

/// Large results in host memory, once they are freed, for the next to use. Fresh pages would first be cleared, which
/// takes as long as writing them. The system can take back those that are idle whenever it is short of memory.
class Recycler : public std::enable_shared_from_this<Recycler> {
 public:
  static constexpr Index least_bytes = 2 * huge_page_bytes;
  static constexpr Index most_idle_bytes = Index{2} << 30;

  /// The buffer may outlive this, and any thread may free it.
  Buffer take(const AnySpace& space, Index bytes);

 private:
  using Blocks = std::multimap<Index, Buffer>;  // by size

  Blocks::node_type take_idle(Index bytes);
  void give_back(Blocks::node_type block) noexcept;

  std::mutex mutex_;
  Blocks idle_;
  Index idle_bytes_ = 0;
};

}  // namespace trommel::detail
