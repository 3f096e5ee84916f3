// Usual spellings are read in lanes, many rows at once. Here they stand among near misses, and in runs of one kind, so
// that both whole vectors and single lanes leave a short cut.
#include <bit>
#include <chrono>
#include <regex>

#include "csv/checks.hpp"

namespace trommel::test {
namespace {

using enum Type;

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : random_(seed) {}

  int between(int least, int most) { return std::uniform_int_distribution<int>(least, most)(random_); }
  bool one_in(int cases) { return between(1, cases) == 1; }

  std::string word(std::string_view alphabet, int size) {
    std::string text(size, ' ');
    for (char& byte : text) byte = alphabet[random_() % alphabet.size()];
    return text;
  }

 private:
  std::mt19937_64 random_;
};

std::string padded(int number, std::size_t digits) {
  const std::string text = std::to_string(number);
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

bool spells_null(std::string text) {
  std::ranges::transform(text, text.begin(), [](char c) { return static_cast<char>(std::toupper(c)); });
  return text == "NA" || text == "N/A" || text == "NULL" || text == "\\N";
}

/// The value of a date with the year last, if that is what `text` is.
std::optional<std::string> date_in(const std::string& text, bool day_first) {
  static const std::regex form(R"((\d\d?)([-./])(\d\d?)\2(\d{4}))");
  std::smatch parts;
  if (!std::regex_match(text, parts, form)) return std::nullopt;
  const bool starts_with_day = day_first || parts[2] == '.';
  const int day = std::stoi(parts[starts_with_day ? 1 : 3]);
  const int month = std::stoi(parts[starts_with_day ? 3 : 1]);
  if (!(std::chrono::year(std::stoi(parts[4])) / month / day).ok()) return std::nullopt;
  return parts[4].str() + '-' + padded(month, 2) + '-' + padded(day, 2);
}

/// Mostly a date, and never one in the other order.
std::string nearly_a_date(Dice& dice, bool day_first) {
  const std::string mark = dice.word("-./", 1);
  std::string first = padded(dice.between(0, 13), dice.between(1, 2));
  std::string second = padded(dice.between(0, 32), dice.between(1, 2));
  if (day_first || mark == ".") std::swap(first, second);
  std::string text = first + mark + second + mark + padded(dice.between(1, 9999), 4);
  if (dice.one_in(4)) text.replace(dice.between(1, 5), dice.between(0, 1), dice.word("0-./,:x", dice.between(0, 1)));
  if (dice.one_in(9)) text.replace(text.size() - dice.between(1, 4), 1, dice.word("/:x", dice.between(0, 1)));
  return date_in(text, day_first) || !date_in(text, !day_first) ? text : "x";
}

}  // namespace

TEST_CASE("Dates with the year last, among near misses", "[csv][dates]") {
  for (const bool day_first : {false, true}) {
    Dice dice(day_first ? 1 : 2);
    Declared column{date, {}};
    Inferred inferred{{}, date, {}};
    while (column.taken.size() < 3000) {
      const std::string text = nearly_a_date(dice, day_first);
      if (const auto value = date_in(text, day_first)) {
        column.taken.emplace_back(text, *value);
        inferred.cells.push_back(text);
        inferred.values.push_back(*value);
      } else if (!std::regex_match(text, std::regex(R"(\d{4}\D\d\d?\D\d\d?)"))) {
        column.refused.push_back(text);
      }
    }
    check_declared(column);
    check_inferred({inferred});
  }
}

TEST_CASE("Spellings of null, among near misses", "[csv][types]") {
  Dice dice(3);
  Lines spellings;
  for (int i = 0; i < 1500; ++i) {
    std::string text = std::array{"na", "n/a", "null", "\\n"}.at(dice.between(0, 3));
    for (char& byte : text) {
      // The bit of a letter's case makes another character of the others.
      if (dice.one_in(2)) byte ^= 0x20;
    }
    if (dice.one_in(3)) text.replace(dice.between(1, 2), dice.between(0, 1), dice.word("aLlu/", dice.between(0, 1)));
    spellings.push_back(text);
  }
  for (const auto& [type, value] : {std::pair{int16, "7"},
                                    {float64, "0.5"},
                                    {float32, "0.5"},
                                    {date, "2024-03-09"},
                                    {timestamp, "2024-03-09T14:05:00.000000"}}) {
    Declared column{type, {}};
    for (const std::string& text : spellings) {
      if (spells_null(text)) column.taken.insert(column.taken.end(), {{text, "~"}, {value, value}});
      if (!spells_null(text)) column.refused.push_back(text);
    }
    check_declared(column, {.delimiter = ','});
  }
  check_declared({int16, {{"7", "7"}, {"?", "~"}}, Lines(40, "NA")}, {.nulls = Lines{"?"}});
}

TEST_CASE("Decimals of up to 17 bytes have the bits that strtod gives", "[csv][floats]") {
  Dice dice(4);
  std::string text;
  std::vector<std::uint64_t> expected;
  for (int run = 0; run < 600; ++run) {
    const int most_whole = dice.between(1, 9);
    const int most_bytes = dice.between(most_whole + 2, 17);
    for (int row = 0; row < 50; ++row) {
      std::string number = dice.one_in(3) ? "-" : "";
      number += std::to_string(std::stoi(dice.word("0123456789", dice.between(1, most_whole))));
      const int fraction = dice.between(0, most_bytes - 1 - static_cast<int>(number.size()));
      if (fraction > 0) number += '.' + dice.word(run % 3 == 0 ? "09" : "0123456789", fraction);
      text += number + '\n';
      expected.push_back(std::bit_cast<std::uint64_t>(std::strtod(number.c_str(), nullptr)));
    }
  }
  on_every_backend([&](Context& context) {
    std::vector<std::uint64_t> found;
    for (const double value : values_of<double>(context, read_csv(context, CsvInput::text(text))["c0"])) {
      found.push_back(std::bit_cast<std::uint64_t>(value));
    }
    require_equal(found, expected);
  });
}

TEST_CASE("A decimal with one byte wrong is no number", "[csv][floats]") {
  Declared column{float64, {}};
  column.taken.assign(40, {"12.3456789", "12.3456789"});
  for (std::size_t size = 9; size <= 16; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      for (const char* intruder : {"/", ":", ",", "#"}) {
        column.refused.push_back(std::string("12.3456789012345", size).replace(at, 1, intruder));
      }
    }
  }
  check_declared(column);
}

