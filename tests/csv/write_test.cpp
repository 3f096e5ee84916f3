#include <sys/resource.h>

#include <csignal>

#include "support/support.hpp"

namespace trommel::test {

TEST_CASE("write_csv writes integers as to_string does", "[csv]") {
  std::mt19937_64 random(1);
  std::vector<Index> wide{std::numeric_limits<Index>::min(), std::numeric_limits<Index>::max(), 0, -1, 9, 10};
  // More than one batch.
  while (wide.size() < 600'000) wide.push_back(static_cast<Index>(random()) >> random() % 64);
  const std::vector<std::uint64_t> positive(wide.begin(), wide.end());
  const std::vector<int> narrow(wide.begin(), wide.end());
  std::string expected = "values,values,values\n";
  for (std::size_t i = 0; i < wide.size(); ++i) {
    expected += std::to_string(wide[i]) + ',' + std::to_string(positive[i]) + ',' + std::to_string(narrow[i]) + '\n';
  }
  on_every_backend([&](Context& context) {
    const Folder folder;
    write_csv(context, Table({column_of(context, wide), column_of(context, positive), column_of(context, narrow)}),
              folder / "out.csv");
    const bool is_as_expected = content_of(folder / "out.csv") == expected;
    CHECK(is_as_expected);
  });
}

TEST_CASE("Nulls, rows of nulls and awkward names survive a round trip", "[csv]") {
  const std::string text = "\"#a\",\"b,\"\"c\"\"\"\n1,\n\"\",\n,2\n";
  on_every_backend([&](Context& context) {
    const Folder folder;
    write_csv(context, read_text(context, text), folder / "out.csv");
    CHECK(content_of(folder / "out.csv") == text);
    check_error([&] { write_csv(context, read_text(context, "x\n0.5\n"), folder / "out.csv"); }, {"\"x\"", "double"});
  });
}

TEST_CASE("A written file appears whole or not at all", "[csv]") {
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
  SECTION("a missing folder is named") {
    check_error([&] { write_csv(context, table, folder / "absent/out.csv"); }, {"absent/out.csv", "No such file"});
  }
}

}  // namespace trommel::test
