// Two sets of integer keys that tell each member's rank. Threads insert concurrently; ranks are filled in afterwards.
// Both work on a key's distance from the least key, which is unsigned and keeps the order.
#pragma once

#include "common/hash.hpp"

namespace trommel {

/// For keys that fill much of their range: a bit for each. It stays in cache where an array of ranks would not.
struct KeyBitmap {
  struct alignas(16) Word {
    std::uint64_t bits;
    Index rank;  // of its first member
  };

  Word* words;
  std::uint64_t least;

  template <class Atomics>
  TROMMEL_FUNCTION void insert(std::uint64_t key) const {
    std::uint64_t* bits = &words[(key - least) / 64].bits;
    const std::uint64_t bit = std::uint64_t{1} << (key - least) % 64;
    if ((Atomics::load(bits) & bit) == 0) Atomics::bit_or(bits, bit);
  }

  [[nodiscard]] TROMMEL_FUNCTION Index rank(std::uint64_t key) const {
    const Word word = words[(key - least) / 64];
    return word.rank + count_ones(word.bits & ((std::uint64_t{1} << (key - least) % 64) - 1));
  }
};

/// For scattered keys: linear probing. A distance of zero marks a free slot, so the least key, of rank 0, needs none.
struct KeyTable {
  struct alignas(16) Slot {
    std::uint64_t distance;
    Index rank;
  };

  Slot* slots;
  std::uint64_t slot_mask;
  std::uint64_t least;
  Index most_probes;
  std::uint32_t* overflowed;  // set once a key has needed more

  template <class Atomics>
  TROMMEL_FUNCTION void insert(std::uint64_t key) const {
    constexpr Index probes_before_doubt = 16;
    const std::uint64_t distance = key - least;
    if (distance == 0) return;
    for (Index probe = 0; probe < most_probes; ++probe) {
      std::uint64_t* slot = &slots[(hash(distance) + probe) & slot_mask].distance;
      std::uint64_t found = Atomics::load(slot);
      if (found == 0) found = Atomics::compare_and_swap(slot, found, distance);
      if (found == 0 || found == distance) return;
      if (probe == probes_before_doubt && Atomics::load(overflowed) != 0) return;
    }
    Atomics::store(overflowed, 1U);
  }

  /// `distance` must be that of a member other than the least.
  [[nodiscard]] TROMMEL_FUNCTION Slot& slot_of(std::uint64_t distance) const {
    std::uint64_t at = hash(distance);
    while (slots[at & slot_mask].distance != distance) ++at;
    return slots[at & slot_mask];
  }

  [[nodiscard]] TROMMEL_FUNCTION Index rank(std::uint64_t key) const {
    return key == least ? 0 : slot_of(key - least).rank;
  }
};

}  // namespace trommel
