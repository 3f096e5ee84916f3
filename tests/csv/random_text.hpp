// Seeded CSV text in every dialect, with all that can hide a separator or fake one.
#pragma once

#include <random>
#include <trommel/csv_options.hpp>

namespace trommel::test {

/// `options` with every column declared text and nothing left to detect, as the serial parser reads.
CsvOptions as_text(CsvOptions options = {});

/// Each kind of delimiter, with and without quote, escape and comment characters; all `as_text`.
std::vector<CsvOptions> dialects();

/// Byte sequences that are not UTF-8, wherever they stand between whole characters.
std::vector<std::string> malformed_characters();

std::string repeated(std::string_view text, Index times);

/// Records that need quotes only as RFC 4180 has them may take a faster path than those with stray quotes.
enum class Quoting : std::uint8_t { regular, stray };

class RandomText {
 public:
  RandomText(std::uint64_t seed, const CsvOptions& dialect, Quoting quoting = Quoting::stray, int columns = 3);

  /// The names c0, c1 and so on, then `count` good records among empty lines and comments.
  std::string records(int count);

  /// The same, with about one in `one_in` damaged. No quote stays open.
  std::string damaged_records(int count, int one_in);

  /// From 0 to `bound` - 1.
  Index below(Index bound) { return static_cast<Index>(random_() % bound); }

 private:
  using Pieces = std::vector<std::string>;

  const std::string& pick(const Pieces& pieces) { return pieces[below(std::ssize(pieces))]; }
  std::string run_of(const Pieces& pieces, Index most);
  std::string field();
  std::string record();

  std::mt19937_64 random_;
  CsvOptions dialect_;
  int columns_;
  bool splits_at_blanks_;
  std::string delimiter_;
  std::string quote_;
  Pieces blanks_;
  Pieces bare_;
  Pieces quoted_;
  Pieces line_ends_;
  Pieces damage_;
};

}  // namespace trommel::test
