// Records and fields, against the serial parser.
#include "csv/checks.hpp"

namespace trommel::test {

TEST_CASE("Quotes, escapes, comments and empty lines follow the manual", "[csv][tokenizer]") {
  const std::string two = "c0:string c1:string";
  check_read(" \"a,\"\"b\" ,3\" bolt\n", {two, "a,\"b|3\" bolt"}, as_text());
  check_read("\"a,b\"\n", {two, "\"a|b\""}, as_text({.quote = std::nullopt}));
  check_read("'a,''b',\"c\"\n", {two, "a,'b|\"c\""}, as_text({.quote = '\''}));
  check_read("a\\,b\\\nc,\"\\\"\\\\\\n\"\n\\\"d,e\\", {two, "a,b\nc|\"\\\\n", "\"d|e\\"}, as_text({.escape = '\\'}));
  check_read("#\"\na,#b\n#c,d\n #e,\"\n#f\"\n#", {two, "a|#b", " #e|\n#f"}, as_text({.comment = '#'}));
  check_read("%a,b\nc,d\n", {two, "%a|b", "c|d"}, {.comment = '#', .header = false});
  check_read("\na,b\n\n1,x\n , \n,,,\n", {"a:int64 b:string", "~|~", "1|x", "~|~", "~|~"}, {.keep_empty_rows = true});
}

TEST_CASE("Random good records match the serial parser, from every origin", "[csv][tokenizer]") {
  on_every_backend([](Context& context) {
    std::uint64_t seed = 0;
    for (const CsvOptions& dialect : dialects()) {
      for (const Quoting quoting : {Quoting::regular, Quoting::stray}) {
        RandomText random(++seed, dialect, quoting);
        const std::string large = random.records(3000);
        REQUIRE(!parse_table(large, dialect).refused);
        for (const Origin origin : origins) {
          const std::string small = random.records(15);
          check_against_oracle(context, small, in_chunks(dialect, 50 + random.below(400)), origin);
          check_against_oracle(context, large, in_chunks(dialect, random.below(2) * 70'001), origin);
        }
      }
    }
  });
}

TEST_CASE("The first damaged record is refused", "[csv][tokenizer]") {
  on_every_backend([](Context& context) {
    std::uint64_t seed = 100;
    for (const CsvOptions& dialect : dialects()) {
      RandomText random(++seed, dialect);
      for (std::size_t round = 0; round < 16; ++round) {
        // A quote at the end is often never closed.
        const std::string text = random.damaged_records(8, 6) + (round % 3 == 0 ? "\"\nb" : "");
        const CsvOptions options = in_chunks(dialect, round % 2 == 0 ? 0 : 100 + random.below(200));
        check_against_oracle(context, text, options, origins.at(round / 4));
      }
      check_against_oracle(context, random.records(2000) + random.damaged_records(2000, 100),
                           in_chunks(dialect, 50'000));
    }
  });
}

TEST_CASE("Skipped records are those that the serial parser lists", "[csv][tokenizer]") {
  on_every_backend([](Context& context) {
    std::uint64_t seed = 200;
    for (const CsvOptions& dialect : dialects()) {
      for (const Quoting quoting : {Quoting::regular, Quoting::stray}) {
        RandomText random(++seed, dialect, quoting);
        const CsvOptions options = skipping(dialect);
        check_against_oracle(context, random.damaged_records(20, 2), in_chunks(options, 100 + random.below(200)));
        check_against_oracle(context, random.damaged_records(3000, 3), options, origins.at(seed % origins.size()));
        check_against_oracle(context, random.damaged_records(3000, 300), in_chunks(options, 60'001));
        check_against_oracle(context, random.damaged_records(5, 2) + "\"never closed\n", options);
      }
    }
  });
}

TEST_CASE("Files of nothing but one character", "[csv][tokenizer]") {
  on_every_backend([](Context& context) {
    for (const char byte : {'"', ',', '\n', '\r', ' ', 'x', '\\', '#'}) {
      const CsvOptions options = byte == '\\' || byte == '#' ? as_text({.escape = '\\', .comment = '#'}) : as_text();
      for (const std::size_t size : {1, 63, 64, 65, 128, 140'000, 140'001}) {
        check_against_oracle(context, std::string(size, byte), options);
      }
    }
  });
}

TEST_CASE("The densest records, and rows that outgrow the forecast", "[csv][tokenizer]") {
  on_every_backend([](Context& context) {
    check_against_oracle(context, repeated("a\n", 70'000), as_text());
    check_against_oracle(context, repeated("a,,,,,,,\r", 20'000), as_text());
    check_against_oracle(context, "a,b,c\n" + std::string(70'000, '\n'), as_text({.keep_empty_rows = true}));
    check_against_oracle(context, "a,b,c\n" + repeated("a\n", 70'000), skipping(as_text({.header = true})));
    const std::string long_rows = repeated("1," + std::string(200, 'b') + '\n', 1500);
    const std::string short_rows = repeated("2,\n3,c\n", 20'000);
    check_against_oracle(context, long_rows + short_rows, as_text({.chunk_bytes = 40'000}));
    check_against_oracle(context, short_rows + long_rows, as_text({.chunk_bytes = 40'000}));
  });
}

TEST_CASE("Fields of many KiB, some longer than a chunk", "[csv][tokenizer]") {
  std::string text = "a,b\n";
  for (const std::string piece : {"\"\"", "a\"\"", "\n", "東\r\n,", R"(\"""\\)", R"(plain words and a ""quote"", )"}) {
    for (const Index bytes : {250, 1030, 4100, 17'000, 70'000}) {
      text += "1,\"" + repeated(piece, bytes / std::ssize(piece)) + "\"\n" + std::string(bytes, 'x') + ",\n";
    }
  }
  on_every_backend([&](Context& context) {
    for (const Index chunk_bytes : {0, 30'000}) {
      check_against_oracle(context, text, as_text({.escape = '\\', .chunk_bytes = chunk_bytes}));
      check_against_oracle(context, text, skipping(as_text({.chunk_bytes = chunk_bytes})), Origin::unaligned_view);
    }
    // The only fault lies deep inside a long field.
    for (const std::string fault : {"\xff", "\"x"}) {
      const std::string half = repeated("é\"\"", 20'000);
      check_against_oracle(context, std::string("a,b\n1,\"").append(half).append(fault).append(half) + "\"\n2,c\n",
                           skipping(as_text()));
    }
  });
}

TEST_CASE("Wide records, whole and in selected columns", "[csv][tokenizer]") {
  on_every_backend([](Context& context) {
    RandomText wide(1, as_text(), Quoting::regular, 100);
    check_against_oracle(context, wide.records(200), as_text());
    for (const int columns : {100, 10'000}) {
      const CsvOptions options =
          as_text({.header = true, .columns = {'c' + std::to_string(columns - 1), "c0", "c64", "c63"}});
      RandomText random(2, options, Quoting::stray, columns);
      check_against_oracle(context, random.records(60'000 / columns), options);
      check_against_oracle(context, random.damaged_records(100'000 / columns, 2),
                           skipping(in_chunks(options, 100'000)));
    }
  });
}

}  // namespace trommel::test
