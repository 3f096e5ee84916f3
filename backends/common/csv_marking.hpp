// From text to marks.
//
// A strip is first marked from a guess at its state, which also yields its StateMap. Once the maps have been scanned,
// the few strips whose guess was wrong are marked again.
#pragma once

#include "common/csv_marks.hpp"

namespace trommel::csv {

/// Whether only blanks, and delimiters if they are allowed, stand between a position and the next break.
TROMMEL_FUNCTION bool is_blank_until_break(const Text& text, const Dialect& dialect, std::uint32_t at,
                                           bool allows_delimiters) {
  while (dialect.is_delimiter(text[at]) ? allows_delimiters : is_blank(text[at])) ++at;
  return text[at] == '\n' || text[at] == '\r' || dialect.is_delimiter(text[at]);
}

/// As far as a block can tell by itself: at its last byte, the answer may depend on the next block.
template <class Word>
struct Suspects {
  Word ignorable;
  Word empty_so_far;  // at most the last byte
  Word misquoted = 0;

  TROMMEL_HOT_FUNCTION Suspects(const BlockOf<Word>& block, const SplitOf<Word>& found)
      : ignorable(found.record_starts & block.comments), empty_so_far(0) {
    const Word fillers = (block.blanks | block.breaks) & ~block.line_ends;
    const Word still_empty = through_runs(found.record_starts, fillers);
    ignorable = ignorable | (still_empty & block.line_ends);
    empty_so_far = still_empty & fillers & std::uint64_t{1} << 63;
    if (!any(found.closing != 0U)) return;
    const Word blanks = block.blanks & ~block.breaks;
    const Word closed = (found.closing & ~(block.quotes >> 1)) | (through_runs(found.closing << 1, blanks) & blanks);
    misquoted = closed & ~((blanks | block.breaks) >> 1);
  }
};

/// `next` is the position of the next block.
TROMMEL_HOT_FUNCTION Oddities find_oddities(const Text& text, const Dialect& dialect, std::uint32_t next,
                                            const Block& block, const Split& found) {
  constexpr std::uint64_t top = std::uint64_t{1} << 63;
  const Suspects suspects(block, found);
  Oddities odd{suspects.ignorable, suspects.misquoted, block.miscoded};
  if (suspects.empty_so_far != 0 && is_blank_until_break(text, dialect, next, true)) odd.ignorable |= top;
  if ((odd.misquoted & top) != 0) {
    const bool is_pair = (found.closing & top) != 0 && text[next] == dialect.quote;
    if (is_pair || is_blank_until_break(text, dialect, next, false)) odd.misquoted ^= top;
  }
  return odd;
}

/// Nearly every strip is plain: away from the text's ends, in a dialect that hides no bytes.
TROMMEL_FUNCTION bool is_plain(const Marks& marks, std::uint32_t strip) {
  return is_inner(marks.text, strip * strip_bytes, (strip + 1) * strip_bytes) && !marks.dialect.hides_bytes();
}

/// The rules for one block. For a plain strip they compile without the rare cases, and then fit a processor's
/// registers.
template <class Bytes, bool IsPlain>
class BlockMarker {
 public:
  TROMMEL_HOT_FUNCTION explicit BlockMarker(const Marks& marks) : marks_(marks) {
    if (IsPlain) marks_.dialect.escape = marks_.dialect.comment = absent;
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION Block classify(std::uint32_t block) const {
    if constexpr (IsPlain) return classify_inner<Bytes>(marks_.text, marks_.dialect, block * block_bytes);
    return classify_any<Bytes>(marks_.text, marks_.dialect, block * block_bytes);
  }

  [[nodiscard]] TROMMEL_HOT_FUNCTION StateMap map(const Block& masks) const {
    return StateMap::of(masks, marks_.dialect);
  }

  struct Survey {
    State entry;
    StateMap map;
  };

  /// Follows a strip from block `from` on, given a guess outside quotes and the map so far. The first quotes may
  /// overrule the guess. Quotes soon lead every entry to one state; the map is then constant, but its state not yet the
  /// last.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Survey survey(std::uint32_t strip, std::uint32_t from, Survey so_far) const {
    bool may_overrule = strip > 0;
    for (; from < strip_blocks && !so_far.map.is_constant(); ++from) {
      const Block masks = classify(strip * strip_blocks + from);
      if (may_overrule && masks.quotes != 0) {
        may_overrule = false;
        if (seems_quoted(masks, so_far.map(so_far.entry))) so_far.entry = State::quoted;
      }
      so_far.map = so_far.map.then(map(masks));
    }
    return so_far;
  }

