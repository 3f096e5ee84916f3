#pragma once

#include "core/atomics.hpp"
#include "cuda/encode.hpp"
#include "scan/scan.hpp"

namespace trommel::detail {

struct KeyRange {
  std::uint64_t least;
  std::uint64_t greatest;
};

/// The least and greatest of `keys[i] ^ flip`. Flipping the top bit orders signed keys as unsigned words.
struct FindRange {
  using value_type = KeyRange;
  Integers keys;
  std::uint64_t flip;

  KOKKOS_FUNCTION static void init(KeyRange& range) { range = {~std::uint64_t{0}, 0}; }
  KOKKOS_FUNCTION static void join(KeyRange& range, const KeyRange& other) {
    range = {min_of(range.least, other.least), max_of(range.greatest, other.greatest)};
  }
  KOKKOS_FUNCTION void operator()(Index i, KeyRange& range) const { join(range, {keys[i] ^ flip, keys[i] ^ flip}); }
};

template <class Set>
struct InsertKeys {
  Set set;
  Integers keys;
  KOKKOS_FUNCTION void operator()(Index i) const { set.template insert<KokkosAtomics>(keys[i]); }
};

template <class Set, class Code>
struct LookUpKeys {
  Set set;
  Integers keys;
  Code* codes;
  KOKKOS_FUNCTION void operator()(Index i) const { codes[i] = static_cast<Code>(set.rank(keys[i])); }
};

struct RankWords : Sum<Index> {
  KeyBitmap::Word* words;
  [[nodiscard]] KOKKOS_FUNCTION Index load(Index w) const { return count_ones(words[w].bits); }
  KOKKOS_FUNCTION void store(Index w, Index rank, Index /*through*/) const { words[w].rank = rank; }
};

/// A thread lists the members among `Bits` bits.
template <int Bits>
struct ListBitmap {
  static constexpr Index parts = 64 / Bits;
  KeyBitmap set;
  std::uint64_t* dictionary;

  KOKKOS_FUNCTION void operator()(Index part) const {
    const KeyBitmap::Word word = set.words[part / parts];
    const Index first_bit = part % parts * Bits;
    Index rank = word.rank + count_ones(word.bits & low_bits(first_bit));
    for (std::uint64_t bits = word.bits >> first_bit & low_bits(Bits); bits != 0; bits &= bits - 1) {
      dictionary[rank++] = set.least + part * Bits + trailing_zeros(bits);
    }
  }
};

struct ListTable : Sum<Index> {
  const KeyTable::Slot* slots;
  std::uint64_t* distances;

  [[nodiscard]] KOKKOS_FUNCTION Index load(Index s) const { return slots[s].distance != 0 ? 1 : 0; }
  KOKKOS_FUNCTION void store(Index s, Index before, Index through) const {
    if (through != before) distances[before] = slots[s].distance;
  }
};

struct RankTable {
  KeyTable set;
  const std::uint64_t* sorted_distances;  // of all members but the least
  std::uint64_t* dictionary;

  KOKKOS_FUNCTION void operator()(Index rank) const {
    const std::uint64_t distance = rank == 0 ? 0 : sorted_distances[rank - 1];
    dictionary[rank] = set.least + distance;
    if (rank > 0) set.slot_of(distance).rank = rank;
  }
};

template <class Space>
struct PortableEncode : Steps<Space> {
  /// Waits.
  [[nodiscard]] KeyRange find_range(const Input& keys, std::uint64_t flip) const {
    KeyRange found{};
    Kokkos::parallel_reduce("trommel::find_range", range(this->exec, keys.size), FindRange{as_integers(keys), flip},
                            found);
    return found;
  }

  template <class Set>
  void insert_keys(const Set& set, Integers keys, Index size) const {
    for_each(this->exec, "trommel::insert_keys", size, InsertKeys<Set>{set, keys});
  }

  void list_bitmap(const KeyBitmap& set, Index words, std::uint64_t* dictionary) const {
    // On a GPU, few bits to a thread keep the writes of neighbouring threads adjacent.
    using List = ListBitmap<is_host<Space> ? 64 : 4>;
    for_each(this->exec, "trommel::list_bitmap", words * List::parts, List{set, dictionary});
  }

  template <class Set, class Code>
  void look_up_keys(const Set& set, Integers keys, Index size, Code* codes) const {
    for_each(this->exec, "trommel::look_up_keys", size, LookUpKeys<Set, Code>{set, keys, codes});
  }
};

template <class Space>
struct CudaEncode : PortableEncode<Space> {
  template <class Set>
  void insert_keys(const Set& set, Integers keys, Index size) const {
    cuda::insert_keys(queue_of(*this), set, keys, size);
  }

  template <class Set, class Code>
  void look_up_keys(const Set& set, Integers keys, Index size, Code* codes) const {
    cuda::look_up_keys(queue_of(*this), set, keys, size, codes);
  }
};

}  // namespace trommel::detail
