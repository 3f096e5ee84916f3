// Tables that threads fill with the rows of one side at once, and that then lead from any key to one row that has it.
#pragma once

#include "common/key_column.hpp"

namespace trommel {

/// What a table needs to know of a row's key.
struct Digest {
  std::uint64_t word;
  bool can_match;
};

/// One column of numbers, whose digest is the key itself.
struct NumberKeys {
  static constexpr bool is_exact = true;

  KeyColumn column;
  /// Between a signed type and uint64, a word with its top bit set stands for different numbers.
  bool drops_top_bit = false;

  [[nodiscard]] TROMMEL_HOT_FUNCTION Digest digest(Index row) const {
    const std::uint64_t word = column.word(row);
    return {word, !column.is_null(row) && (!drops_top_bit || word >> 63 == 0)};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION bool equals(Index row, const NumberKeys& others, Index other) const {
    return column.word(row) == others.column.word(other);
  }
};

/// Any columns, whose digest is a hash.
struct HashedKeys {
  static constexpr bool is_exact = false;

  const NumberKeys* parts;  // of which some may be strings
  int count;

  [[nodiscard]] TROMMEL_HOT_FUNCTION Digest digest(Index row) const {
    std::uint64_t state = 0;
    for (int k = 0; k < count; ++k) {
      const KeyColumn& column = parts[k].column;
      const Digest part = column.is_text() ? Digest{0, !column.is_null(row)} : parts[k].digest(row);
      if (!part.can_match) return part;
      state = column.is_text() ? hash(column.text(row), state) : hash(state ^ part.word) + k;
    }
    return {state, true};
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION bool equals(Index row, const HashedKeys& others, Index other) const {
    for (int k = 0; k < count; ++k) {
      const KeyColumn& column = parts[k].column;
      const bool is_equal = column.is_text() ? column.text(row) == others.parts[k].column.text(other)
                                             : parts[k].equals(row, others.parts[k], other);
      if (!is_equal) return false;
    }
    return true;
  }

  void prefetch(int hop, Index row) const {
    for (int k = 0; k < count; ++k) {
      const KeyColumn& column = parts[k].column;
      if (hop == 0) column.prefetch_entry(row);
      if (hop == 1 && column.is_text()) trommel::prefetch(column.text(row));
    }
  }
};

/// Linear probing, at most half full. One atomic operation claims a slot, with a row and some bits of its hash. Those
/// spare most comparisons of keys that differ, and never replace one.
template <class Keys>
struct HashTable {
  static constexpr int hops = Keys::is_exact ? 1 : 3;
  static constexpr int row_bits = 40;
  static constexpr std::uint64_t vacant = ~std::uint64_t{0};

  struct HashedSlot {
    std::uint64_t claim;
  };
  struct alignas(16) ExactSlot {
    std::uint64_t claim;
    std::uint64_t word;  // for `find`, which then reads nothing else
  };
  using Slot = std::conditional_t<Keys::is_exact, ExactSlot, HashedSlot>;

  Keys keys;
  Slot* slots;  // with every byte set, at first
  Index size;

  static Index size_for(Index rows) { return round_up(2 * rows + 1, bucket_slots); }

  /// Returns the row that stands for the key, which is this one if the key is new.
  template <class Atomics>
  TROMMEL_HOT_FUNCTION Index insert(Index row, std::uint64_t word) const {
    const std::uint64_t hashed = hash_of(word);
    for (Index at = home(hashed);; at = after(at)) {
      // A claim never changes, so one from a cache will do, and keeps a frequent key from queueing on its slot.
      std::uint64_t claim = Atomics::load_cached(&slots[at].claim);
      if (claim == vacant) claim = Atomics::compare_and_swap(&slots[at].claim, vacant, hashed << row_bits | row);
      if (claim == vacant) {
        if constexpr (Keys::is_exact) slots[at].word = word;
        return row;
      }
      if (agrees(claim, hashed) && keys.equals(row_of(claim), keys, row)) return row_of(claim);
    }
  }

  /// The row that stands for the key of one of `others`, or no_row.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index find(const Keys& others, Index other, std::uint64_t word) const {
    if constexpr (Keys::is_exact) {
      return find_word(word);
    } else {
      return find_equal(others, other, word);
    }
  }

  /// The slots at home, and then the keys of the likeliest row among them.
  template <class Atomics>
  void prefetch(int hop, std::uint64_t word) const {
    Slot* bucket = slots + home(hash_of(word));
    if (hop == 0) return prefetch_line(bucket);
    if constexpr (!Keys::is_exact) {
      std::uint64_t likeliest = vacant;
      for (int k = 0; k < bucket_slots; ++k) {
        const std::uint64_t claim = Atomics::load(&bucket[k].claim);
        likeliest = min_of(likeliest, claim | all_if(!agrees(claim, word)));
      }
      if (likeliest != vacant) keys.prefetch(hop - 1, row_of(likeliest));
    }
  }

