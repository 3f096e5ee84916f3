#include "csv/checks.hpp"

namespace trommel::test {

TEST_CASE("A fixed-width value is never cut", "[csv][fixed]") {
  check_declared({CsvType::fixed_bytes(4),
                  {{"abcd", "abcd"},
                   {"a東", "a東"},
                   {R"("""a|""")", "\"a|\""},
                   {" a ", " a "},
                   {"NA", "NA"},
                   {"\"\"", ""},
                   {"", "~"}},
                  {"abcde", "ab東", "abcd ", R"("abcd""")", std::string(5000, 'x')}});
  check_declared({CsvType::fixed_bytes(2, 8), {{"ab", "ab"}}, {"abc"}});
  check_declared(
      {CsvType::fixed_characters(2), {{"😀😀", "😀😀"}, {"é東", "é東"}, {R"("""""")", "\"\""}}, {"abc", "é東a"}});
  check_declared({CsvType::fixed_characters(3, 5), {{"é東", "é東"}, {"abc", "abc"}}, {"東東", "abcd"}});
  check_declared({CsvType::fixed_bytes(2), {{R"(\|\\)", "|\\"}}, {"\\na"}}, {.escape = '\\'});
  check_refused("id,code\n1,ab\n2,abc\n", {"line 3", "\"code\"", "abc"},
                {.types = {{"code", CsvType::fixed_bytes(2)}}});
}

TEST_CASE("Fixed-width rows are filled with zeros to their stride", "[csv][fixed]") {
  for (const auto& [type, stride] : std::vector<std::pair<CsvType, Index>>{{CsvType::fixed_bytes(1), 1},
                                                                           {CsvType::fixed_bytes(7), 7},
                                                                           {CsvType::fixed_bytes(16), 16},
                                                                           {CsvType::fixed_bytes(25, 32), 32},
                                                                           {CsvType::fixed_characters(5), 20},
                                                                           {CsvType::fixed_characters(99, 101), 101},
                                                                           {CsvType::fixed_bytes(1023), 1023}}) {
    CAPTURE(stride);
    std::mt19937_64 random(stride);
    std::string text;
    std::string expected;
    for (int row = 0; row < 1500; ++row) {
      std::string value(random() % (type.limit + 1), ' ');
      for (char& letter : value) letter = static_cast<char>('a' + random() % 26);
      text += (row % 3 == 0 ? '"' + value + '"' : value) + ",0\n";
      value.resize(stride);
      expected += value;
    }
    const CsvOptions options{.header = false, .types = {{"c0", type}}, .chunk_bytes = std::ssize(text) / 3};
    on_every_backend([&](Context& context) {
      const Column column = to_host(context, read_text(context, text, options))["c0"];
      const std::string_view bytes(static_cast<const char*>(column.values.get()), column.size * column.stride);
      const bool is_as_expected = bytes == expected;
      CHECK(is_as_expected);
    });
  }
}

TEST_CASE("A fixed-width column is a View of rank 2", "[csv][fixed]") {
  on_every_backend([](Context& context) {
    const Table table = read_text(context, "code\nab\ncde\n", {.default_type = CsvType::fixed_bytes(3, 4)});
    std::visit(
        [&](const auto& exec) {
          const auto rows = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view<char*>(exec, table["code"]));
          REQUIRE(rows.extent(0) == 2);
          REQUIRE(rows.extent(1) == 4);
          CHECK(rows(1, 2) == 'e');
        },
        context.space());
  });
}

}  // namespace trommel::test
