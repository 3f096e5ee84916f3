#include <sys/resource.h>

#include <charconv>
#include <chrono>
#include <cmath>
#include <csignal>
#include <iomanip>

#include "support/support.hpp"

namespace trommel::test {
namespace {

using Strings = std::vector<std::string>;

Column named(std::string name, Column column) {
  column.name = std::move(name);
  return column;
}

Column retyped(Column column, Type type) {
  column.type = type;
  return column;
}

Column strings_of(Context& context, const Strings& strings) {
  std::vector<char> bytes;
  std::vector<Index> offsets{0};
  for (const std::string& string : strings) {
    bytes.insert(bytes.end(), string.begin(), string.end());
    offsets.push_back(std::ssize(bytes));
  }
  Column column = retyped(column_of(context, bytes), Type::string);
  column.size = std::ssize(strings);
  column.offsets = column_of(context, offsets).values;
  return column;
}

Column fixed_strings_of(Context& context, Strings strings, Index stride) {
  for (std::string& string : strings) string.resize(stride);
  Column column = retyped(strings_of(context, strings), Type::fixed_string);
  column.offsets.reset();
  column.stride = stride;
  return column;
}

Column with_nulls(Context& context, Column column, const std::vector<Index>& rows) {
  std::vector<std::uint64_t> validity(column.size / 64 + 1, ~std::uint64_t{0});
  for (const Index row : rows) validity[row / 64] &= ~(std::uint64_t{1} << row % 64);
  column.validity = column_of(context, validity).values;
  column.null_count = std::ssize(rows);
  return column;
}

std::string written(Context& context, std::vector<Column> columns, CsvWriteOptions options = {.header = false}) {
  const Folder folder;
  write_csv(context, Table(std::move(columns)), folder / "out.csv", options);
  return content_of(folder / "out.csv");
}

/// Shows only where long texts first differ.
void check_same(const std::string& text, const std::string& expected) {
  const auto same = std::ranges::mismatch(text, expected).in1 - text.begin();
  const auto from = std::max<Index>(0, same - 40);
  CHECK(text.substr(from, 80) == expected.substr(from, 80));
}

template <class T, class Spell>
void check_values(const std::vector<T>& values, Spell spell, Type type = type_of<T>()) {
  std::string expected;
  for (const T value : values) expected += spell(value) + '\n';
  on_every_backend(
      [&](Context& context) { check_same(written(context, {retyped(column_of(context, values), type)}), expected); });
}

template <class T>
void check_integers() {
  std::mt19937_64 random(1);
  std::vector<T> values{std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
  for (std::uint64_t power = 1, digits = 0; digits < 20; ++digits, power *= 10) {
    for (const std::uint64_t word : {power - 1, power, 0 - power, 1 - power}) values.push_back(static_cast<T>(word));
  }
  while (values.size() < 5000) values.push_back(static_cast<T>(static_cast<Index>(random()) >> random() % 64));
  check_values(values, [](T value) { return std::to_string(value); });
}

/// The digits of std::to_chars, with the point moved where the exponent is small.
template <class Real>
std::string shortest_text(Real value) {
  if (std::isnan(value)) return "nan";
  if (std::signbit(value)) return '-' + shortest_text(-value);
  if (std::isinf(value)) return "inf";
  std::array<char, 32> buffer{};
  std::string text(buffer.data(),
                   std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr);
  const int exponent = std::stoi(text.substr(text.find('e') + 1));
  if (exponent < -4 || exponent > 15) return text;
  text.erase(text.find('e'));
  std::erase(text, '.');
  if (exponent < 0) return "0." + std::string(-exponent - 1, '0') + text;
  text.resize(std::max<std::size_t>(text.size(), exponent + 2), '0');
  return text.insert(exponent + 1, ".");
}

/// Both ends of every binade, the neighbours of every power of ten, short decimals, ties, and random bits.
template <class Real, class Bits>
std::vector<Real> hard_reals() {
  using Limits = std::numeric_limits<Real>;
  std::vector<Real> values{0, -Real{0}, Limits::max(), Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()};
  const auto add_around = [&](Real value) {
    values.insert(values.end(), {std::nextafter(value, Real{0}), value, std::nextafter(value, Limits::infinity())});
  };
  for (int exponent = Limits::min_exponent - Limits::digits; exponent < Limits::max_exponent; ++exponent) {
    for (const int odd : {1, 3, 5, 25, 625}) add_around(std::ldexp(static_cast<Real>(odd), exponent));
  }
  for (int exponent = Limits::min_exponent10 - Limits::max_digits10; exponent <= Limits::max_exponent10; ++exponent) {
    for (const int digits : {1, 5, 9, 123}) add_around(static_cast<Real>(digits * std::pow(10.0L, exponent)));
  }
  std::mt19937_64 random(1);
  for (Bits i = 0; i < 100'000; ++i) {
    values.push_back(std::bit_cast<Real>(i));
    values.push_back(std::bit_cast<Real>(static_cast<Bits>(random())));
    values.push_back(static_cast<Real>(random() % 1'000'000) / 1000);
    values.push_back(std::ldexp(static_cast<Real>(random() >> random() % 64), -static_cast<int>(random() % 20)));
  }
  return values;
}

constexpr int first_day = -719'528;  // 0000-01-01
constexpr int last_day = 2'932'896;  // 9999-12-31
constexpr Index day_length = 86'400'000'000;

std::string padded(Index value, int digits) {
  const std::string text = std::to_string(value);
  return std::string(digits - text.size(), '0') + text;
}

std::string date_text(int day) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  return padded(static_cast<int>(date.year()), 4) + '-' + padded(static_cast<unsigned>(date.month()), 2) + '-' +
         padded(static_cast<unsigned>(date.day()), 2);
}

std::string timestamp_text(Index count) {
  const std::chrono::microseconds moment(count);
  const auto day = std::chrono::floor<std::chrono::days>(moment);
  const std::chrono::hh_mm_ss time(moment - day);
  std::string fraction = '.' + padded(time.subseconds().count(), 6);
  fraction.erase(fraction.find_last_not_of(".0") + 1);
  return date_text(static_cast<int>(day.count())) + 'T' + padded(time.hours().count(), 2) + ':' +
         padded(time.minutes().count(), 2) + ':' + padded(time.seconds().count(), 2) + fraction;
}

std::vector<Index> some_timestamps() {
  std::mt19937_64 random(1);
  const Index least = first_day * day_length;
  const Index greatest = (last_day + 1) * day_length - 1;
  std::vector<Index> moments{least, greatest, -1, 0, 1, -day_length};
  for (Index unit = 1; unit <= 10'000'000; unit *= 10) {
    for (const Index moment : random_integers(random, 1000, least, greatest)) moments.push_back(moment / unit * unit);
  }
  return moments;
}

/// With quotes, line ends and characters of every length.
std::string random_text(std::mt19937_64& random, std::size_t bytes) {
  static const Strings characters{"a", "b", "\"", ",", "\n", "\r", " ", "é", "€", "😀"};
  std::string text;
  while (text.size() + 4 < bytes) text += characters[random() % characters.size()];
  text.resize(bytes, 'z');
  return text;
}

std::string field_of(const std::string& text) {
  if (!text.empty() && text.size() <= 128 && text.find_first_of("\",\r\n ") == std::string::npos) return text;
  std::ostringstream field;
  field << std::quoted(text, '"', '"');
  return field.str();
}

}  // namespace

TEST_CASE("write_csv writes integers as to_string does, and bool in words", "[csv][write]") {
  check_integers<std::int8_t>();
  check_integers<std::int16_t>();
  check_integers<std::int32_t>();
  check_integers<std::int64_t>();
  check_integers<std::uint8_t>();
  check_integers<std::uint16_t>();
  check_integers<std::uint32_t>();
  check_integers<std::uint64_t>();
  check_values<std::uint8_t>({1, 0}, [](bool value) -> std::string { return value ? "true" : "false"; }, Type::boolean);
}

TEST_CASE("write_csv gives floats and doubles the digits that to_chars does", "[csv][write]") {
  check_values(hard_reals<double, std::uint64_t>(), shortest_text<double>);
  check_values(hard_reals<float, std::uint32_t>(), shortest_text<float>);
  on_every_backend([](Context& context) {
    CHECK(written(context, {column_of(context, std::vector{1.0, -0.0, 1e300, 1e15, 1e16, 1e-4, 1.5e-5, 5e-324})}) ==
          "1.0\n-0.0\n1e+300\n1000000000000000.0\n1e+16\n0.0001\n1.5e-05\n5e-324\n");
  });
}

TEST_CASE("write_csv writes every date, and timestamps, as the calendar has them", "[csv][write]") {
  std::vector<int> days(last_day - first_day + 1);
  std::iota(days.begin(), days.end(), first_day);
  check_values(days, date_text, Type::date);
  check_values(some_timestamps(), timestamp_text, Type::timestamp);
}

TEST_CASE("write_csv quotes the strings that could be misread", "[csv][write]") {
  on_every_backend([](Context& context) {
    for (const std::string text : {"a", "é", "NA", "1.5", "a#b%", "it's", "\\", "a^b"}) {
      CHECK(written(context, {strings_of(context, {text})}) == text + '\n');
    }
    for (const std::string text : {"", " ", "a b", "a,b", "a;b", "a|b", "a\tb", "\n", "\r", "#a", "%a", "\uFEFFa"}) {
      CHECK(written(context, {strings_of(context, {text})}) == '"' + text + "\"\n");
    }
    const Column column = named("x^\"", strings_of(context, {"a^b", "c"}));
    CHECK(written(context, {column, named("", column)}, {.delimiter = '^'}) ==
          "\"x^\"\"\"^\"\"\n\"a^b\"^\"a^b\"\nc^c\n");
    CHECK(written(context, {fixed_strings_of(context, {"abc", "", {'a', '\0', 'c'}, "a"}, 3)}) ==
          std::string("abc\n\"\"\na\0c\na\n", 13));
  });
}

TEST_CASE("write_csv takes strings of very different lengths", "[csv][write]") {
  std::mt19937_64 random(1);
  Strings strings;
  for (std::size_t bytes = 0; bytes <= 520; ++bytes) strings.push_back(random_text(random, bytes));
  strings.insert(strings.end(), {std::string(128, 'a'), std::string(129, 'a'), std::string(128, '"')});
  strings.push_back(std::string(300, '\0') + 'a');
  const Strings bounded = strings;
  // More pieces than are spelled at once, each as long as it can be.
  strings.insert(strings.begin() + 200, std::string(35'000'000, '"'));

  const auto expected = [](const Strings& texts) {
    std::string lines;
    for (std::size_t row = 0; row < texts.size(); ++row) {
      lines += field_of(texts[row]) + ',' + std::to_string(row) + '\n';
    }
    return lines;
  };
  const std::string expected_uneven = expected(strings);
  on_every_backend([&](Context& context) {
    const auto beside_row_numbers = [&](const Column& column) {
      std::vector<int> rows(column.size);
      std::iota(rows.begin(), rows.end(), 0);
      return written(context, {column, column_of(context, rows)});
    };
    check_same(beside_row_numbers(strings_of(context, strings)), expected_uneven);
    check_same(beside_row_numbers(fixed_strings_of(context, bounded, 520)), expected(bounded));
    CHECK(context.scratch_bytes() < 76 << 20);
  });
}

TEST_CASE("write_csv takes tables of any shape", "[csv][write]") {
  std::vector<std::pair<Index, Index>> shapes{{30, 10'000}, {1, 300'000}};
  for (const Index rows : boundary_sizes()) shapes.emplace_back(rows, 3);
  for (const auto& [rows, width] : shapes) {
    CAPTURE(rows, width);
    std::vector<Index> numbers(rows);
    std::iota(numbers.begin(), numbers.end(), 0);
    Strings words;
    std::string expected;
    for (const Index row : numbers) {
      words.emplace_back(row % 1000 == 7 ? 200 : row % 5, 'w');
      const std::array fields{std::to_string(row), field_of(words.back())};
      for (Index c = 0; c < width; ++c) expected += fields.at(c % 2) + (c + 1 < width ? ',' : '\n');
    }
    on_every_backend([&, width = width](Context& context) {
      const std::array pair{column_of(context, numbers), strings_of(context, words)};
      std::vector<Column> columns(width);
      for (Index c = 0; c < width; ++c) columns[c] = pair.at(c % 2);
      check_same(written(context, columns), expected);
    });
  }
  on_every_backend([](Context& context) {
    CHECK(written(context, {}, {}).empty());
    CHECK(written(context, {column_of(context, std::vector<int>())}, {}) == "values\n");
  });
}

TEST_CASE("A row of nulls is marked, outside text columns if it can be", "[csv][write]") {
  on_every_backend([](Context& context) {
    const Column text = with_nulls(context, strings_of(context, {"a", "", "", ""}), {1, 2});
    const Column numbers = with_nulls(context, column_of(context, std::vector{0, 1, 0, 0}), {0, 2, 3});
    CHECK(written(context, {text, numbers, numbers}) == "a,,\n,1,1\n,\"\",\n\"\",,\n");
    CHECK(written(context, {numbers}) == "\"\"\n1\n\"\"\n\"\"\n");
    CHECK(written(context, {text, text}) == "a,a\n\"\",\n\"\",\n\"\",\"\"\n");
  });
}

TEST_CASE("Every value of every type survives a round trip", "[csv][write]") {
  const std::vector<Index> moments = some_timestamps();
  const Index rows = std::ssize(moments);
  std::mt19937_64 random(1);
  Strings texts{"", " ", "NA", "#", "\r\n", "1"};
  while (std::ssize(texts) < rows) texts.push_back(random_text(random, random() % 200));
  const auto words = random_integers<std::uint64_t>(random, rows, 0, ~std::uint64_t{0});
  auto doubles = hard_reals<double, std::uint64_t>();
  auto floats = hard_reals<float, std::uint32_t>();
  doubles.resize(rows);
  floats.resize(rows);
  std::vector<std::uint8_t> flags(rows);
  std::ranges::generate(flags, [&] { return random() % 2; });
  const std::vector<int> days = random_integers(random, rows, first_day, last_day);

  on_every_backend([&](Context& context) {
    std::vector<Column> columns{named("#text", strings_of(context, texts)),
                                named("fixed", fixed_strings_of(context, texts, 200)),
                                named("a,\"b\"", column_of(context, words)),
                                named("int8", column_of(context, std::vector<std::int8_t>(words.begin(), words.end()))),
                                named("double", column_of(context, doubles)),
                                named("float", column_of(context, floats)),
                                named("bool", retyped(column_of(context, flags), Type::boolean)),
                                named("date", retyped(column_of(context, days), Type::date)),
                                named("timestamp", retyped(column_of(context, moments), Type::timestamp))};
    for (Index c = 0; c < std::ssize(columns); ++c) {
      columns[c] = with_nulls(context, columns[c], {10, 20 + c, rows - 1});
    }
    const CsvOptions declared{
        .types = {{"fixed", CsvType::fixed_bytes(200)}, {"int8", Type::int8}, {"float", Type::float32}}};
    for (const char delimiter : {',', ';', '\t', '|'}) {
      CAPTURE(delimiter);
      const std::string text = written(context, columns, {.delimiter = delimiter});
      const Table back = read_text(context, text, declared);
      CHECK(std::ranges::equal(back.columns(), columns, {}, &Column::type, &Column::type));
      // No two values of a type share a spelling.
      check_same(written(context, back.columns(), {.delimiter = delimiter}), text);
    }
  });
}

TEST_CASE("A lone column of strings does not fool the reader's detection", "[csv][write]") {
  on_every_backend([](Context& context) {
    for (const std::string text : {"a 1", "a,1", "a;1", "a|1", "a\t1", "#a", "%a", " ", "", "\uFEFFa", "\"", "\n"}) {
      CAPTURE(text);
      const std::string file = written(context, {strings_of(context, {text, text})});
      CHECK(describe(context, read_text(context, file, {.header = false})) == Strings{"c0:string", text, text});
    }
  });
}

TEST_CASE("write_csv refuses what could not be read back", "[csv][write]") {
  on_every_backend([](Context& context) {
    const auto check_refused = [&](const Column& column, const Strings& parts) {
      const Column before = named("before", column_of(context, std::vector<int>(column.size)));
      check_error([&] { written(context, {before, column}, {}); }, parts);
    };
    std::vector<int> days(300'000);
    days[200'000] = days[200'001] = last_day + 1;
    check_refused(retyped(column_of(context, days), Type::date),
                  {"trommel::write_csv: row 200000 of the column \"values\" is 2932897 days", "0000 to 9999"});
    for (const Index moment : {first_day * day_length - 1, (last_day + 1) * day_length,
                               std::numeric_limits<Index>::min(), std::numeric_limits<Index>::max()}) {
      check_refused(retyped(column_of(context, std::vector<Index>{0, moment}), Type::timestamp),
                    {"row 1 ", std::to_string(moment) + " microseconds"});
    }
    // Wherever a string is cut into pieces.
    for (std::size_t before = 122; before < 130; ++before) {
      for (const char* bad : {"\xFF", "\x80", "\xE2\x82", "😀\x80", "\xED\xA0\x80"}) {
        check_refused(strings_of(context, {std::string(500, 'a'), std::string(before, 'a') + bad, "\xAC"}),
                      {"row 1 ", "not UTF-8"});
      }
    }
    check_refused(named("\xFF", strings_of(context, {})), {R"(the name "\xFF" is not UTF-8)"});
    for (const char delimiter : {'"', '\n', '.', '-', '7', 'e', 'T', '\xE9'}) {
      check_error([&] { written(context, {}, {.delimiter = delimiter}); }, {"the delimiter cannot be"});
    }
  });
}

TEST_CASE("A written file appears whole or not at all", "[csv][write]") {
  namespace fs = std::filesystem;
  Context context{Kokkos::DefaultExecutionSpace()};
  const Table table({column_of(context, std::vector(1000, 7))});
  const Folder folder;
  const auto file = folder.write("out.csv", "old");

  SECTION("a failure leaves the old file, and nothing else") {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit small{100, limit.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string message = error_of([&] { write_csv(context, table, file); });
    setrlimit(RLIMIT_FSIZE, &limit);
    std::signal(SIGXFSZ, handler);
    CHECK(message.ends_with("out.csv: File too large"));
    CHECK(content_of(file) == "old");
    CHECK(folder.file_count() == 1);
  }
  SECTION("links and permissions stay") {
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink("out.csv", folder / "link.csv");
    write_csv(context, table, folder / "link.csv");
    CHECK(fs::is_symlink(folder / "link.csv"));
    CHECK(content_of(file).starts_with("values\n7\n"));
    CHECK(fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  }
  SECTION("batches are appended, and appear together") {
    OutputFile output(file);
    write_csv(context, Table({column_of(context, std::vector{1})}), output);
    write_csv(context, Table({column_of(context, std::vector{2})}), output, {.header = false});
    CHECK(content_of(file) == "old");
    output.commit();
    CHECK(content_of(file) == "values\n1\n2\n");
  }
  SECTION("a missing folder is named") {
    check_error([&] { write_csv(context, table, folder / "absent/out.csv"); }, {"absent/out.csv", "No such file"});
  }
}

}  // namespace trommel::test
