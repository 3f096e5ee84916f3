#include "support/csv_texts.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <random>

namespace trommel::perf {
namespace {

using Fields = std::vector<std::string>;

template <class Number, class... Format>
std::string spelled(Number number, Format... format) {
  std::array<char, 40> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, format...).ptr};
}

class RandomFields {
 public:
  std::uint64_t bits(int count) { return random_() >> (64 - count); }
  std::string count(int most) { return spelled(between(1, most)); }
  std::string one_of(std::initializer_list<const char*> choices) { return choices.begin()[random_() % choices.size()]; }

  std::string price(double most) {
    return spelled(std::uniform_real_distribution<double>(0, most)(random_), std::chars_format::fixed, 2);
  }

  /// In the shortest digits, with an exponent where Python writes one.
  std::string measurement() {
    const double scale = std::pow(10.0, between(-6, 6));
    const double value = std::normal_distribution<double>()(random_) * scale;
    return spelled(value, std::abs(value) < 1e-4 ? std::chars_format::scientific : std::chars_format::fixed);
  }

  std::string date() {
    std::string text = spelled(between(1992, 1998));
    for (const int most : {12, 28}) text += '-' + spelled(100 + between(1, most)).substr(1);
    return text;
  }

  std::string words(int least, int most) {
    std::string text;
    for (int left = between(least, most); left > 0; --left) {
      text += one_of({"quick", "final", "deposits", "sleep", "furiously", "über", "東京", "among", "the", "ironic",
                      "packages", "données", "wake", "blithely"});
      if (left > 1) text += ' ';
    }
    return text;
  }

  /// What stands between the quotes of a review.
  std::string prose() {
    std::string text = words(3, 40) + ", \"\"";
    text += words(1, 3) + "\"\"\n";
    return text + words(3, 40);
  }

 private:
  int between(int least, int most) { return std::uniform_int_distribution<int>(least, most)(random_); }

  std::mt19937_64 random_{1};
};

