// Columns whose values are functions of ids, made on the context's space.
#pragma once

#include "support/ids.hpp"

namespace trommel::perf {

enum class Numeral : std::uint8_t {
  itself,     // int32
  scattered,  // int64, distinct for distinct ids
  low_part,   // int32 and
  high_part,  // int64, which only together tell ids apart
  real        // double
};

enum class Text : std::uint8_t {
  bytes,           // any, from 0 to twice `length` of them
  bytes_and_huge,  // the same, but 1 MB for one id in 2^20
  lognormal,       // any bytes, with a median of `length` and a mean 1.65 times that
  fixed_width,     // `length` of any bytes, in a column of that width
  word,            // 2 to 14 lower-case letters; short ones recur among ids
  prefixed_word,   // the same after `length` common letters
  key,             // 8 to 24 letters, distinct for distinct ids
  url              // about 70 bytes: 3 schemes, Zipf hosts, 3 to 5 segments of 16 words each, and a number
};

Column spell(Context& context, const std::string& name, const Column& ids, Numeral numeral);

/// An id of -1 gives a null.
Column spell(Context& context, const std::string& name, const Column& ids, Text text, Index length = 0);

/// For Text::word: a vocabulary of a million, used as in a language.
inline constexpr Draw zipf_words{.order = Draw::Order::zipf, .limit = 1'000'000};

}  // namespace trommel::perf