 private:
  static constexpr int bucket_slots = 4;
  // A GPU stops at the first match, to save loads. The host reads on, to save branches that it cannot predict.
#ifdef __CUDA_ARCH__
  static constexpr int compared_at_once = 1;
#else
  static constexpr int compared_at_once = bucket_slots;
#endif

  [[nodiscard]] TROMMEL_HOT_FUNCTION Index find_word(std::uint64_t word) const {
    for (Index at = home(hash_of(word));; at = after(at + compared_at_once - 1)) {
      std::uint64_t found = vacant;
      Slot slot{};
      for (int k = 0; k < compared_at_once; ++k) {
        slot = slots[at + k];
        found &= slot.claim | all_if(slot.word != word);
      }
      if (found != vacant) return row_of(found);
      if (slot.claim == vacant) return no_row;
    }
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Index find_equal(const Keys& others, Index other, std::uint64_t hashed) const {
    for (Index at = home(hashed);; at = after(at + bucket_slots - 1)) {
      unsigned agreeing = 0;
      for (int k = 0; k < bucket_slots; ++k) agreeing |= (agrees(slots[at + k].claim, hashed) ? 1U : 0U) << k;
      for (; agreeing != 0; agreeing &= agreeing - 1) {
        const std::uint64_t claim = slots[at + trailing_zeros(agreeing)].claim;
        if (claim != vacant && keys.equals(row_of(claim), others, other)) return row_of(claim);
      }
      if (slots[at + bucket_slots - 1].claim == vacant) return no_row;
    }
  }

  TROMMEL_HOT_FUNCTION static std::uint64_t all_if(bool holds) { return -std::uint64_t{holds}; }
  TROMMEL_HOT_FUNCTION static std::uint64_t hash_of(std::uint64_t word) { return Keys::is_exact ? hash(word) : word; }
  TROMMEL_HOT_FUNCTION static Index row_of(std::uint64_t claim) {
    return static_cast<Index>(claim & low_bits(row_bits));
  }
  TROMMEL_HOT_FUNCTION static bool agrees(std::uint64_t claim, std::uint64_t hashed) {
    return claim >> row_bits == hashed << row_bits >> row_bits;
  }

  /// At the start of a bucket, within which most searches then end.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index home(std::uint64_t hashed) const {
    return static_cast<Index>(multiply_high(hashed, size)) & -Index{bucket_slots};
  }
  [[nodiscard]] TROMMEL_HOT_FUNCTION Index after(Index at) const { return at + 1 == size ? 0 : at + 1; }
};

/// For numbers that fill much of their range: a slot for each. Without slots, it answers with a key's place in the
/// range instead of a row, and whether or not one has it.
template <class Row>
struct DirectTable {
  static constexpr int hops = 1;

  NumberKeys keys;
  Row* slots;  // no_row, at first
  Index size;
  std::uint64_t least;

  template <class Atomics>
  TROMMEL_HOT_FUNCTION Index insert(Index row, std::uint64_t word) const {
    if (slots == nullptr) return static_cast<Index>(word - least);
    Row leader = Atomics::load_cached(slots + (word - least));
    if (leader == no_row) leader = Atomics::compare_and_swap(slots + (word - least), leader, static_cast<Row>(row));
    return leader == no_row ? row : leader;
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Index find(const NumberKeys& /*others*/, Index /*other*/,
                                                std::uint64_t word) const {
    if (!covers(word)) return no_row;
    return slots == nullptr ? static_cast<Index>(word - least) : slots[word - least];
  }

  template <class Atomics>
  void prefetch(int /*hop*/, std::uint64_t word) const {
    if (slots != nullptr && covers(word)) prefetch_line(slots + (word - least));
  }

 private:
  [[nodiscard]] TROMMEL_HOT_FUNCTION bool covers(std::uint64_t word) const {
    return word - least < static_cast<std::uint64_t>(size);
  }
};

/// Tells the host that a key was inserted twice.
struct Repeats {
  Index* is_unreported;  // not zero at first; it keeps all but a few threads from writing to the host
  Index* reply;

  template <class Atomics>
  TROMMEL_HOT_FUNCTION void report() const {
    if (Atomics::load_cached(is_unreported) == 0 || Atomics::load(is_unreported) == 0) return;
    Atomics::store(is_unreported, Index{0});
    Atomics::store(reply, Index{1});
  }
};

/// A step that writes a table's answer for each row: for its own rows as it takes them in, or for others afterwards.
template <class Table, class Row, bool Inserts>
struct Consult {
  Table table;
  decltype(Table::keys) keys;
  Row* answers;
  Repeats repeats{};

  template <class Atomics>
  [[nodiscard]] TROMMEL_HOT_FUNCTION Row answer(Index row, Digest digest) const {
    if (!digest.can_match) return no_row;
    if constexpr (Inserts) {
      const Index leader = table.template insert<Atomics>(row, digest.word);
      if (leader != row) repeats.report<Atomics>();
      return static_cast<Row>(leader);
    } else {
      return static_cast<Row>(table.find(keys, row, digest.word));
    }
  }
};

}  // namespace trommel
