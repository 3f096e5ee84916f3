// The CSV state machine, a block at a time.
//
// What a stretch of text does to each state that it might be entered in is a StateMap, and maps compose associatively.
// An ordered scan of them therefore tells every stretch its true state.
#pragma once

#include "common/csv_blocks.hpp"
#include "common/words.hpp"

namespace trommel::csv {

enum class State : std::uint8_t {
  field_start,  // nothing but blanks in this field so far
  unquoted,
  quoted,
  after_quote,  // which closed the field, unless a second follows
  // The rest occur only in dialects with comments or escapes.
  comment,
  escaped,
  escaped_in_quotes
};

/// What a block's bytes turn out to be, given the state that it is entered in.
template <class Word>
struct SplitOf {
  Word field_ends;
  Word record_ends;
  Word record_starts;
  Word closing;  // quotes that close a field, or are the first of a pair
  Word strays;   // quotes that are ordinary characters
  Word dropped;  // escapes, and the second quote of each pair
  NarrowOf<Word> exit_code;

  [[nodiscard]] TROMMEL_FUNCTION State exit() const { return static_cast<State>(exit_code); }
};
using Split = SplitOf<std::uint64_t>;

TROMMEL_FUNCTION constexpr std::uint32_t code_of(State state) { return static_cast<std::uint32_t>(state); }

/// Bit i of the result is the parity of bits 0 to i.
template <class Word>
TROMMEL_HOT_FUNCTION Word prefix_parity(Word bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits = bits ^ bits << shift;
  return bits;
}

/// The bits from each of `starts` through the run of `runs` that begins there, and the one just after.
template <class Word>
TROMMEL_HOT_FUNCTION Word through_runs(const Word& starts, const Word& runs) {
  return starts | (((starts & runs) + runs) ^ runs);
}

/// For a block without comments or escapes. `entry` is a state's code.
template <class Word>
TROMMEL_HOT_FUNCTION SplitOf<Word> split_at_quotes(const BlockOf<Word>& block, const NarrowOf<Word>& entry) {
  const Word separators = block.breaks | block.line_ends;
  const Word at_start =
      through_runs<Word>(separators << 1 | one_if(entry == code_of(State::field_start)), block.blanks);

  // Every quote toggles, except a stray one: it would open, but neither at a field's start nor as the second of a
  // pair. The parity is right up to the first stray, so they are found and dropped one at a time.
  const Word inside_at_entry = Word(0) - one_if(entry == code_of(State::quoted));
  Word inside = inside_at_entry;
  Word toggles = block.quotes;
  Word after_closing = 0;
  for (bool is_settled = !any(toggles != 0U); !is_settled;) {
    inside = prefix_parity(toggles) ^ inside_at_entry;
    after_closing = (toggles & ~inside) << 1 | one_if(entry == code_of(State::after_quote));
    const Word strays = toggles & inside & ~(at_start | after_closing);
    is_settled = !any(strays != 0U);
    // A stray's neighbours in a run of quotes are strays too.
    if (!is_settled) toggles = toggles & ~through_runs(lowest_bit(strays), toggles);
  }

  const auto ends_at_start = (separators | (at_start & block.blanks)) >> 63 != 0U;
  const NarrowOf<Word> outside = select(toggles >> 63 != 0U, code_of(State::after_quote),
                                        select(ends_at_start, code_of(State::field_start), code_of(State::unquoted)));
  const Word record_starts = block.line_starts & at_start & ~(inside ^ toggles);
  const Word counted = ~(inside | (block.supposed & record_starts));
  return {block.breaks & ~(at_start & block.merging) & counted,
          block.line_ends & counted,
          record_starts & ~block.supposed,
          toggles & ~inside,
          block.quotes & ~toggles,
          toggles & after_closing,
          select(inside >> 63 != 0U, code_of(State::quoted), outside)};
}

TROMMEL_HOT_FUNCTION Split split_at_quotes(const Block& block, State entry) {
  return split_at_quotes(block, code_of(entry));
}

/// Of each run of escapes, the first, the third and so on.
TROMMEL_FUNCTION std::uint64_t active_escapes(std::uint64_t escapes) {
  constexpr std::uint64_t even = 0x55 * each_byte;
  const std::uint64_t runs_from_even = through_runs(escapes & ~(escapes << 1) & even, escapes);
  return escapes & ~(runs_from_even ^ even);
}

/// Hides what is escaped or commented out, and splits the rest. Whether a comment character counts depends on the
/// quotes before it, so comments are found one at a time.
TROMMEL_COLD_FUNCTION Split split_with_hidden_bytes(Block block, State entry) {
  const bool starts_escaped = entry == State::escaped || entry == State::escaped_in_quotes;
  const std::uint64_t escapes = active_escapes(block.escapes & ~std::uint64_t{starts_escaped});
  const auto rest_of_line = [&](std::uint64_t start) {
    return through_runs(start, ~block.line_ends) & ~block.line_ends;
  };
  std::uint64_t commented = entry == State::comment ? rest_of_line(1) : 0;
  State plain_entry = entry == State::escaped_in_quotes ? State::quoted : entry;
  if (plain_entry > State::after_quote) plain_entry = State::unquoted;

  for (;;) {
    const std::uint64_t shown = ~(commented | (escapes & ~commented) << 1 | std::uint64_t{starts_escaped});
    Block plain = block;
    plain.quotes &= shown;
    plain.blanks &= shown;
    plain.breaks &= shown;
    plain.line_ends &= shown;
    Split found = split_at_quotes(plain, plain_entry);
    const std::uint64_t further = block.comments & found.record_starts & ~commented;
    if (further == 0) {
      found.dropped |= escapes;
      if (escapes >> 63 != 0) {
        found.exit_code = code_of(found.exit() == State::quoted ? State::escaped_in_quotes : State::escaped);
      }
      if (commented >> 63 != 0) found.exit_code = code_of(State::comment);
      return found;
    }
    commented |= rest_of_line(lowest_bit(further));
  }
}

TROMMEL_HOT_FUNCTION Split split(const Block& block, State entry) {
  const bool is_plain = (block.escapes | block.comments) == 0 && entry <= State::after_quote;
  return is_plain ? split_at_quotes(block, entry) : split_with_hidden_bytes(block, entry);
}

/// Byte s is the state that a stretch of text leaves when it is entered in state s.
struct StateMap {
  std::uint64_t exits;

