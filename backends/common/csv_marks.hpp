// The tokenizer's result: bitmaps over the text, with running counts every 2 KiB so that long distances are cheap.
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

  /// The state that a strip really starts in, once the maps are scanned.
  [[nodiscard]] TROMMEL_FUNCTION State true_entry(std::uint32_t strip) const { return maps[strip](State::field_start); }
  [[nodiscard]] TROMMEL_FUNCTION bool is_misguessed(std::uint32_t strip) const {
    return entries[strip] != true_entry(strip);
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

}  // namespace trommel::csv
