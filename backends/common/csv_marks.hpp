// The tokenizer's result: bitmaps over the text, with running counts every 2 KiB so that long distances are cheap.
//
// A strip is first marked from a guess at its state, which also yields its StateMap. Once the maps have been scanned,
// the few strips whose guess was wrong are marked again.
#pragma once

#include "common/csv_states.hpp"

namespace trommel::csv {

constexpr std::uint32_t strip_blocks = 32;
constexpr std::uint32_t strip_bytes = strip_blocks * block_bytes;

/// Of one strip; after the scan, of all before it.
struct Counts {
  std::uint32_t fields;
  std::uint32_t records;
  std::uint32_t dropped;
  std::uint32_t lines;
  std::uint32_t odd_blocks;

  TROMMEL_FUNCTION Counts operator+(const Counts& other) const {
    return {fields + other.fields, records + other.records, dropped + other.dropped, lines + other.lines,
            odd_blocks + other.odd_blocks};
  }
};

/// Bytes that keep their record from being an ordinary row.
struct Oddities {
  std::uint64_t ignorable;  // one in each comment and empty line
  std::uint64_t misquoted;  // one between a closing quote and the text that follows it
  std::uint64_t miscoded;

  [[nodiscard]] TROMMEL_FUNCTION bool any() const { return (ignorable | misquoted | miscoded) != 0; }
};

/// Whether only blanks, and delimiters if they are allowed, stand between a position and the next break.
TROMMEL_COLD_FUNCTION bool is_blank_until_break(Text text, Dialect dialect, std::uint32_t at, bool allows_delimiters) {
  while (dialect.is_delimiter(text[at]) ? allows_delimiters : is_blank(text[at])) ++at;
  return text[at] == '\n' || text[at] == '\r' || dialect.is_delimiter(text[at]);
}

TROMMEL_HOT_FUNCTION Oddities find_oddities(const Text& text, const Dialect& dialect, std::uint32_t first,
                                            const Block& block, const Split& found) {
  constexpr std::uint64_t top = std::uint64_t{1} << 63;
  const std::uint32_t next = first + block_bytes;

  const std::uint64_t fillers = (block.blanks | block.breaks) & ~block.line_ends;
  const std::uint64_t still_empty = through_runs(found.record_starts, fillers);
  std::uint64_t ignorable = (still_empty & block.line_ends) | (found.record_starts & block.comments);
  if ((still_empty & fillers & top) != 0 && is_blank_until_break(text, dialect, next, true)) ignorable |= top;
  if (found.closing == 0) return {ignorable, 0, block.miscoded};

  const std::uint64_t blanks = block.blanks & ~block.breaks;
  const std::uint64_t closed =
      (found.closing & ~(block.quotes >> 1)) | (through_runs(found.closing << 1, blanks) & blanks);
  std::uint64_t misquoted = closed & ~((blanks | block.breaks) >> 1);
  if ((misquoted & top) != 0) {
    const bool is_pair = (found.closing & top) != 0 && text[next] == dialect.quote;
    if (is_pair || is_blank_until_break(text, dialect, next, false)) misquoted ^= top;
  }
  return {ignorable, misquoted, block.miscoded};
}

/// One of the bitmaps, with its counts.
template <std::uint32_t Counts::* Count>
struct Bitmap {
  const std::uint64_t* words;
  const Counts* counts;
  std::uint32_t strips;

  /// How many bits are set from `begin` to just before `end`.
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t count(std::uint32_t begin, std::uint32_t end) const {
    return end - begin > strip_bytes ? rank(end) - rank(begin) : count_nearby(begin, end);
  }

  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t rank(std::uint32_t position) const {
    return counts[position / strip_bytes].*Count + count_nearby(position / strip_bytes * strip_bytes, position);
  }

  /// The position of the first bit that is set at or after `from`, passing over `skipped` of them. It must exist.
  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t find(std::uint32_t from, std::uint32_t skipped) const {
    std::uint32_t word = from / 64;
    std::uint64_t bits = words[word] >> from % 64 << from % 64;
    for (std::uint32_t ones = count_ones(bits); ones <= skipped; ones = count_ones(bits)) {
      skipped -= ones;
      if (++word % strip_blocks == 0) word = strip_blocks * find_strip(word / strip_blocks, skipped);
      bits = words[word];
    }
    for (; skipped > 0; --skipped) bits &= bits - 1;
    return word * 64 + trailing_zeros(bits);
  }

 private:
  [[nodiscard]] TROMMEL_HOT_FUNCTION std::uint32_t count_nearby(std::uint32_t begin, std::uint32_t end) const {
    std::uint32_t ones = 0;
    for (std::uint32_t word = begin / 64; word < end / 64; ++word) ones += count_ones(words[word]);
    const auto below = [&](std::uint32_t position) {
      return count_ones(words[position / 64] & ~(~std::uint64_t{0} << position % 64));
    };
    return ones + below(end) - below(begin);
  }

