// Marks a plain strip with a lane for each block. Their states are guessed from the parity of quotes, and checked.
// Included once for each instruction set, which Highway tells apart by toggling a macro.
#if defined(TROMMEL_SIMD_VECTOR_STRIP) == defined(HWY_TARGET_TOGGLE)
#ifdef TROMMEL_SIMD_VECTOR_STRIP
#undef TROMMEL_SIMD_VECTOR_STRIP
#else
#define TROMMEL_SIMD_VECTOR_STRIP
#endif

#include <hwy/highway.h>

#include <utility>

#include "common/csv_marking.hpp"
#include "simd/lanes.hpp"
#include "simd/vector_bytes.hpp"

HWY_BEFORE_NAMESPACE();
namespace trommel::simd::HWY_NAMESPACE {

class VectorStrip {
 public:
  VectorStrip(const csv::Marks& marks, std::uint32_t strip) : marks_(marks), one_by_one_(marks), strip_(strip) {
    const csv::Dialect dialect = marks.dialect;
    const char* bytes = marks.text.data + std::size_t{strip} * csv::strip_bytes;
    returns_[0] = std::uint64_t{bytes[-1] == '\r'} << 63;
    feeds_[0] = std::uint64_t{bytes[-1] == '\n'} << 63;
    feeds_[blocks + 1] = std::uint64_t{bytes[csv::strip_bytes] == '\n'};
    for (std::size_t b = 0; b < blocks; ++b) {
      __builtin_prefetch(bytes + csv::strip_bytes + b * csv::block_bytes);  // the next strip
      const auto found = csv::find_characters(VectorBytes(bytes + b * csv::block_bytes), dialect);
      quotes_[b] = found.quotes;
      blanks_[b] = found.blanks;
      delimiters_[b] = found.delimiters;
      feeds_[b + 1] = found.feeds;
      returns_[b + 1] = found.returns;
    }
    doubtful_ = doubt_coding(bytes);
    look_over();
  }

  /// As StripMarker::guess.
  void guess(csv::State likely) {
    const std::uint32_t simple = trailing_zeros(std::uint64_t{1} << blocks | intricate_);
    const auto so_far = simple > 0 ? csv::StateMap::without_quotes(static_cast<csv::State>(states_[simple]))
                                   : csv::StateMap::of_nothing();
    const auto [entry, map] = one_by_one_.survey(strip_, simple, {likely, so_far});
    const csv::State exit = mark(entry);
    marks_.maps[strip_] = map.is_constant() ? csv::StateMap::always(exit) : map;
  }

  /// Returns the state after the strip.
  csv::State mark(csv::State entry) {
    suppose_states(entry);
    std::uint64_t lines[blocks];
    for (std::uint32_t b = 0; b < blocks; b += lane_count) {
      const csv::BlockOf<Lanes> block = block_at(b);
      const auto found = csv::split_at_quotes(block, Lanes::load(states_ + b));
      if (any(found.exit_code != Lanes::load(states_ + b + 1))) {
        return csv::StripMarker<VectorBytes, true>(marks_, strip_, entry).mark();
      }
      found.field_ends.store(marks_.field_end_words + first() + b);
      found.record_ends.store(marks_.record_end_words + first() + b);
      found.dropped.store(marks_.dropped_words + first() + b);
      block.line_ends.store(lines + b);
      const csv::Suspects suspects(block, found);
      doubtful_ |= ((suspects.ignorable | suspects.empty_so_far | suspects.misquoted) != 0).bits() << b;
    }
    marks_.counts[strip_] = {count(marks_.field_end_words + first()), count(marks_.record_end_words + first()),
                             intricate_ != 0 ? count(marks_.dropped_words + first()) : 0, count(lines),
                             settle_doubts()};
    marks_.entries[strip_] = entry;
    return static_cast<csv::State>(states_[blocks]);
  }

 private:
  static constexpr std::uint32_t blocks = csv::strip_blocks;

  [[nodiscard]] std::uint32_t first() const { return strip_ * blocks; }