  TROMMEL_FUNCTION static StateMap of_nothing() { return {0x0706050403020100}; }
  TROMMEL_FUNCTION static StateMap always(State exit) { return {static_cast<std::uint64_t>(exit) * each_byte}; }

  /// States that the dialect lacks go where `unquoted` does.
  TROMMEL_HOT_FUNCTION static StateMap of(const Block& block, const Dialect& dialect) {
    const bool hides_bytes = dialect.hides_bytes();
    // Without these, a break after the first byte leaves only being quoted, or commented out, to matter.
    if (hides_bytes && ((block.quotes | block.escapes | block.comments) != 0 || block.breaks >> 1 == 0)) {
      return of_all_states(block);
    }
    StateMap map = always(split_at_quotes(block, State::unquoted).exit());
    if (hides_bytes) map.set(State::escaped_in_quotes, State::quoted);
    if (hides_bytes && block.line_ends == 0) map.set(State::comment, State::comment);
    map.set(State::quoted, block.quotes != 0 ? split_at_quotes(block, State::quoted).exit() : State::quoted);
    // The other two differ from `unquoted` only in what they make of a first quote or blank.
    if ((block.quotes & 1) != 0) map.set(State::after_quote, split_at_quotes(block, State::after_quote).exit());
    if (((block.blanks + 1) & ~block.blanks & ~block.quotes) == 0) {
      map.set(State::field_start, split_at_quotes(block, State::field_start).exit());
    }
    return map;
  }

  [[nodiscard]] TROMMEL_FUNCTION State operator()(State entry) const {
    return static_cast<State>(exits >> 8 * static_cast<int>(entry) & 0xff);
  }
  [[nodiscard]] TROMMEL_FUNCTION bool is_constant() const { return exits == (exits & 0xff) * each_byte; }
  [[nodiscard]] TROMMEL_HOT_FUNCTION StateMap then(StateMap next) const { return {look_up_bytes(next.exits, exits)}; }

  /// Of text that keeps what is quoted, and takes the rest to one state.
  TROMMEL_FUNCTION static StateMap without_quotes(State exit) {
    StateMap map = always(exit);
    map.set(State::quoted, State::quoted);
    return map;
  }

  [[nodiscard]] TROMMEL_FUNCTION bool is_without_quotes() const {
    return exits == without_quotes(State::field_start).exits || exits == without_quotes(State::unquoted).exits;
  }

 private:
  TROMMEL_FUNCTION void set(State entry, State exit) {
    const int at = 8 * static_cast<int>(entry);
    exits = (exits & ~(std::uint64_t{0xff} << at)) | static_cast<std::uint64_t>(exit) << at;
  }

  TROMMEL_COLD_FUNCTION static StateMap of_all_states(Block block) {
    StateMap map{};
    for (int s = 0; s <= static_cast<int>(State::escaped_in_quotes); ++s) {
      map.set(static_cast<State>(s), split(block, static_cast<State>(s)).exit());
    }
    return {map.exits | map.exits << 56};  // the spare byte must not keep a map from being constant
  }
};

struct Compose {
  TROMMEL_FUNCTION StateMap operator()(StateMap first, StateMap second) const {
    return second.is_constant() || (first.is_without_quotes() && second.is_without_quotes()) ? second
                                                                                             : first.then(second);
  }
};

/// Whether a block's quotes make more sense if it starts inside a quoted field. Only speed depends on the answer.
TROMMEL_HOT_FUNCTION bool seems_quoted(const Block& block, State otherwise) {
  const auto oddness = [&](State entry) {
    const Split found = split_at_quotes(block, entry);
    return count_ones(found.strays | (found.closing << 1 & ~(block.quotes | block.breaks)));
  };
  return oddness(State::quoted) < oddness(otherwise);
}

/// The likely state at a position outside quotes.
TROMMEL_FUNCTION State likely_state(const Text& text, const Dialect& dialect, std::uint32_t position) {
  if (position <= text.begin) return State::field_start;
  const char last = text[position - 1];
  const bool is_padding = dialect.padded && last == ' ';
  return last == '\n' || last == '\r' || dialect.is_delimiter(last) || is_padding ? State::field_start
                                                                                  : State::unquoted;
}

}  // namespace trommel::csv
