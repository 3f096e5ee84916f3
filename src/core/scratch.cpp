#include "core/scratch.hpp"

#include <algorithm>

#include "common/base.hpp"

namespace trommel::detail {
namespace {

constexpr Index alignment = 256;
constexpr Index least_block = Index{1} << 20;

/// A little more than asked for, so that a loop whose sizes drift upward does not allocate on every turn.
Index with_headroom(Index bytes) { return std::max(least_block, round_up(bytes + bytes / 32, alignment)); }

}  // namespace

void* Scratch::take(const AnySpace& space, Index bytes) {
  bytes = round_up(bytes, alignment);
  if (top_.offset > 0 && top_.offset + bytes > blocks_[top_.block].bytes) {
    ++top_.block;
    top_.offset = 0;
  }
  // Nothing is taken from here on. Blocks that are too small go, so that growing requests do not add up.
  while (top_.offset == 0 && top_.block < blocks_.size() && bytes > blocks_[top_.block].bytes) {
    blocks_.erase(blocks_.begin() + static_cast<Index>(top_.block));
  }
  if (top_.block == blocks_.size()) {
    const Index size = with_headroom(bytes);
    blocks_.push_back({allocate(space, "trommel::scratch", size), size});
  }
  void* taken = static_cast<char*>(blocks_[top_.block].memory.get()) + top_.offset;
  top_.offset += bytes;
  top_.depth += bytes;
  deepest_ = std::max(deepest_, top_.depth);
  return taken;
}

void Scratch::reserve(const AnySpace& space, Index bytes) {
  const Frame frame(*this);
  take(space, bytes);
}

void Scratch::settle(const AnySpace& space) noexcept {
  if (top_.depth > 0 || blocks_.size() <= 1) return;
  blocks_.clear();
  try {
    reserve(space, deepest_);
  } catch (const std::exception&) {
    deepest_ = 0;  // The call's work is done. The next one asks for what it needs, and reports a failure.
  }
}

Index Scratch::capacity() const {
  Index bytes = 0;
  for (const Block& block : blocks_) bytes += block.bytes;
  return bytes;
}

}  // namespace trommel::detail
