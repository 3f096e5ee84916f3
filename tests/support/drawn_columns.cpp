#include "support/drawn_columns.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "common/text.hpp"

namespace trommel::test {
namespace {

constexpr std::string_view awkward_bytes("\0\1a\x7f\x80\xff", 6);
constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz";

std::string spelled(std::mt19937_64& random, std::string_view alphabet, std::size_t length) {
  std::string text(length, '\0');
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

/// The start of one endless text, mostly with one of its last `reach` bytes changed.
std::string variant(std::mt19937_64& random, std::size_t length, std::size_t reach) {
  std::string text(length, '\0');
  for (std::size_t at = 0; at < length; ++at) text[at] = static_cast<char>('A' + at % 191);
  if (random() % 4 != 0) {
    const std::size_t at = length - 1 - random() % std::min(reach, length);
    text[at] = awkward_bytes[random() % awkward_bytes.size()];
  }
  return text;
}

std::string draw_string(std::mt19937_64& random, Texts kind, Index row, Index rows) {
  constexpr std::array near_words{5, 6, 7, 8, 9, 13, 14, 15, 16, 17, 31, 32, 33};
  const std::uint64_t luck = random();
  switch (kind) {
    case Texts::empty:
      return {};
    case Texts::runs_of_empty:
      return row % 9000 >= 5000 && row % 9000 < 5040 ? spelled(random, letters, luck % 300) : "";
    case Texts::binary:
      return spelled(random, awkward_bytes, luck % 6);
    case Texts::near_words:
      return variant(random, near_words.at(luck % near_words.size()), 33);
    case Texts::near_pages:
      return variant(random, 4092 + luck % 7, row % 8 == 0 ? 5000 : 4);
    case Texts::long_prefix:
      return variant(random, 10'050 + luck % 3, 20) + spelled(random, awkward_bytes, row % 3);
    case Texts::staircase:
      return std::string(luck % rows, 'a') + 'b';
    case Texts::duplicates:
      return luck % 2 == 0 ? "the same as ever, and long" : std::string(luck % 11 * 3, letters[luck % 5]);
    case Texts::giants:
      return row % (rows / 4) == 1 ? variant(random, (1 << 20) + luck % 2, 2) : spelled(random, letters, luck % 9);
    default:
      return spelled(random, letters, luck % 25);
  }
}

std::vector<Index> special_words(Type type) {
  const int bits = 8 * width_of(type);
  const std::uint64_t sign = std::uint64_t{1} << (bits - 1);
  std::vector<std::uint64_t> words{0, 1, ~std::uint64_t{0}, sign, sign - 1, sign + 1};  // for floats, -0 and NaNs too
  if (type == Type::float32 || type == Type::float64) {
    const std::uint64_t infinity = bits == 32 ? 0x7f80'0000 : 0x7ff0'0000'0000'0000;
    words.insert(words.end(), {infinity, infinity | sign, infinity - 1, infinity + 1, infinity | infinity >> 1});
  }
  return {words.begin(), words.end()};
}

}  // namespace

PlainColumn draw_strings(std::mt19937_64& random, Texts kind, Index rows) {
  constexpr std::array names{"empty",       "runs of empty", "binary",     "near words", "near pages",
                             "long prefix", "staircase",     "duplicates", "giants",     "words"};
  PlainColumn column{std::string(names.at(static_cast<int>(kind))) + ' ' + std::to_string(rows)};
  for (Index row = 0; row < rows; ++row) column.values.emplace_back(draw_string(random, kind, row, rows));
  return column;
}

const PlainTable& string_samples() {
  static const PlainTable samples = [] {
    std::mt19937_64 random(6);
    PlainTable all;
    const auto add = [&](Texts kind, std::initializer_list<Index> sizes) {
      for (const Index rows : sizes) all.push_back(draw_strings(random, kind, rows));
    };
    add(Texts::empty, {1, 5000});
    add(Texts::runs_of_empty, {20'000});
    add(Texts::binary, {0, 2, 32, 63, 256, 1023, 10'000});
    add(Texts::near_words, {1, 9, 33, 64, 65, 257, 1024, 8193});
    add(Texts::near_pages, {3, 300});
    add(Texts::long_prefix, {2, 200});
    add(Texts::staircase, {40, 1500});
    add(Texts::duplicates, {40'000});
    add(Texts::giants, {8, 2000});
    add(Texts::words, {4097, 200'003});
    return all;
  }();
  return samples;
}

const PlainTable& varied_string_samples() {
  static const PlainTable samples = [] {
    std::mt19937_64 random(7);
    PlainTable all = string_samples();
    for (const PlainColumn& sample : string_samples()) {
      if (sample.size() > 20'000) continue;
      all.push_back(renamed(with_nulls(random, sample), sample.name + " with nulls"));
      const PlainColumn fixed = renamed(as_fixed(sample, sample.size() % 3), sample.name + " fixed");
      if (fixed.size() * fixed.stride > 10'000'000) continue;
      all.push_back(fixed);
      if (fixed.stride < 100) all.push_back(renamed(with_nulls(random, fixed), fixed.name + " with nulls"));
    }
    all.push_back(renamed(with_nulls(random, draw_strings(random, Texts::words, 130), 1), "only nulls"));
    return all;
  }();
  return samples;
}

PlainColumn colliding_strings(Index rows) {
  constexpr std::uint64_t shared = 0x1234'5678'9abc'def0;
  PlainColumn column{"colliding"};
  std::uint64_t first_hash = 0;
  for (std::uint64_t low = 0; column.size() < rows; ++low) {
    const std::array words{low, shared ^ hash(16 ^ low)};
    std::string text(16, '\0');
    std::memcpy(text.data(), words.data(), 16);
    const std::uint64_t its_hash = hash(Text{{text.data(), 16}, 0, 16}, 0);
    if (low == 0) first_hash = its_hash;
    if (its_hash != first_hash) throw std::logic_error("the hash of strings has changed, and these no longer collide");
    if (text.back() != '\0') column.values.emplace_back(text);
  }
  return column;
}

PlainColumn draw_numbers(std::mt19937_64& random, Type type, Index rows, Index others) {
  std::vector<Index> pool = special_words(type);
  for (Index i = 0; i < others; ++i) pool.push_back(static_cast<Index>(random()));
  if (type == Type::boolean) pool = {0, 1};
  std::vector<Index> words(rows);
  for (Index& word : words) word = pool[random() % pool.size()];
  return plain_numbers(std::string(name_of(type)), type, words);
}

PlainColumn with_nulls(std::mt19937_64& random, PlainColumn column, int one_in) {
  for (PlainValue& value : column.values) {
    if (random() % one_in == 0) value.reset();
  }
  return column;
}

PlainTable draw_table(std::mt19937_64& random, Index rows) {
  PlainTable table;
  for (const bool has_nulls : {false, true}) {
    const auto add = [&](const PlainColumn& column) {
      table.push_back(has_nulls ? renamed(with_nulls(random, column, 16), column.name + '?') : column);
    };
    for (const Type type : number_types) add(draw_numbers(random, type, rows, 4));
    add(renamed(draw_strings(random, Texts::duplicates, rows), "text"));
    add({"fixed", Type::fixed_string, as_fixed(draw_strings(random, Texts::binary, rows)).values, 7});
  }
  return table;
}

std::vector<Index> draw_rows(std::mt19937_64& random, Index count, Index rows, int missing_one_in) {
  std::vector<Index> drawn(count);
  for (Index& row : drawn) {
    const bool is_missing = rows == 0 || (missing_one_in > 0 && random() % missing_one_in == 0);
    row = is_missing ? -1 : static_cast<Index>(random() % rows);
  }
  return drawn;
}

}  // namespace trommel::test
