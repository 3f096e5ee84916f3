// The CSV state machine, on bit masks: bit i of a mask stands for byte i of a block of 64.
//
// A block can be entered in four states. Its effect from each of them is a Summary, and summaries compose
// associatively. An ordered scan of them therefore tells every block its true state, and how many fields and records
// precede it, without any guess about quotes.
#pragma once

#include <cstring>

#include "common/base.hpp"

namespace trommel::csv {

constexpr int block_bytes = 64;
constexpr char quote = '"';

struct Dialect {
  char delimiter = ',';
  bool whitespace = false;  // runs of blanks separate the fields
  bool padded = false;      // a space after a delimiter belongs to it
};

/// Bytes `begin` to `end` of `data`, starting at a record. `data` is aligned as the Bytes type used on it requires.
struct Text {
  /// Positions and counts must fit 31 bits.
  static constexpr Index longest = (Index{1} << 31) - 2 * Index{block_bytes};

  const char* data;
  std::uint32_t begin;
  std::uint32_t end;
  bool lacks_line_end;  // the file stops here in mid-line, so one is supposed at `end`

  [[nodiscard]] TROMMEL_FUNCTION Index blocks() const { return end / block_bytes + 1; }
};

/// Which bytes of a block matter to the state machine, whether inside quotes or not.
struct alignas(16) Block {
  std::uint64_t quotes;
  std::uint64_t delimiters;
  std::uint64_t blanks;  // also delimiters in the whitespace dialect, and never otherwise
  std::uint64_t line_ends;
};

/// A block's bytes as eight words, for any processor. A back end may supply its own type with the same two members.
class WordBytes {
 public:
  /// `bytes` is aligned to 8.
  TROMMEL_FUNCTION explicit WordBytes(const char* bytes) {
    memcpy(words_, __builtin_assume_aligned(bytes, 8), sizeof words_);
  }

  [[nodiscard]] TROMMEL_FUNCTION std::uint64_t equal_to(char byte) const {
    constexpr std::uint64_t ones = 0x0101010101010101;
    constexpr std::uint64_t low_seven = 0x7f * ones;
    constexpr std::uint64_t gather_top_bits = 0x0002040810204081;
    std::uint64_t mask = 0;
    for (int w = 0; w < 8; ++w) {
      const std::uint64_t difference = words_[w] ^ static_cast<unsigned char>(byte) * ones;
      const std::uint64_t zero_bytes = ~(((difference & low_seven) + low_seven) | difference | low_seven);
      mask |= zero_bytes * gather_top_bits >> 56 << 8 * w;
    }
    return mask;
  }

