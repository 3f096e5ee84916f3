#include "sort/drawn_keys.hpp"

#include <cmath>

namespace trommel::test {
namespace {

Word word_of(Type type, double value) {
  if (type == Type::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == Type::float64) return std::bit_cast<Word>(value);
  return static_cast<Word>(static_cast<Index>(value));
}

Word hashed(Word word) {
  word = (word + 1) * 0x9e37'79b9'7f4a'7c15;
  word = (word ^ word >> 32) * 0xd6e8'feb8'6659'fd93;
  return word ^ word >> 32;
}

/// What a distribution makes a key from.
struct Dice {
  Type type;
  Index size;
  std::mt19937_64 random;
  int bits = 8 * width_of(type);
  Word top = Word{1} << (bits - 1);
  Index row = 0;

  Word below(Word limit) { return random() % limit; }
  double fraction() { return std::ldexp(static_cast<double>(random() >> 11), -53); }
  double normal() { return std::normal_distribution()(random); }
  Word zipf() { return static_cast<Word>(std::pow(static_cast<double>(size) + 1, fraction())); }

  /// Rises with `place` over the positive numbers of any type.
  [[nodiscard]] Word rising(Index place) const {
    return static_cast<Word>(std::ldexp(static_cast<double>(place) / static_cast<double>(size + 1), bits - 2));
  }

  /// Integers get some digits of the fraction.
  [[nodiscard]] Word number(double value) const { return word_of(type, is_floating(type) ? value : 1000 * value); }

  Word sparse_bits(int words) { return words == 0 ? ~Word{0} : sparse_bits(words - 1) & random(); }

  Word clustered_morton_code() {
    const int digits = bits / 3;
    const Word cluster = below(12);
    Word code = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double centre = 0.1 + 0.0008 * static_cast<double>(hashed(3 * cluster + axis) % 1000);
      const auto cell = static_cast<Word>(std::ldexp(centre + 0.01 * fraction() * (fraction() - 0.5), digits));
      for (int digit = 0; digit < digits; ++digit) code |= (cell >> digit & 1) << (3 * digit + axis);
    }
    return code;
  }

  /// The least and greatest integers, signed or not, those around zero, and their neighbours.
  Word extreme_integer() {
    const Word pole = below(2) * top;
    return pole + below(6) - 3;
  }

  /// Of either sign: zero, denormals, the least and greatest normal numbers, one, infinity and NaNs.
  Word extreme_float() {
    const Word least_normal = Word{1} << (type == Type::float32 ? 23 : 52);
    const Word infinity = top - least_normal;
    const Word payload = 1 + below(least_normal - 1);
    const std::array<Word, 12> magnitudes{0,
                                          1,
                                          payload,
                                          least_normal - 1,
                                          least_normal,
                                          number(1),
                                          top - 1,
                                          infinity,
                                          infinity - 1,
                                          infinity + 1,
                                          infinity + least_normal / 2,
                                          infinity + payload};
    const Word sign = below(2) * top;
    return sign | magnitudes.at(below(magnitudes.size()));
  }
};

struct Distribution {
  const char* name;
  Word (*next)(Dice&);
};

constexpr Word usual = 0x4321'8765'4321'8765;

constexpr Distribution table[] = {
    {"uniform", [](Dice& d) -> Word { return d.random(); }},
    {"extremes", [](Dice& d) { return is_floating(d.type) ? d.extreme_float() : d.extreme_integer(); }},
    {"Morton codes", [](Dice& d) { return d.clustered_morton_code(); }},
    {"Zipf", [](Dice& d) { return d.zipf(); }},
    {"hashed Zipf", [](Dice& d) { return hashed(d.zipf()); }},
    {"few distinct", [](Dice& d) { return hashed(d.below(7)); }},
    {"each 50 times", [](Dice& d) { return hashed(d.below(d.size / 50 + 1)); }},
    {"sorted", [](Dice& d) { return d.rising(d.row - d.row % 3); }},
    {"reversed", [](Dice& d) { return d.rising(d.size - d.row + d.row % 3); }},
    {"nearly sorted", [](Dice& d) { return d.rising(d.below(100) == 0 ? d.below(d.size) : d.row); }},
    {"sorted but the last", [](Dice& d) { return d.rising((d.row + 1) % d.size); }},
    {"all equal", [](Dice&) { return usual; }},
    {"all equal but one", [](Dice& d) { return d.row == d.size * 2 / 3 ? usual ^ d.top >> 1 : usual; }},
    {"few low bits", [](Dice& d) { return d.below(1 << 11); }},
    {"few high bits", [](Dice& d) { return d.below(32) << (d.bits - 5); }},
    {"few bits at both ends", [](Dice& d) { return d.random() & (d.top | d.top >> 1 | 7); }},
    {"around zero", [](Dice& d) { return d.below(2001) - 1000; }},
    {"AND of three", [](Dice& d) { return d.sparse_bits(3); }},
    {"AND of six", [](Dice& d) { return d.sparse_bits(6); }},
    {"one bit set", [](Dice& d) { return Word{1} << d.below(d.bits); }},
    {"close, with outliers",
     [](Dice& d) { return d.row % (d.size / 5 + 1) == 1 ? d.random() : usual ^ d.below(4096); }},
    {"uniform numbers", [](Dice& d) { return d.number(d.fraction()); }},
    {"normal numbers", [](Dice& d) { return d.number(d.normal()); }},
};

void drop_excess_bits(Keys& keys) {
  const Word mask = lowest_bits(keys.type == Type::boolean ? 1 : 8 * keys.width());
  for (Word& word : keys.words) word &= mask;
}

}  // namespace

Bytes Keys::bytes() const {
  static_assert(std::endian::native == std::endian::little);
  const Index step = width();
  Bytes bytes(size() * step + sizeof(Word));
  for (Index row = 0; row < size(); ++row) std::memcpy(&bytes[row * step], &words[row], sizeof(Word));
  bytes.resize(size() * step);
  return bytes;
}

Guarded Keys::placed(Context& context, Index skipped) const {
  return {context, bytes(), width(), type, skipped * width()};
}

const std::vector<std::string>& distributions() {
  static const auto names = [] {
    std::vector<std::string> all;
    for (const Distribution& distribution : table) all.emplace_back(distribution.name);
    return all;
  }();
  return names;
}

Keys draw(const std::string& distribution, Type type, Index size) {
  const auto* found = std::ranges::find(table, distribution, &Distribution::name);
  if (found == std::end(table)) throw std::logic_error("there is no distribution called " + distribution);
  Keys keys{distribution, type, std::vector<Word>(size)};
  for (Dice dice{type, size, std::mt19937_64(size)}; dice.row < size; ++dice.row) {
    keys.words[dice.row] = found->next(dice);
  }
  drop_excess_bits(keys);
  return keys;
}

Keys keys_of(Type type, const std::vector<double>& values) {
  Keys keys{"listed", type, {}};
  for (const double value : values) keys.words.push_back(word_of(type, value));
  drop_excess_bits(keys);
  return keys;
}

}  // namespace trommel::test
