// Scans and selections that read host memory once. Threads take blocks that fit their caches, in order. Each sums up
// its block, waits for the block before to pass on its prefix, passes on its own, and only then writes.
#pragma once

#include <atomic>
#include <cstring>
#include <thread>
#include <trommel/detail/for_each.hpp>
#include <trommel/detail/operands.hpp>

namespace trommel::detail {

template <class Value>
class Relay {
 public:
  explicit Relay(const Maybe<Value>& initial) : carried_(initial) {}

  /// Calls `body` for each block. A block is taken only by a thread that is running, so a wait always ends.
  template <class Space, class Body>
  void run(const Space& exec, const char* label, Index blocks, Body body) {
    const auto work = [&](Index worker) {
      for (Index block = 0; (block = next_.fetch_add(1, std::memory_order_relaxed)) < blocks;) body(block, worker);
    };
    if (blocks <= 1) return work(0);  // sooner done than threads are woken
    for_each(exec, label, min_of<Index>(blocks, exec.concurrency()), work);
    exec.fence(label);
  }

  /// Returns all that precedes the block. Every block must call this once.
  template <class Operator>
  Maybe<Value> pass(Index block, const Operator& op, const Value& total) {
    constexpr int patience = 1 << 12;  // beyond which the thread ahead has likely lost its core
    for (int tries = 0; turn_.load(std::memory_order_acquire) != block; tries += tries < patience ? 1 : 0) {
      if (tries == patience) std::this_thread::yield();
    }
    const Maybe<Value> before = carried_;
    carried_ = {append(op, before, total), true};
    turn_.store(block + 1, std::memory_order_release);
    return before;
  }

  [[nodiscard]] const Value& total() const { return carried_.value; }

 private:
  alignas(64) std::atomic<Index> next_ = 0;
  alignas(64) std::atomic<Index> turn_ = 0;
  Maybe<Value> carried_;
};

constexpr Index relay_block_bytes = 128 << 10;

/// `reduce(begin, end)` returns a block's total, and `scan(begin, end, prefix)` all through its last element.
template <class Space, class Operator, class Reduce, class Scan>
auto relay_blocks(const Space& exec, const char* label, const Operator& op, Index size, Reduce reduce, Scan scan) {
  using Value = typename Operator::Value;
  const Index length = exec.concurrency() == 1 ? size + 1 : ceil_div(relay_block_bytes, sizeof(Value));
  Value total = op.initial().value;
  Relay<Value> relay(op.initial());
  relay.run(exec, label, ceil_div(size, length), [&](Index block, Index /*worker*/) {
    const Index begin = block * length;
    const Index end = min_of(size, begin + length);
    // No block waits for the last one's total.
    const Value through = scan(begin, end, relay.pass(block, op, reduce(begin, end == size ? begin + 1 : end)));
    if (end == size) total = through;
  });
  return total;
}

template <class Space, OrderedScan Scan>
void relay_scan(const Space& exec, const char* label, const Scan& scan, Extent extent, typename Scan::Value* total) {
  // The copy is one that the stores cannot alias.
  const auto all = relay_blocks(
      exec, label, scan, extent.size(), [&](Index begin, Index end) { return reduce_serially(scan, begin, end); },
      [&](Index begin, Index end, const auto& prefix) { return scan_serially(Scan(scan), begin, end, prefix); });
  if (total != nullptr) *total = all;
}

template <class Space, class T, class Keep, class Take>
void relay_copy_if(const Space& exec, const char* label, const CopyIf<T, Keep>& copy, Extent extent,
                   const Take& take_scratch) {
  constexpr Index length = ceil_div(relay_block_bytes, sizeof(T));
  const Index size = extent.size();
  const Index blocks = ceil_div(size, length);
  T* buffers = static_cast<T*>(take_scratch(min_of<Index>(blocks, exec.concurrency()) * length * sizeof(T)));
  Relay<Index> relay({0, true});
  relay.run(exec, label, blocks, [&](Index block, Index worker) {
    const CopyIf<T, Keep> own = copy;
    T* buffer = buffers + worker * length;
    Index kept = 0;
    for (Index i = block * length, end = min_of(size, i + length); i < end; ++i) {
      buffer[kept] = own.from[i];  // whether kept or not, which spares a branch
      kept += own.keep(own.from[i]) ? 1 : 0;
    }
    const Index first = relay.pass(block, Sum<Index>(), kept).value;
    if (kept > 0 && first + kept <= own.capacity) std::memcpy(own.to + first, buffer, kept * sizeof(T));
  });
  *copy.count = relay.total();
}

}  // namespace trommel::detail
