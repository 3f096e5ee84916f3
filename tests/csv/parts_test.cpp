// Reading part of a file: row limits, byte ranges and batches.
#include "csv/checks.hpp"

namespace trommel::test {
namespace {

/// Integers and a word, far past the sample.
std::string integer_rows() { return "n,word\n" + repeated("1,x\n", 3000); }

}  // namespace

TEST_CASE("A row limit counts good rows", "[csv][parts]") {
  on_every_backend([](Context& context) {
    std::uint64_t seed = 0;
    for (const CsvOptions& dialect : dialects()) {
      RandomText random(++seed, dialect);
      const std::string text = random.damaged_records(2000, 20);
      for (const Index limit : {Index{1}, random.below(40), 1000 + random.below(500), Index{5000}}) {
        CAPTURE(limit);
        CsvOptions options = in_chunks(dialect, random.below(2) * 40'000);
        options.row_limit = limit;
        check_against_oracle(context, text, limit < 1000 ? options : skipping(options),
                             origins.at(seed % origins.size()));
      }
    }
  });
}

TEST_CASE("What follows a row limit is not judged", "[csv][parts]") {
  for (const char* rest : {"x,y\n", "0.5,y\n", "1\n", "1,\xff\n", "1,\"open\n"}) {
    check_read(std::string("n,word\n1,x\n2,y\n") + rest, {"n:int64 word:string", "1|x", "2|y"}, {.row_limit = 2});
    Lines expected(3001, "1|x");
    expected.front() = "n:int64 word:string";
    check_read(integer_rows() + rest, expected, {.row_limit = 3000});
  }
  check_read("a,b\n1,2\n", {"a:int8 b:int8"}, {.default_type = Type::int8, .row_limit = 0});
}

TEST_CASE("Two ranges give each record once, wherever they meet", "[csv][parts]") {
  const std::string text =
      "\xEF\xBB\xBF"
      "a,b\r\n1,\"x\n2,y\r\n\"\r\n\n#c,\"\n3,4\" é\r5\n\"\"\"\",\\\n6\n7,8";
  const CsvOptions options = skipping(as_text({.escape = '\\', .comment = '#', .header = true}));
  on_every_backend([&](Context& context) {
    for (Index cut = 0; cut <= std::ssize(text); ++cut) {
      CAPTURE(cut);
      const Origin origin = origins.at(cut % origins.size());
      check_against_oracle(context, text, in_range(options, 0, cut), origin);
      check_against_oracle(context, text, in_range(options, cut, std::ssize(text)), origin);
    }
    check_against_oracle(context, text, in_range(options, 20, 1000));
    check_against_oracle(context, text, in_range(options, 1000, 2000));
  });
}

TEST_CASE("Random ranges of random records match the serial parser", "[csv][parts]") {
  on_every_backend([](Context& context) {
    std::uint64_t seed = 100;
    for (const CsvOptions& dialect : dialects()) {
      RandomText random(++seed, dialect);
      const std::string text = random.damaged_records(3000, 30);
      for (const Origin origin : origins) {
        const Index begin = random.below(std::ssize(text));
        const Index end = begin + random.below(origin == Origin::view ? 100 : 100'000);
        CsvOptions options = in_range(skipping(in_chunks(dialect, random.below(2) * 50'000)), begin, end);
        if (origin == Origin::host_buffer) options.row_limit = 100;
        CAPTURE(begin, end);
        check_against_oracle(context, text, options, origin);
      }
    }
  });
}

TEST_CASE("Every range has the types of the file's first records", "[csv][parts]") {
  const std::string head = "a,b,c\n0.5,x,1\n" + repeated("1,2,3\n", 2000);
  const Index size = std::ssize(head);
  const std::string schema = "a:double b:string c:int64";
  const std::string text = head + "4,5,6\n7,8,9.5\n";
  check_read(text, {schema, "4|5|6"}, in_range({}, size, size + 1));
  check_read(text, {schema}, in_range({}, size + 1, size + 2));
  check_read(text, {schema, "4|5|6"}, in_range(skipping(), size, size + 99));
  check_refused(text, {"line 2004", "\"c\"", "9.5"}, in_range({}, size, size + 99));
}

TEST_CASE("Batches of random records add up to the serial parser's table", "[csv][parts]") {
  on_every_backend([](Context& context) {
    std::uint64_t seed = 200;
    for (const CsvOptions& dialect : dialects()) {
      RandomText random(++seed, dialect);
      for (const int records : {10, 3000}) {
        const std::string text = random.damaged_records(records, 10);
        const Index batch_bytes = 1 + std::ssize(text) / (3 + random.below(8));
        CsvOptions options = skipping(in_chunks(dialect, random.below(2) * (batch_bytes / 2)));
        if (seed % 3 == 1) options.row_limit = records / 2;
        if (seed % 3 == 2) options = in_range(options, std::ssize(text) / 4, std::ssize(text) / 2);
        CAPTURE(seed, records, batch_bytes);
        const PlacedText placed(context, text, origins.at(seed % origins.size()));
        require_match(context, read_batches(context, placed.input(), options, batch_bytes), parse_table(text, options));
      }
    }
  });
}

TEST_CASE("A batch holds the records that start within its bytes", "[csv][parts]") {
  const std::string text = repeated("1,x\n", 3000);
  on_every_backend([&](Context& context) {
    std::vector<Index> rows;
    for (const CsvTable& batch : read_batches(context, CsvInput::text(text), {.header = false}, 5000)) {
      if (batch.rows() > 0) rows.push_back(batch.rows());
    }
    CHECK(rows == std::vector<Index>{1250, 1250, 500});
  });
}

TEST_CASE("There is at least one batch, and nothing after the last", "[csv][parts]") {
  on_every_backend([](Context& context) {
    for (const auto& [text, schema] : {std::pair{"", ""}, {"a,b\n", "a:string b:string"}}) {
      CsvBatchReader opened(context, CsvInput::text(text));
      CsvBatchReader reader = std::move(opened);
      const auto batch = reader.next(context);
      CHECK((batch ? describe(context, *batch) : Lines{}) == Lines{schema});
      CHECK(!reader.next(context));
      CHECK(!reader.next(context));
    }
    check_error([&] { read_batches(context, CsvInput::text("1,2\n"), {}, 0); }, {"batch_bytes"});
  });
}

TEST_CASE("A value that would change a batch's type is a bad record, never rounded", "[csv][parts]") {
  const auto check_misfit = [](const std::string& usual, const std::string& misfit, Type type) {
    CAPTURE(usual, misfit);
    const std::string head = "v,word\n" + repeated(usual + ",x\n", 1500);
    const std::string text = head + misfit + ",x\n" + usual + ",x\n";
    const Index batch_bytes = std::ssize(text) / 2 + 1;
    on_every_backend([&](Context& context) {
      check_error([&] { read_batches(context, CsvInput::text(text), {}, batch_bytes); },
                  {"line 1502", "\"v\"", misfit});
      std::vector<BadRecord> bad_records;
      for (const CsvTable& batch : read_batches(context, CsvInput::text(text), skipping(), batch_bytes)) {
        CHECK(batch["v"].type == type);
        std::ranges::copy(batch.report.bad_records, std::back_inserter(bad_records));
      }
      require_equal(bad_records, {{1502, std::ssize(head), 0, BadReason::bad_value}});
    });
  };
  for (const char* misfit : {"0.5", "1.0", "007", "9223372036854775808", "seven"}) {
    check_misfit("1", misfit, Type::int64);
  }
  check_misfit("0.5", "9007199254740993", Type::float64);
  check_misfit("true", "yes", Type::boolean);
  check_misfit("2024-03-09", "2024-03-09 14:05", Type::date);
  check_misfit("3/25/2024", "25/3/2024", Type::date);
  check_misfit("2024-03-09 14:05", "2024-03-09 14:05Z", Type::timestamp);
}

}  // namespace trommel::test