  /// A bit for each block that may be miscoded. Most strips pass as a whole.
  static std::uint32_t doubt_coding(const char* bytes) {
    const VectorBytes strip(bytes);
    if (strip.is_ascii_within(csv::strip_bytes) || !strip.may_be_miscoded_within(csv::strip_bytes)) return 0;
    std::uint32_t doubtful = 0;
    for (std::size_t b = 0; b < blocks; ++b) {
      doubtful |= trommel::one_if(VectorBytes(bytes + b * csv::block_bytes).may_be_miscoded(0)) << b;
    }
    return doubtful;
  }

  [[nodiscard]] csv::BlockOf<Lanes> block_at(std::uint32_t b) const {
    const csv::Characters<Lanes> found{Lanes::load(quotes_ + b), Lanes::load(blanks_ + b), Lanes::load(delimiters_ + b),
                                       Lanes::load(feeds_ + b + 1), Lanes::load(returns_ + b + 1)};
    return found.block(marks_.dialect, Lanes::load(returns_ + b) >> 63, Lanes::load(feeds_ + b) >> 63,
                       Lanes::load(feeds_ + b + 2) & 1);
  }

  /// Finds the state after each block if its last byte is outside quotes.
  void look_over() {
    for (std::uint32_t b = 0; b < blocks; b += lane_count) {
      csv::BlockOf<Lanes> block = block_at(b);
      const Lanes quotes = std::exchange(block.quotes, Lanes(0));
      intricate_ |= (quotes != 0 || ~block.blanks == 0).bits() << b;
      const Lanes exit = csv::split_at_quotes(block, Lanes(csv::code_of(csv::State::unquoted))).exit_code;
      select(quotes >> 63 != 0, csv::code_of(csv::State::after_quote), exit).store(states_ + b + 1);
    }
  }

  /// Right unless there are stray quotes, or whole blocks of blanks.
  void suppose_states(csv::State entry) {
    states_[0] = csv::code_of(entry);
    std::uint32_t inside = trommel::one_if(entry == csv::State::quoted);
    if (intricate_ == 0 && inside == 0) return;
    for (std::uint32_t b = 0; b < blocks; ++b) {
      inside ^= count_ones(quotes_[b]) & 1;
      states_[b + 1] ^= (states_[b + 1] ^ csv::code_of(csv::State::quoted)) & (std::uint64_t{0} - inside);
    }
  }

  /// Returns the number of odd blocks.
  [[nodiscard]] std::uint32_t settle_doubts() const {
    std::uint32_t odd_blocks = 0;
    for (std::uint32_t left = doubtful_; left != 0; left &= left - 1) {
      const std::uint32_t block = first() + trailing_zeros(left);
      const auto marked =
          one_by_one_.mark(block, one_by_one_.classify(block), static_cast<csv::State>(states_[block % blocks]));
      if (marked.oddities.any()) csv::store_oddities(marks_, block, marked.oddities, odd_blocks++ == 0);
    }
    return odd_blocks;
  }

  static std::uint32_t count(const std::uint64_t* words) {
    std::uint32_t ones = 0;
#pragma GCC unroll 32
    for (std::uint32_t b = 0; b < blocks; ++b) ones += count_ones(words[b]);
    return ones;
  }

  alignas(64) std::uint64_t quotes_[blocks];
  std::uint64_t blanks_[blocks];
  std::uint64_t delimiters_[blocks];
  std::uint64_t feeds_[blocks + 2];  // these two with what the neighbouring blocks have at their edges
  std::uint64_t returns_[blocks + 1];
  std::uint64_t states_[blocks + 1];  // before each block, and after the last
  const csv::Marks& marks_;
  csv::BlockMarker<VectorBytes, true> one_by_one_;
  std::uint32_t strip_;
  std::uint32_t doubtful_;       // a bit for each block that may have oddities
  std::uint32_t intricate_ = 0;  // and for each that has quotes, or only blanks
};

}  // namespace trommel::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
