// Sizes past 32 bits. Hidden, since they take 5 GB of disk and 10 GB of memory: run `trommel_tests [large]`.
#include <fstream>

#include "csv/checks.hpp"

namespace trommel::test {
namespace {

constexpr Index gib = Index{1} << 30;

void on_parallel_backends(const std::function<void(Context&)>& body) {
  on_every_backend([&](Context& context) {
    if (std::visit([](const auto& exec) { return std::string_view(exec.name()); }, context.space()) != "Serial") {
      body(context);
    }
  });
}

/// About 1,000 letters that depend on the row.
std::string_view letters_of(Index row) {
  static const std::string letters = repeated("abcdefghijklmnopqrstuvwxyz", 50);
  return std::string_view(letters).substr(row % 26, 950 + row % 101);
}

bool has_gap(Index row) { return row % 1000 == 999; }

/// `table` has the rows from `first` on.
void check_rows(Context& context, const Table& table, Index first) {
  const Table copy = to_host(context, table);
  const Column& ids = copy["id"];
  const Column& texts = copy["text"];
  const Column& halves = copy["half"];
  const auto is_right = [&](Index row) {
    const Index id = first + row;
    return ids.value<Index>(row) == id && texts.text(row) == letters_of(id) && halves.is_null(row) == has_gap(id) &&
           halves.value<double>(row) == (has_gap(id) ? 0 : static_cast<double>(id) + 0.5);
  };
  Index right = 0;
  while (right < copy.rows() && is_right(right)) ++right;
  CHECK(right == copy.rows());
}

}  // namespace

TEST_CASE("A file and a column of over 4 GiB", "[.][large]") {
  const Folder folder;
  const auto path = folder / "large.csv";
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << "id,text,half\n";
  Index rows = 0;
  for (Index characters = 0; characters < 4 * gib + gib / 16; characters += std::ssize(letters_of(rows++))) {
    const char* quote = rows % 2 == 0 ? "\"" : "";
    file << rows << ',' << quote << letters_of(rows) << quote << ','
         << (has_gap(rows) ? "" : std::to_string(rows) + ".5") << '\n';
  }
  const Index size = file.flush().tellp();

  on_parallel_backends([&](Context& context) {
    const Table table = read_csv(context, path);
    REQUIRE(table.rows() == rows);
    check_rows(context, table, 0);
  });

  file << "short\n" << std::flush;
  const std::vector<BadRecord> bad_records{{rows + 2, size, 1, BadReason::field_count}};
  on_parallel_backends([&](Context& context) {
    const CsvTable end = read_csv(context, path, skipping({.byte_range = ByteRange{4 * gib + 1, size + 1}}));
    CHECK(end.rows() > 0);
    check_rows(context, end, rows - end.rows());
    CHECK(end.report.bad_records == bad_records);

    const std::vector<CsvTable> batches = read_batches(context, path, skipping({.columns = {"id"}}), gib);
    CHECK(std::transform_reduce(batches.begin(), batches.end(), Index{0}, std::plus(), std::mem_fn(&Table::rows)) ==
          rows);
    CHECK(batches.back().report.bad_records == bad_records);
  });
}

TEST_CASE("A field of 1 GiB", "[.][large]") {
  const std::string text = "a,b\n1,\"" + repeated("fifteen, bytes\n\"\"", gib / 16) + "\"\n2,x\n";
  on_parallel_backends([&](Context& context) {
    // There one GPU thread may copy the whole field.
    if (context.path() == Path::portable && context.memory() != Memory::host) return;
    const Table table = to_host(context, read_csv(context, CsvInput::text(text)));
    REQUIRE(table.rows() == 2);
    const bool is_whole = table["b"].text(0) == repeated("fifteen, bytes\n\"", gib / 16);
    CHECK(is_whole);
    CHECK(table["b"].text(1) == "x");
  });
}

TEST_CASE("A record of over 2 GiB is refused", "[.][large]") {
  const Folder folder;
  const auto path = folder.write("long.csv", "a,b\n" + repeated("1,x\n", 2000) + "2,");
  std::filesystem::resize_file(path, 2 * gib + gib / 16);
  on_parallel_backends(
      [&](Context& context) { check_error([&] { read_csv(context, path); }, {"line 2002", "2 GiB"}); });
}

}  // namespace trommel::test
