#include "csv/serial_parser.hpp"
#include "support/support.hpp"

namespace trommel::test {
namespace {

using namespace std::string_literals;
using Row = std::vector<std::optional<std::string>>;

std::vector<Row> rows_of(Context& context, const Table& table) {
  const Table copy = to_host(context, table);
  std::vector<Row> rows(copy.rows());
  for (const Column& column : copy.columns()) {
    for (Index row = 0; row < copy.rows(); ++row) {
      rows[row].push_back(column.is_null(row) ? std::nullopt : std::optional<std::string>(column.text(row)));
    }
  }
  return rows;
}

void check_against_oracle(Context& context, const std::string& text, std::optional<char> delimiter, Index chunk_bytes) {
  CAPTURE(printable(text, 600), delimiter.value_or('w'), chunk_bytes);
  const CsvOptions options{.delimiter = delimiter ? Delimiter(*delimiter) : Delimiter::whitespace(),
                           .header = false,
                           .default_type = Type::string,
                           .chunk_bytes = chunk_bytes};
  const ParsedText expected = SerialParser(text, delimiter).parse();
  if (expected.bad_line) {
    const std::string message = error_of([&] { read_text(context, text, options); });
    CAPTURE(message);
    REQUIRE(message.find(", line ") != std::string::npos);
    REQUIRE(std::stoll(message.substr(message.find(", line ") + 7)) == *expected.bad_line);
  } else {
    const CsvTable table = read_text(context, text, options);
    REQUIRE(rows_of(context, table) == expected.rows);
    REQUIRE(table.report.empty_lines == expected.empty_lines);
  }
}

const std::string& pick(std::mt19937_64& random, const std::vector<std::string>& choices) {
  return choices[random() % choices.size()];
}

std::string random_run(std::mt19937_64& random, const std::vector<std::string>& pieces, std::uint64_t most) {
  std::string run;
  for (std::uint64_t left = random() % (most + 1); left > 0; --left) run += pick(random, pieces);
  return run;
}

/// Good records of three fields, with all that can hide a separator or fake one.
std::string random_records(std::mt19937_64& random, std::optional<char> delimiter, int records) {
  const std::string separator(1, delimiter.value_or(' '));
  const std::string blank = delimiter == ' ' ? "\t" : " ";
  const std::vector<std::string> quoted{"a",    "é",  separator, "\"\"", "\n",
                                        "\r\n", "\r", " ",       "\0"s,  separator + "\"\""};
  const std::vector<std::string> bare{"b", "\"", "\"\"", "東", delimiter ? blank : "c", delimiter ? blank + "\"" : "d"};
  std::string text;
  for (int record = 0; record < records; ++record) {
    for (int field = 0; field < 3; ++field) {
      const std::uint64_t most = random() % 20 == 0 ? 200 : 6;
      if (field > 0) text += separator;
      text += random_run(random, {blank}, random() % 4 == 0 ? most : 0);
      if (random() % 2 == 0) {
        text += '"' + random_run(random, quoted, most) + '"' + random_run(random, {blank}, 1);
      } else if (!delimiter || random() % 4 != 0) {
        text += 'x' + random_run(random, bare, most);
      }
    }
    text += pick(random, {"\n", "\n", "\r\n", "\r", "\n\n", "\r\r\n", "\n" + separator + " \n"});
  }
  return text;
}

const std::array<std::optional<char>, 4> delimiters{',', '\t', ' ', std::nullopt};

}  // namespace

TEST_CASE("Tricky records read the same wherever a chunk, a block or a tile ends", "[csv]") {
  const std::string tricky =
      "1,\"up\r\ndown\",3\" bolt\r\n \"a,\"\"b\"\"\" ,\"\",x\"\"\r\r\n,,\n\"\"\"\",,\"\n\"\r5,6,\"7\"";
  on_every_backend([&](Context& context) {
    for (Index edge = 1; edge <= std::ssize(tricky); ++edge) {
      check_against_oracle(context, tricky, ',', edge);
      // 16 KiB is a multiple of every block and tile.
      const std::string lead = "a,b," + std::string((16 << 10) - 5 - edge, 'c') + '\n';
      check_against_oracle(context, lead + tricky, ',', 0);
    }
  });
}

TEST_CASE("Random good records match the serial parser", "[csv]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(1);
    for (const auto delimiter : delimiters) {
      for (int round = 0; round < 12; ++round) {
        const std::string text = random_records(random, delimiter, 20);
        REQUIRE(!SerialParser(text, delimiter).parse().bad_line);
        check_against_oracle(context, text, delimiter, static_cast<Index>(random() % 300));
      }
      const std::string large = random_records(random, delimiter, 6000);
      for (const Index chunk_bytes : {0, 50'001}) check_against_oracle(context, large, delimiter, chunk_bytes);
    }
  });
}

TEST_CASE("Damaged records are refused at the serial parser's line", "[csv]") {
  on_every_backend([](Context& context) {
    std::mt19937_64 random(2);
    for (int round = 0; round < 240; ++round) {
      const auto delimiter = delimiters.at(round % delimiters.size());
      std::string text = random_records(random, delimiter, 8);
      std::size_t at = random() % text.size();
      while ((text[at] & 0xc0) == 0x80) --at;
      text.insert(at, pick(random, {"\"", "\"", "\n", "z", std::string(1, delimiter.value_or(' '))}));
      check_against_oracle(context, text, delimiter, round % 3 == 0 ? 0 : static_cast<Index>(random() % 200));
    }
  });
}

TEST_CASE("Files of nothing but one character", "[csv]") {
  on_every_backend([](Context& context) {
    for (const char byte : {'"', ',', '\n', '\r', ' ', 'x'}) {
      for (const std::size_t size : {1, 63, 64, 65, 128, 40'000, 40'001}) {
        check_against_oracle(context, std::string(size, byte), ',', 0);
      }
    }
  });
}

TEST_CASE("A field far longer than a chunk, and rows that outgrow the forecast", "[csv]") {
  std::string text = "a,b\n1,\"" + std::string(300'000, '\n') + "\"\n";
  for (int row = 0; row < 20'000; ++row) text += row % 7 == 0 ? "2,\n" : "3,c\n";
  on_every_backend([&](Context& context) { check_against_oracle(context, text, ',', 4096); });
}

}  // namespace trommel::test