  /// The strip from `strip` on that has the bit; `skipped` then counts from its start.
  TROMMEL_FUNCTION std::uint32_t find_strip(std::uint32_t strip, std::uint32_t& skipped) const {
    const std::uint32_t wanted = counts[strip].*Count + skipped;
    const auto is_before = [&](std::uint32_t later) { return later < strips && counts[later].*Count <= wanted; };
    std::uint32_t step = 1;
    for (; is_before(strip + step); step *= 2) strip += step;
    while ((step /= 2) > 0) strip += is_before(strip + step) ? step : 0;
    skipped = wanted - counts[strip].*Count;
    return strip;
  }
};

struct Marks {
  Text text;
  Dialect dialect;
  std::uint32_t strips;
  std::uint64_t* field_end_words;  // a word for each block, and one spare
  std::uint64_t* record_end_words;
  std::uint64_t* dropped_words;
  Oddities* oddities;  // of each block, but valid only in strips with odd blocks
  Counts* counts;      // of each strip, and one more
  StateMap* maps;      // of each strip; after the scan, of all before it
  State* entries;      // the state that each strip was marked from

  /// Enough for the supposed line end, and for the position after it.
  TROMMEL_FUNCTION static std::uint32_t strips_for(const Text& text) { return (text.end + 1) / strip_bytes + 1; }

  [[nodiscard]] TROMMEL_FUNCTION Bitmap<&Counts::fields> field_ends() const {
    return {field_end_words, counts, strips};
  }
  [[nodiscard]] TROMMEL_FUNCTION Bitmap<&Counts::records> record_ends() const {
    return {record_end_words, counts, strips};
  }
  [[nodiscard]] TROMMEL_FUNCTION Bitmap<&Counts::dropped> dropped() const { return {dropped_words, counts, strips}; }

  /// Stores a block's three bitmaps, and returns its counts.
  [[nodiscard]] TROMMEL_HOT_FUNCTION Counts store(std::uint32_t block, const Block& masks, const Split& found,
                                                  const Oddities& odd) const {
    field_end_words[block] = found.field_ends;
    record_end_words[block] = found.record_ends;
    dropped_words[block] = found.dropped;
    const auto ones = [](std::uint64_t bits) { return static_cast<std::uint32_t>(count_ones(bits)); };
    return {ones(found.field_ends), ones(found.record_ends), ones(found.dropped), ones(masks.line_ends),
            odd.any() ? 1U : 0U};
  }

  /// The state that a strip really starts in, once the maps are scanned.
  [[nodiscard]] TROMMEL_FUNCTION State true_entry(std::uint32_t strip) const { return maps[strip](State::field_start); }
  [[nodiscard]] TROMMEL_FUNCTION bool is_misguessed(std::uint32_t strip) const {
    return entries[strip] != true_entry(strip);
  }

  /// Marks a strip on one thread, and returns the state after it. If `entry` is a guess, the strip's first quotes may
  /// overrule it, and the strip's map is stored.
  template <class Bytes, bool IsGuess>
  [[nodiscard]] TROMMEL_HOT_FUNCTION State mark_strip(std::uint32_t strip, State entry) const;

  template <class Bytes>
  TROMMEL_HOT_FUNCTION void guess_strip(std::uint32_t strip) const {
    static_cast<void>(mark_strip<Bytes, true>(strip, likely_state(text, dialect, strip * strip_bytes)));
  }

  /// How many lines end before a position, which is at most the text's end.
  [[nodiscard]] TROMMEL_FUNCTION std::uint32_t lines_before(std::uint32_t position) const {
    const Counts* strip = counts + position / strip_bytes;
    const std::uint32_t first = max_of(position / strip_bytes * strip_bytes, text.begin);
    const bool lines_are_records = strip[1].lines - strip[0].lines == strip[1].records - strip[0].records;
    if (lines_are_records) return strip->lines + record_ends().count(first, position);
    if (position == first) return strip->lines;
    const char last[] = {text[position - 1], text[position]};
    return strip->lines + count_line_ends(text.data + first, position - 1 - first) + count_line_ends(last, 1);
  }
};

template <class Bytes, bool IsGuess>
TROMMEL_HOT_FUNCTION State Marks::mark_strip(std::uint32_t strip, State entry) const {
  const Marks marks = *this;  // a copy that the stores cannot alias
  const std::uint32_t first_block = strip * strip_blocks;
  StateMap map = StateMap::of_nothing();
  StateMap latest = map;  // yet to be composed, which the next block's map often makes needless
  bool may_overrule = IsGuess && strip > 0;
  State state = entry;
  Counts total{};
  for (std::uint32_t block = first_block; block < first_block + strip_blocks; ++block) {
    const Block masks = classify<Bytes>(marks.text, marks.dialect, block * block_bytes);
    if (may_overrule && masks.quotes != 0) {
      may_overrule = false;
      if (seems_quoted(masks, state)) {
        state = entry = State::quoted;
        map = latest = StateMap::of_nothing();
        total = {};
        block = first_block - 1;
        continue;
      }
    }
    if (IsGuess && !map.is_constant()) {
      const StateMap next = StateMap::of(masks, marks.dialect);
      if (!latest.is_forgotten_by(next)) map = map.then(latest);
      latest = next;
    }
    const Split found = split(masks, state);
    const Oddities odd = find_oddities(marks.text, marks.dialect, block * block_bytes, masks, found);
    if (odd.any() && total.odd_blocks == 0) {
      for (std::uint32_t b = first_block; b < first_block + strip_blocks; ++b) marks.oddities[b] = {};
    }
    if (odd.any()) marks.oddities[block] = odd;
    total = total + marks.store(block, masks, found, odd);
    state = found.exit;
  }
  marks.counts[strip] = total;
  marks.entries[strip] = entry;
  if (IsGuess) marks.maps[strip] = map.is_constant() ? StateMap::always(state) : map.then(latest);
  return state;
}

}  // namespace trommel::csv
