#include <sys/stat.h>

#include <thread>

#include "support/support.hpp"

namespace trommel::test {
namespace {

/// Lines of 100 bytes, each with its number.
std::string numbered_lines(Index count) {
  std::string text;
  for (Index line = 0; line < count; ++line) {
    const std::string number = std::to_string(line);
    text += number + ",\"" + std::string(96 - number.size(), line % 5 == 0 ? ',' : 'x') + "\"\n";
  }
  return text;
}

void check_numbers(Context& context, const Table& table, Index count) {
  std::vector<Index> expected(count);
  std::iota(expected.begin(), expected.end(), 0);
  const bool is_in_order = values_of<Index>(context, table["c0"]) == expected;
  CHECK(is_in_order);
}

}  // namespace

TEST_CASE("A file of many chunks and pieces arrives in order, also after a read that failed midway", "[csv]") {
  constexpr Index lines = 400'000;
  const Folder folder;
  std::string text = numbered_lines(lines);
  const auto good = folder.write("good.csv", text);
  text[text.find("\n70000,") + 6] = ' ';
  const auto bad = folder.write("bad.csv", text);
  on_every_backend([&](Context& context) {
    const CsvOptions small_chunks{.header = false, .chunk_bytes = 3'000'001};
    check_error([&] { read_csv(context, bad, small_chunks); }, {"line 70001"});
    check_numbers(context, read_csv(context, good, small_chunks), lines);
    check_numbers(context, read_csv(context, good, {.header = false}), lines);
  });
}

TEST_CASE("A pipe reads like a file, even when a column has to be read twice", "[csv]") {
  const Folder folder;
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  on_every_backend([&](Context& context) {
    const std::jthread writer([&] { static_cast<void>(folder.write("pipe", numbered_lines(3000) + "0.5,x")); });
    const auto values = values_of<double>(context, read_csv(context, folder / "pipe", {.header = false})["c0"]);
    REQUIRE(values.size() == 3001);
    CHECK(values[2999] == 2999);
    CHECK(values[3000] == 0.5);
  });
}

}  // namespace trommel::test