 private:
  std::uint64_t words_[8];
};

/// Reads nothing past the text's end.
template <class Bytes>
TROMMEL_FUNCTION Bytes load_block(const Text& text, Index first) {
  if (first + block_bytes <= text.end) return Bytes(text.data + first);
  alignas(16) char padded[block_bytes];
  for (int i = 0; i < block_bytes; ++i) padded[i] = first + i < text.end ? text.data[first + i] : '\n';
  return Bytes(padded);
}

template <class Bytes>
TROMMEL_FUNCTION Block classify(const Text& text, Dialect dialect, Index block) {
  const Index first = block * block_bytes;
  const auto bytes = load_block<Bytes>(text, first);
  const std::uint64_t blanks = bytes.equal_to(' ') | bytes.equal_to('\t');
  const std::uint64_t delimiters = dialect.whitespace ? blanks : bytes.equal_to(dialect.delimiter);

  // A CR that an LF follows is left in its field, to be trimmed there. So is a CR at the very end, where the LF is
  // either supposed or yet to be read.
  const std::uint64_t feeds = bytes.equal_to('\n');
  const std::uint64_t returns = bytes.equal_to('\r');
  const Index next = first + block_bytes;
  const bool feed_follows = returns >> 63 != 0 && (next >= text.end || text.data[next] == '\n');
  const std::uint64_t line_ends = feeds | (returns & ~(feeds >> 1 | std::uint64_t{feed_follows} << 63));

  // What precedes the text counts as blanks, which leave the first field yet to start.
  const std::uint64_t before = low_bits(text.begin - first);
  const std::uint64_t within = ~before & low_bits(text.end + (text.lacks_line_end ? 1 : 0) - first);
  return {bytes.equal_to(quote) & within, delimiters & within,
          (dialect.whitespace ? blanks : blanks & ~delimiters) | before, line_ends & within};
}

enum class State : std::uint8_t {
  field_start,  // nothing but blanks in this field so far
  unquoted,
  quoted,
  after_quote  // which closed the field, unless a second follows
};
constexpr int state_count = 4;

struct Separators {
  std::uint64_t field_ends;
  std::uint64_t record_ends;
  State exit;
};

/// Bit i of the result is the parity of bits 0 to i.
TROMMEL_FUNCTION std::uint64_t prefix_parity(std::uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

TROMMEL_FUNCTION Separators find_separators(const Block& block, State entry) {
  // The bytes with only blanks between them and the last break. The addition carries each start through its blanks.
  const std::uint64_t breaks = block.delimiters | block.line_ends;
  const std::uint64_t starts = breaks << 1 | std::uint64_t{entry == State::field_start};
  const std::uint64_t at_start = starts | (((starts & block.blanks) + block.blanks) ^ block.blanks);
  const std::uint64_t leading_blanks = at_start & block.blanks;

  // Every quote toggles, except a stray one: it would open, but neither at a field's start nor as the second of a
  // pair. The parity is right up to the first stray, so they are found and dropped one at a time.
  const std::uint64_t inside_at_entry = entry == State::quoted ? ~std::uint64_t{0} : 0;
  std::uint64_t inside = inside_at_entry;
  std::uint64_t toggles = block.quotes;
  while (toggles != 0) {
    const std::uint64_t supposed = prefix_parity(toggles) ^ inside_at_entry;
    const std::uint64_t after_closing = (toggles & ~supposed) << 1 | std::uint64_t{entry == State::after_quote};
    const std::uint64_t strays = toggles & supposed & ~(at_start | after_closing);
    if (strays == 0) {
      inside = supposed;
      break;
    }
    toggles ^= strays & (~strays + 1);
  }

  State exit = (breaks | leading_blanks) >> 63 != 0 ? State::field_start : State::unquoted;
  if (toggles >> 63 != 0) exit = State::after_quote;
  if (inside >> 63 != 0) exit = State::quoted;
  return {breaks & ~leading_blanks & ~inside, block.line_ends & ~inside, exit};
}

/// A state, and the fields and records that have ended so far. The start of a text is all zeros.
struct Cursor {
  std::uint64_t packed;

  TROMMEL_FUNCTION static Cursor after(const Separators& found) {
    const auto fields = static_cast<std::uint64_t>(count_ones(found.field_ends));
    const auto records = static_cast<std::uint64_t>(count_ones(found.record_ends));
    return {fields << 33 | records << 2 | static_cast<std::uint64_t>(found.exit)};
  }

  [[nodiscard]] TROMMEL_FUNCTION State state() const { return static_cast<State>(packed & 3); }
  [[nodiscard]] TROMMEL_FUNCTION Index records() const { return static_cast<Index>(packed >> 2 & low_bits(31)); }
  [[nodiscard]] TROMMEL_FUNCTION Index fields() const { return static_cast<Index>(packed >> 33); }

  /// This cursor, moved on by a stretch of text that it enters.
  [[nodiscard]] TROMMEL_FUNCTION Cursor then(Cursor stretch) const {
    return {(packed & ~low_bits(2)) + stretch.packed};
  }
};

/// What a stretch of text does to a cursor, from each state.
struct Summary {
  Cursor from[state_count];

  TROMMEL_FUNCTION static Summary of_nothing() { return {{{0}, {1}, {2}, {3}}}; }

  /// Extends the stretch by one block.
  TROMMEL_FUNCTION void append(const Block& block) {
    for (Cursor& cursor : from) cursor = cursor.then(Cursor::after(find_separators(block, cursor.state())));
  }

  [[nodiscard]] TROMMEL_FUNCTION Cursor move(Cursor cursor) const {
    // Selecting by constant indices keeps a summary in registers.
    std::uint64_t stretch = from[0].packed;
    for (int s = 1; s < state_count; ++s) stretch = cursor.state() == static_cast<State>(s) ? from[s].packed : stretch;
    return cursor.then({stretch});
  }
};

struct Compose {
  TROMMEL_FUNCTION Summary operator()(Summary first, const Summary& second) const {
    for (Cursor& cursor : first.from) cursor = second.move(cursor);
    return first;
  }
};

}  // namespace trommel::csv
