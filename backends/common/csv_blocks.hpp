// CSV text as bit masks: bit i of a mask stands for byte i of a block of 64. What is a template over the word type
// serves several blocks at once too; see lanes.hpp.
#pragma once

#include "common/lanes.hpp"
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
template <class Word>
struct BlockOf {
  Word quotes;
  Word blanks;     // no delimiters, except in the whitespace dialect
  Word breaks;     // delimiters, and the first byte of each line end
  Word line_ends;  // the last byte of each
  Word line_starts;
  Word merging;       // all if a run of breaks counts as one, else none
  Word escapes = 0;   // those before something that they can escape
  Word comments = 0;  // comment characters at the start of a line
  Word supposed = 0;  // the line end that is not in the file
  Word miscoded = 0;
};
using Block = BlockOf<std::uint64_t>;

/// The bytes that every dialect looks for.
template <class Word>
struct Characters {
  Word quotes;
  Word blanks;
  Word delimiters;
  Word feeds;
  Word returns;

  /// The other arguments are 1 if the byte before or after the block is that, and else 0.
  [[nodiscard]] TROMMEL_HOT_FUNCTION BlockOf<Word> block(const Dialect& dialect, const Word& return_before,
                                                         const Word& feed_before, const Word& feed_after) const {
    const Word merging = dialect.whitespace ? ~std::uint64_t{0} : 0;
    const Word line_ends = feeds | (returns & ~(feeds >> 1 | feed_after << 63));
    return {quotes,
            blanks & (~delimiters | merging),
            delimiters | returns | (feeds & ~(returns << 1 | return_before)),
            line_ends,
            line_ends << 1 | feed_before | (return_before & ~feeds),
            merging};
  }
};

template <class Bytes>
TROMMEL_HOT_FUNCTION Characters<std::uint64_t> find_characters(const Bytes& bytes, const Dialect& dialect) {
  const std::uint64_t blanks = bytes.equal_to(' ') | bytes.equal_to('\t');
  return {dialect.quote != absent ? bytes.equal_to(dialect.quote) : 0, blanks,
          dialect.whitespace ? blanks : bytes.equal_to(dialect.delimiter), bytes.equal_to('\n'), bytes.equal_to('\r')};
}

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
  Characters<std::uint64_t> found = find_characters(bytes, dialect);
  found.delimiters &= edges.real;
  const char last = static_cast<char>(edges.before);

  Block block = found.block(dialect, one_if(last == '\r'), one_if(last == '\n'), one_if(edges.after == '\n'));
  block.breaks &= within;
  block.line_ends &= within;
  block.line_starts = (block.line_starts | edges.start) & within;
  block.supposed = edges.supposed;
  if (dialect.comment != absent) block.comments = bytes.equal_to(dialect.comment) & block.line_starts;
  if (dialect.escape != absent) {
    const std::uint64_t escapes = bytes.equal_to(dialect.escape);
    const std::uint64_t escapable = (block.quotes | escapes | found.feeds | found.delimiters) & edges.real;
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
