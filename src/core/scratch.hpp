#pragma once

#include <vector>

#include "core/memory.hpp"

namespace trommel::detail {

/// A stack of temporary memory. A request that does not fit gets a new block; when the call ends, the blocks are
/// exchanged for one that holds the deepest stack seen, so that the same call allocates nothing the next time.
/// Reusing memory needs no wait, because all work on it is ordered on one instance.
class Scratch {
 public:
  /// Gives back all that was taken during its lifetime.
  class Frame;

  void* take(const AnySpace& space, Index bytes);

  /// Leaves one block of at least `bytes`. Nothing may be taken.
  void reserve(const AnySpace& space, Index bytes);

  /// Merges the blocks, if nothing is taken.
  void settle(const AnySpace& space) noexcept;

  [[nodiscard]] Index capacity() const;

 private:
  struct Block {
    Buffer memory;
    Index bytes;
  };
  struct Top {
    std::size_t block = 0;
    Index offset = 0;
    Index depth = 0;  // bytes taken, without the gaps at the ends of blocks
  };

  std::vector<Block> blocks_;
  Top top_;
  Index deepest_ = 0;
};

class Scratch::Frame {
 public:
  explicit Frame(Scratch& scratch) : scratch_(scratch), top_(scratch.top_) {}
  Frame(const Frame&) = delete;
  Frame& operator=(const Frame&) = delete;
  ~Frame() { scratch_.top_ = top_; }

 private:
  Scratch& scratch_;
  Top top_;
};

}  // namespace trommel::detail