Fields order(RandomFields& random) {
  return {random.count(60'000'000),
          random.count(2'000'000),
          random.count(100'000),
          random.count(7),
          random.count(50),
          random.price(100'000),
          random.price(0.1),
          random.price(0.08),
          random.one_of({"A", "N", "R"}),
          random.one_of({"O", "K"}),
          random.date(),
          random.date(),
          random.date(),
          random.one_of({"DELIVER IN PERSON", "COLLECT COD", "NO"}),
          random.one_of({"AIR", "TRUCK", "SHIP"}),
          random.words(2, 6)};
}

Fields quoted_order(RandomFields& random) {
  Fields fields = order(random);
  for (std::string& field : fields) field.insert(0, 1, '"').push_back('"');
  return fields;
}

Fields order_with_inch_mark(RandomFields& random) {
  Fields fields = order(random);
  fields.back().insert(0, "3\" ");
  return fields;
}

Fields particle(RandomFields& random) {
  Fields fields{spelled(random.bits(40))};
  while (fields.size() < 8) fields.push_back(random.measurement());
  return fields;
}

Fields review(RandomFields& random) {
  return {'u' + spelled(random.bits(60), 16), random.count(5), random.date(), '"' + random.prose() + '"'};
}

Fields edge(RandomFields& random) { return {random.count(50'000'000), random.count(50'000'000)}; }

Fields wide_row(RandomFields& random) {
  Fields fields;
  while (fields.size() < 10'000) {
    fields.insert(fields.end(), {random.count(100'000), random.price(1000), random.count(50), random.words(1, 1)});
  }
  return fields;
}

std::string line_of(const Fields& fields) {
  std::string line;
  for (const std::string& field : fields) line.append(field).push_back(',');
  line.back() = '\n';
  return line;
}

Index repeats_to_fill(Index bytes, const CsvText::Rows& block) {
  const Index size = std::ssize(block.text);
  return std::max<Index>(1, (bytes + size / 2) / size);
}

/// The columns' types are `types`, over and over.
CsvText repeat_rows(Fields (*make_row)(RandomFields&), const std::vector<Type>& types, Index bytes) {
  constexpr Index most_block_bytes = 8'000'000;
  RandomFields random;
  CsvText csv;
  Fields names = make_row(random);
  for (std::size_t c = 0; c < names.size(); ++c) {
    names[c] = 'c' + spelled(c);
    csv.types.push_back(types[c % types.size()]);
  }
  csv.head = line_of(names);
  for (; std::ssize(csv.block.text) < std::min(bytes / 2, most_block_bytes); ++csv.block.count) {
    csv.block.text += line_of(make_row(random));
  }
  csv.repeats = repeats_to_fill(bytes, csv.block);
  return csv;
}

CsvText orders(Index bytes, Fields (*make_row)(RandomFields&) = order) {
  using enum Type;
  return repeat_rows(make_row,
                     {int64, int64, int64, int64, int64, float64, float64, float64, string, string, date, date, date,
                      string, string, string},
                     bytes);
}

CsvText orders_around_long_field(Index bytes) {
  const Index field_bytes = std::min<Index>(100'000'000, bytes / 2);
  RandomFields random;
  std::string passage;
  while (passage.size() < 100'000) passage += random.prose();
  Fields fields = order(random);
  fields.back() = '"';
  while (std::ssize(fields.back()) < field_bytes) fields.back() += passage;
  fields.back() += '"';
  CsvText csv = orders(bytes - field_bytes);
  csv.middle = {line_of(fields), 1};
  return csv;
}

CsvText orders_with_late_word(Index bytes) {
  RandomFields random;
  Fields fields = order(random);
  fields[1] = "unknown";
  CsvText csv = orders(bytes);
  csv.tail = {line_of(fields), 1};
  csv.types[1] = Type::string;
  return csv;
}

struct Published {
  const char* file;
  int head_lines;
  Index rows;
  CsvOptions options{};
};

const std::map<std::string, Published>& published() {
  static const std::map<std::string, Published> tables{
      {"airports", {"openflights/airports.dat", 0, 7698, {.header = false}}},
      {"routes", {"openflights/routes.dat", 0, 67'663, {.header = false}}},
      {"galaxies", {"openngc/NGC.csv", 1, 13'968}},
      {"muons", {"cms-open-data/Zmumu_Run2011A.csv", 1, 10'583}},
      {"nuclei", {"particle/nuclei2026.csv", 2, 5880}},
      {"gravity", {"gravity/GGM05S.gfc", 35, 16'471, {.header = false, .skip_rows = 35}}},
      {"castles", {"fivethirtyeight/castle-solutions.csv", 1, 1349}},
      {"polls", {"fivethirtyeight/raw-polls.tsv", 1, 6614}}};
  return tables;
}

const char* public_folder() { return std::getenv("TROMMEL_TEST_DATA"); }

CsvText enlarge(const Published& table, Index bytes) {
  const auto path = std::filesystem::path(public_folder()) / "csv" / table.file;
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path.string());
  CsvText csv;
  std::string line;
  for (int number = 0; std::getline(file, line); ++number) {
    (number < table.head_lines ? csv.head : csv.block.text).append(line).push_back('\n');
  }
  csv.block.count = table.rows;
  csv.repeats = repeats_to_fill(bytes, csv.block);
  csv.options = table.options;
  return csv;
}

}  // namespace

std::vector<char> CsvText::bytes() const {
  std::vector<char> all;
  all.reserve(head.size() + repeats * block.text.size() + middle.text.size() + tail.text.size());
  const auto append = [&](const std::string& text) { all.insert(all.end(), text.begin(), text.end()); };
  append(head);
  for (Index repeat = 0; repeat < repeats; ++repeat) {
    if (repeat == repeats / 2) append(middle.text);
    append(block.text);
  }
  append(tail.text);
  return all;
}

CsvText make_csv(const std::string& shape, Index bytes) {
  using enum Type;
  if (shape == "orders") return orders(bytes);
  if (shape == "particles") {
    return repeat_rows(particle, {int64, float64, float64, float64, float64, float64, float64, float64}, bytes);
  }
  if (shape == "reviews") return repeat_rows(review, {string, int64, date, string}, bytes);
  if (shape == "two-columns") return repeat_rows(edge, {int64}, bytes);
  if (shape == "10000-columns") return repeat_rows(wide_row, {int64, float64, int64, string}, bytes);
  if (shape == "long-field") return orders_around_long_field(bytes);
  if (shape == "all-quoted") return orders(bytes, quoted_order);
  if (shape == "stray-quotes") return orders(bytes, order_with_inch_mark);
  if (shape == "late-type") return orders_with_late_word(bytes);
  return enlarge(published().at(shape), bytes);
}

std::vector<std::string> published_tables() {
  std::vector<std::string> names;
  if (public_folder() == nullptr) return names;
  for (const auto& [name, table] : published()) names.push_back(name);
  return names;
}

}  // namespace trommel::perf
