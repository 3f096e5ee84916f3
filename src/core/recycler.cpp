#include "core/recycler.hpp"

#include "core/pages.hpp"

namespace trommel::detail {

Buffer Recycler::take(const AnySpace& space, Index bytes) {
  Blocks::node_type block = take_idle(bytes);
  if (block.empty()) {
    const Index size = bytes + bytes / 32;  // for a loop whose sizes drift upward
    Blocks one{{size, allocate(space, "trommel::column", size)}};
    block = one.extract(one.begin());
  }
  void* data = block.mapped().get();
  return {data, [home = weak_from_this(), kept = std::make_shared<Blocks::node_type>(std::move(block))](void*) {
            if (const auto recycler = home.lock()) recycler->give_back(std::move(*kept));
            *kept = {};
          }};
}

Recycler::Blocks::node_type Recycler::take_idle(Index bytes) {
  const std::scoped_lock lock(mutex_);
  const auto found = idle_.lower_bound(bytes);
  if (found != idle_.end() && found->first <= bytes + bytes / 8) {
    idle_bytes_ -= found->first;
    return idle_.extract(found);
  }
  // Idle memory that is of no use would only add to the peak.
  idle_.clear();
  idle_bytes_ = 0;
  return {};
}

void Recycler::give_back(Blocks::node_type block) noexcept {
  const std::scoped_lock lock(mutex_);
  if (idle_bytes_ + block.key() > most_idle_bytes) return;
  advise_huge_pages(block.mapped().get(), block.key(), MADV_FREE);
  idle_bytes_ += block.key();
  idle_.insert(std::move(block));
}

}  // namespace trommel::detail
