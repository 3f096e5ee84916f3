// Wherever the reader cuts its work, at a block, a tile or a chunk, a record reads the same.
#include "csv/checks.hpp"

namespace trommel::test {
namespace {

constexpr std::array<Index, 4> block_and_tile_sizes{64, 2 << 10, 16 << 10, 64 << 10};

/// Records of three fields.
struct Tricky {
  std::string records;
  CsvOptions options;
};

std::vector<Tricky> tricky_records() {
  return {{"1,\"up\r\ndown\",é東😀\r\n\"a,\"\"b\"\"\",\"\",\r\r\n,,\n\"\"\"\",,\"\n\"\r5,6,\"7\"\n", as_text()},
          {"1,3\" bolt,x\"\"\r\n \"a,\"\"\" ,\t\"\"\t, b \"\n , ,\r\n\"\n\",y\",\"z\"\n", as_text()},
          {"\\\\\\\\\\,a,\"\\\\\\\"\\\\\",\\\n\\é\\\r\n#\"\\\n\\\"b,#,\"\n#\"\r#\r\n\n",
           as_text({.escape = '\\', .comment = '#', .keep_empty_rows = true})},
          {"  1 \t\"a \"\"b\"  c\" \r\n \t\n\"\" \"\n\"\t東\r", as_text({.delimiter = Delimiter::whitespace()})},
          {"\"a\" b\",\",\",c\r\n1,2\r\n1,2,3,\n\xe6\x9d,b,c\na,\"\n\xf0\x9f\x98\",c\na,b,é\x80\r1,2,3\n",
           skipping(as_text())}};
}

constexpr Index shortest_filler = 6;

/// Ordinary rows of exactly `bytes`.
std::string filler(Index bytes, const CsvOptions& options) {
  const auto row = [delimiter = options.delimiter.value_or(',').byte](Index size) {
    return std::string{'a', delimiter, 'b', delimiter} + std::string(size - 5, 'c') + '\n';
  };
  constexpr Index usual = 150;
  const Index usual_rows = (bytes - shortest_filler) / usual;
  return repeated(row(usual), usual_rows) + row(bytes - usual_rows * usual);
}

/// Appends the records so that their first `cut` bytes end at a multiple of `period`.
void append_across_edge(std::string& text, const Tricky& tricky, Index cut, Index period) {
  const Index earliest = std::ssize(text) + shortest_filler + cut;
  text += filler(shortest_filler + (period - earliest % period) % period, tricky.options) + tricky.records;
}

}  // namespace

TEST_CASE("Tricky records read the same wherever a block or a tile ends", "[csv][edges]") {
  for (const Tricky& tricky : tricky_records()) {
    for (const Index period : block_and_tile_sizes) {
      CAPTURE(printable(tricky.records, 200), period);
      std::string text;
      for (Index cut = 0; cut <= std::ssize(tricky.records); ++cut) append_across_edge(text, tricky, cut, period);
      REQUIRE(!parse_table(text, tricky.options).refused);
      on_every_backend([&](Context& context) {
        check_against_oracle(context, text, in_chunks(tricky.options, std::ssize(text)), Origin::view);
      });
    }
  }
}

TEST_CASE("Tricky records read the same wherever a chunk or the text ends", "[csv][edges]") {
  constexpr Index chunk_bytes = 256;
  on_every_backend([&](Context& context) {
    for (const Tricky& tricky : tricky_records()) {
      for (Index cut = 0; cut <= std::ssize(tricky.records); ++cut) {
        const Origin origin = origins.at(cut % origins.size());
        std::string text;
        append_across_edge(text, tricky, cut, chunk_bytes);
        check_against_oracle(context, text, in_chunks(tricky.options, chunk_bytes), origin);
        check_against_oracle(context, text.substr(0, chunk_bytes), tricky.options, origin);
      }
      for (const Index tiny : {1, 2, 7}) {
        check_against_oracle(context, filler(shortest_filler, tricky.options) + tricky.records,
                             in_chunks(tricky.options, tiny));
      }
    }
  });
}

// One file for each, since a second oddity might send the reader down a careful path that hides a missed one.
TEST_CASE("A file's only oddity is noticed across an edge", "[csv][edges]") {
  Lines oddities = malformed_characters();
  oddities.insert(oddities.end(), {"x\"", "\"\"x", "\"\" x", " \",\""});
  on_every_backend([&](Context& context) {
    for (const std::string& oddity : oddities) {
      const Tricky tricky{"a," + oddity + ",c\n\"a\",\"b\",\"c\"\n", skipping(as_text())};
      for (Index cut = 1; cut <= std::ssize(oddity); ++cut) {
        for (const Index period : block_and_tile_sizes) {
          CAPTURE(printable(oddity), cut, period);
          std::string text;
          append_across_edge(text, tricky, 2 + cut, period);
          check_against_oracle(context, text + filler(200, tricky.options), tricky.options, Origin::view);
        }
      }
    }
  });
}

TEST_CASE("Runs longer than a block or a tile keep their meaning", "[csv][edges]") {
  std::string text = "a,b,c\n";
  for (const Index size : block_and_tile_sizes) {
    for (const Index length : {2 * size, 2 * size + 1}) {
      const std::string escapes(length, '\\');
      const std::string quotes(length, '"');
      const std::string blanks(length, ' ');
      for (const std::string& line :
           {escapes + ",b,c", "a,b,\"" + escapes + "\",\"\n\"x", "a,x" + quotes + ",c", "a," + quotes + ",\"x,c",
            blanks + "\"a,\",b,c", "a,\"b\"" + blanks + ",c", "a,\"b\"" + blanks + "x,c", blanks, blanks + "#,b,c",
            '#' + quotes, std::string(length, ','), std::string(length, ',') + 'x'}) {
        text += line + "\na,b,c\n";
      }
    }
  }
  const CsvOptions options = skipping(as_text({.escape = '\\', .comment = '#'}));
  REQUIRE(!parse_table(text, options).refused);
  on_every_backend([&](Context& context) {
    for (const Index chunk_bytes : {0, 100'000}) check_against_oracle(context, text, in_chunks(options, chunk_bytes));
  });
}

}  // namespace trommel::test