TEST_CASE("Strings of every size, in runs with and without quotes", "[csv][strings]") {
  Dice dice(5);
  std::string text = "a,b,c\n";
  for (int run = 0; run < 90; ++run) {
    constexpr std::array most_sizes{0, 3, 8, 10, 20, 70, 700, 2000};
    const std::array most{most_sizes.at(dice.between(0, 4)), most_sizes.at(dice.between(0, 7)), 2};
    const bool has_quotes = dice.one_in(3);
    for (int row = dice.between(1, 400); row > 0; --row) {
      for (const int size : most) {
        const std::string cell = dice.word("abcdefgh ", dice.between(0, size));
        if (has_quotes && dice.one_in(9)) {
          text.append(1, '"').append(cell).append(2, '"').append(cell).append(1, '"');
        } else {
          text += cell;
        }
        text += ',';
      }
      text.back() = '\n';
    }
  }
  on_every_backend([&](Context& context) {
    for (const Index chunk_bytes : {0, 300'007}) {
      check_against_oracle(context, text, in_chunks(as_text({.keep_empty_rows = chunk_bytes > 0}), chunk_bytes));
    }
  });
}

TEST_CASE("One malformed character is found wherever it lies in a strip", "[csv][tokenizer]") {
  Dice dice(6);
  for (const std::string filler : {"plain", "\u00fc\u6771"}) {
    std::string text = "a\n";
    for (const std::string& malformed : malformed_characters()) {
      for (int from_edge = -4; from_edge < 4; ++from_edge) {
        const Index edge = (std::ssize(text) / 2048 + 3) * 2048 + (from_edge == 3 ? dice.between(0, 2000) : 0);
        text += repeated(filler + '\n', (edge - std::ssize(text)) / 6 - 2);
        text.resize(edge + from_edge, 'x');
        text += malformed + '\n';
      }
    }
    on_every_backend([&](Context& context) { check_against_oracle(context, text, skipping(as_text())); });
  }
}

}  // namespace trommel::test