  struct Marked {
    Counts counts;
    Oddities oddities;
    State exit;
  };

  /// Stores the block's three bitmaps.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Marked mark(std::uint32_t block, const Block& masks, State entry) const {
    const Split found = IsPlain ? split_at_quotes(masks, entry) : split(masks, entry);
    marks_.field_end_words[block] = found.field_ends;
    marks_.record_end_words[block] = found.record_ends;
    marks_.dropped_words[block] = found.dropped;
    const Oddities odd = find_oddities(marks_.text, marks_.dialect, (block + 1) * block_bytes, masks, found);
    const auto ones = [](std::uint64_t bits) { return static_cast<std::uint32_t>(count_ones(bits)); };
    return {{ones(found.field_ends), ones(found.record_ends), ones(found.dropped), ones(masks.line_ends),
             odd.any() ? 1U : 0U},
            odd,
            found.exit()};
  }

 private:
  Marks marks_;  // a copy, which the stores cannot alias
};

/// For one thread that has the whole strip.
TROMMEL_FUNCTION void store_oddities(const Marks& marks, std::uint32_t block, const Oddities& oddities,
                                     bool is_first_of_strip) {
  for (std::uint32_t b = 0; b < strip_blocks && is_first_of_strip; ++b) {
    marks.oddities[block / strip_blocks * strip_blocks + b] = {};
  }
  marks.oddities[block] = oddities;
}

/// Marks a strip on one thread.
template <class Bytes, bool IsPlain>
class StripMarker {
 public:
  TROMMEL_HOT_FUNCTION StripMarker(const Marks& marks, std::uint32_t strip, State entry)
      : marks_(marks), blocks_(marks), first_(strip * strip_blocks), entry_(entry), state_(entry) {}

  /// Returns the state after the strip.
  TROMMEL_HOT_FUNCTION State mark(std::uint32_t from = 0) {
    for (std::uint32_t block = first_ + from; block < first_ + strip_blocks; ++block) {
      mark_block(block, blocks_.classify(block));
    }
    marks_.counts[first_ / strip_blocks] = total_;
    marks_.entries[first_ / strip_blocks] = entry_;
    return state_;
  }

  /// The entry is a guess outside quotes, which the strip's first quotes may overrule. Also stores the strip's map.
  TROMMEL_HOT_FUNCTION void guess() {
    std::uint32_t done = 0;
    for (; IsPlain && done < strip_blocks; ++done) {
      const Block masks = blocks_.classify(first_ + done);
      if (masks.quotes != 0 || ~masks.blanks == 0) break;
      mark_block(first_ + done, masks);
    }
    const auto [entry, map] = blocks_.survey(
        first_ / strip_blocks, done, {entry_, done > 0 ? StateMap::without_quotes(state_) : StateMap::of_nothing()});
    if (entry != entry_) {
      entry_ = state_ = entry;
      total_ = {};
      done = 0;
    }
    const State exit = mark(done);
    marks_.maps[first_ / strip_blocks] = map.is_constant() ? StateMap::always(exit) : map;
  }

 private:
  TROMMEL_HOT_FUNCTION void mark_block(std::uint32_t block, const Block& masks) {
    const auto marked = blocks_.mark(block, masks, state_);
    if (__builtin_expect(marked.oddities.any(), 0)) {
      store_oddities(marks_, block, marked.oddities, total_.odd_blocks == 0);
    }
    total_ = total_ + marked.counts;
    state_ = marked.exit;
  }

  const Marks& marks_;
  BlockMarker<Bytes, IsPlain> blocks_;
  std::uint32_t first_;
  State entry_;
  State state_;
  Counts total_{};
};

template <class Bytes>
TROMMEL_HOT_FUNCTION void guess_strip(const Marks& marks, std::uint32_t strip) {
  const State entry = likely_state(marks.text, marks.dialect, strip * strip_bytes);
  if (is_plain(marks, strip)) return StripMarker<Bytes, true>(marks, strip, entry).guess();
  StripMarker<Bytes, false>(marks, strip, entry).guess();
}

/// Returns the state after the strip.
template <class Bytes>
TROMMEL_HOT_FUNCTION State mark_strip(const Marks& marks, std::uint32_t strip, State entry) {
  if (is_plain(marks, strip)) return StripMarker<Bytes, true>(marks, strip, entry).mark();
  return StripMarker<Bytes, false>(marks, strip, entry).mark();
}

}  // namespace trommel::csv
