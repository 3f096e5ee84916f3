// CSV text as bit masks: bit i of a mask stands for byte i of a block of 64.
#pragma once

#include "common/utf8.hpp"
#include "common/words.hpp"

namespace trommel::csv {

constexpr int block_bytes = 64;

/// In place of a character that a dialect lacks. It occurs in no UTF-8.
constexpr char absent = '\xff';

TROMMEL_FUNCTION bool is_blank(char byte) { return byte == ' ' || byte == '\t'; }

struct Dialect {
  char delimiter = ',';
  char quote = '"';
  char escape = absent;
  char comment = absent;
  bool whitespace = false;  // runs of blanks separate the fields
  bool padded = false;      // a space after a delimiter belongs to it

  [[nodiscard]] TROMMEL_FUNCTION bool hides_bytes() const { return escape != absent || comment != absent; }
  [[nodiscard]] TROMMEL_FUNCTION bool is_delimiter(char byte) const {
    return whitespace ? is_blank(byte) : byte == delimiter;
  }
  [[nodiscard]] TROMMEL_FUNCTION bool is_escapable(char byte) const {
    return byte == quote || byte == escape || byte == '\n' || is_delimiter(byte);
  }
};

/// Bytes `begin` to `end` of `data`, starting at a record. `data` is aligned to 16; nothing else of it may be read.
struct Text {
  /// Positions and counts must fit 31 bits.
  static constexpr Index longest = (Index{1} << 31) - (Index{1} << 13);

  const char* data;
  std::uint32_t begin;
  std::uint32_t end;
  bool is_last;  // the file stops here, so a line end is supposed at `end`

  /// A line feed past the end: it is either supposed, or what follows is yet to be read and decides nothing here.
  [[nodiscard]] TROMMEL_FUNCTION char operator[](std::uint32_t position) const {
    return position < end ? data[position] : '\n';
  }
};

/// How many lines end in the `size` bytes at `bytes`. Reads one byte more, to tell a CR from a CR LF.
TROMMEL_FUNCTION std::uint32_t count_line_ends(const char* bytes, Index size) {
  std::uint32_t ends = 0;
  // Without branches, so that the loop is vectorised.
  for (Index i = 0; i < size; ++i) ends += int{bytes[i] == '\n'} + (int{bytes[i] == '\r'} & int{bytes[i + 1] != '\n'});
  return ends;
}

/// Which bytes of a block matter to the state machine, whether inside quotes or not.
struct Block {
  std::uint64_t quotes;
  std::uint64_t blanks;     // no delimiters, except in the whitespace dialect
  std::uint64_t breaks;     // delimiters, and the first byte of each line end
  std::uint64_t line_ends;  // the last byte of each
  std::uint64_t line_starts;
  std::uint64_t escapes;   // those before something that they can escape
  std::uint64_t comments;  // comment characters at the start of a line
  std::uint64_t supposed;  // the line end that is not in the file
  std::uint64_t miscoded;
  std::uint64_t merging;  // all if a run of breaks counts as one, else none
};

/// What has to be known of a block's surroundings.
struct Edges {
  std::uint32_t before;  // three bytes, the nearest lowest
  char after;
  std::uint64_t start;  // the text's first byte, if it is in this block
  std::uint64_t real;   // the bytes that are text
  std::uint64_t supposed;
};

template <class Bytes>
TROMMEL_HOT_FUNCTION Block classify(const Bytes& bytes, const Edges& edges, const Dialect& dialect) {
  const std::uint64_t within = edges.real | edges.supposed;
  const std::uint64_t blanks = bytes.equal_to(' ') | bytes.equal_to('\t');
  const std::uint64_t delimiters = (dialect.whitespace ? blanks : bytes.equal_to(dialect.delimiter)) & edges.real;
  const std::uint64_t feeds = bytes.equal_to('\n');
  const std::uint64_t returns = bytes.equal_to('\r');
  const char last = static_cast<char>(edges.before);

  Block block{};
  block.quotes = dialect.quote != absent ? bytes.equal_to(dialect.quote) : 0;
  block.merging = dialect.whitespace ? ~std::uint64_t{0} : 0;
  block.blanks = blanks & (~delimiters | block.merging);
  block.breaks = (delimiters | returns | (feeds & ~(returns << 1 | std::uint64_t{last == '\r'}))) & within;
  block.line_ends = (feeds | (returns & ~(feeds >> 1 | std::uint64_t{edges.after == '\n'} << 63))) & within;
  const std::uint64_t after_line_end = std::uint64_t{last == '\n'} | (std::uint64_t{last == '\r'} & ~feeds);
  block.line_starts = (block.line_ends << 1 | after_line_end | edges.start) & within;
  block.supposed = edges.supposed;
  if (dialect.comment != absent) block.comments = bytes.equal_to(dialect.comment) & block.line_starts;
  if (dialect.escape != absent) {
    const std::uint64_t escapes = bytes.equal_to(dialect.escape);
    const std::uint64_t escapable = (block.quotes | escapes | feeds | delimiters) & edges.real;
    block.escapes = escapes & (escapable >> 1 | std::uint64_t{dialect.is_escapable(edges.after)} << 63);
  }
  if (bytes.may_be_miscoded(edges.before)) block.miscoded = find_miscoded(bytes, edges.before) & within;
  return block;
}

/// Whether the bytes from `first` to `end` have neighbours in the text on both sides.
TROMMEL_FUNCTION bool is_inner(const Text& text, std::uint32_t first, std::uint32_t end) {
  return first >= text.begin + 4 && end < text.end;
}

/// The block that starts at position `first`, which is inner.
template <class Bytes>
TROMMEL_HOT_FUNCTION Block classify_inner(const Text& text, const Dialect& dialect, std::uint32_t first) {
  const char* bytes = text.data + first;
  return classify(Bytes(bytes), {three_before(bytes), bytes[block_bytes], 0, ~std::uint64_t{0}, 0}, dialect);
}

/// Any block. Those past the text are empty.
template <class Bytes>
TROMMEL_FUNCTION Block classify_any(const Text& text, const Dialect& dialect, std::uint32_t first) {
  if (is_inner(text, first, first + block_bytes)) return classify_inner<Bytes>(text, dialect, first);

  // What precedes the text becomes blanks, which leave the first field yet to start.
  alignas(16) char copy[16 + block_bytes];
  char* bytes = copy + 16;
  for (int i = -4; i < block_bytes; ++i) bytes[i] = Index{first} + i < text.begin ? ' ' : text[first + i];
  const auto below = [&](Index position) { return low_bits(position - first); };
  const Edges edges{three_before(bytes), text[first + block_bytes], below(text.begin + 1) ^ below(text.begin),
                    below(text.end) & ~below(text.begin), text.is_last ? below(text.end + 1) ^ below(text.end) : 0};
  Block block = classify(Bytes(bytes), edges, dialect);
  block.escapes &= below(Index{text.end} - 1);  // a supposed line end cannot be escaped
  return block;
}

}  // namespace trommel::csv
