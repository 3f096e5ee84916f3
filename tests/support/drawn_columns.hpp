// Seeded columns of the strings and numbers that are hard to move, order or tell apart. This needs no Kokkos.
#pragma once

#include <array>
#include <random>

#include "support/plain_columns.hpp"

namespace trommel::test {

enum class Texts : std::uint8_t {
  empty,
  runs_of_empty,  ///< thousands of empty ones between a few others
  binary,         ///< up to 5 of a few bytes, among them NUL and those over 127
  near_words,     ///< as long as a machine word or two, give or take, and alike but for a byte
  near_pages,     ///< the same, around 4,095 bytes
  long_prefix,    ///< alike for over 10,000 bytes
  staircase,      ///< a^k b, for k up to the number of rows
  duplicates,     ///< a few dozen distinct ones, and one of them in half the rows
  giants,         ///< four of a megabyte among short ones
  words           ///< up to 24 letters, mostly distinct
};

/// The column's name tells its kind and size.
PlainColumn draw_strings(std::mt19937_64& random, Texts kind, Index rows);

/// Every kind, with from 0 to 200,003 rows, and no nulls.
const PlainTable& string_samples();

/// Those, and of all but the largest also copies with nulls, of fixed width, and both.
const PlainTable& varied_string_samples();

/// Different strings of 16 bytes, none ending in NUL, to which the library gives one hash.
PlainColumn colliding_strings(Index rows);

inline constexpr std::array number_types{Type::int8,    Type::int16,  Type::int32,    Type::int64,   Type::uint8,
                                         Type::uint16,  Type::uint32, Type::uint64,   Type::float32, Type::float64,
                                         Type::boolean, Type::date,   Type::timestamp};

/// Drawn from `others` random values and the type's extremes, zeros and NaNs. The column is named as its type.
PlainColumn draw_numbers(std::mt19937_64& random, Type type, Index rows, Index others);

/// Makes about one row in `one_in` null.
PlainColumn with_nulls(std::mt19937_64& random, PlainColumn column, int one_in = 5);

/// A column of every type of number, "text" and "fixed", all with many ties, and then the same with nulls: "text?".
PlainTable draw_table(std::mt19937_64& random, Index rows);

/// `count` row numbers under `rows`. About one in `missing_one_in` is -1, and all are if there is no row.
std::vector<Index> draw_rows(std::mt19937_64& random, Index count, Index rows, int missing_one_in = 0);

}  // namespace trommel::test
