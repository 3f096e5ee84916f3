// Where text comes from: files, pipes, buffers and other encodings.
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <bit>
#include <thread>

#include "csv/checks.hpp"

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
  require_equal(values_of<Index>(context, table["c0"]), expected);
}

/// A named pipe, with a thread that writes `text` into it.
class Pipe {
 public:
  explicit Pipe(const std::string& text) {
    REQUIRE(mkfifo(path().c_str(), 0600) == 0);
    writer_ = std::jthread([this, text] { static_cast<void>(folder_.write("pipe", text)); });
  }

  [[nodiscard]] std::filesystem::path path() const { return folder_ / "pipe"; }

 private:
  Folder folder_;
  std::jthread writer_;
};

/// Memory between two pages that fault when touched.
class FencedMemory {
 public:
  FencedMemory()
      : pages_(static_cast<char*>(mmap(nullptr, size + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    REQUIRE(mprotect(pages_ + page_, size, PROT_READ | PROT_WRITE) == 0);
  }
  FencedMemory(const FencedMemory&) = delete;
  FencedMemory& operator=(const FencedMemory&) = delete;
  ~FencedMemory() { munmap(pages_, size + 2 * page_); }

  std::string_view copy_to_start(std::string_view text) { return copy(text, 0); }
  std::string_view copy_to_end(std::string_view text) { return copy(text, size - text.size()); }

 private:
  static constexpr std::size_t size = 64 << 10;

  std::string_view copy(std::string_view text, std::size_t offset) {
    char* to = pages_ + page_ + offset;
    return {to, text.copy(to, text.size())};
  }

  std::size_t page_ = sysconf(_SC_PAGESIZE);
  char* pages_;
};

std::string as_utf16(std::u16string_view text, std::endian order) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit);
    bytes += order == std::endian::big ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

}  // namespace

TEST_CASE("A file of many chunks and pieces arrives in order, also after a read that failed midway", "[csv][loading]") {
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

TEST_CASE("What cannot be opened is named, with the cause", "[csv][loading]") {
  const Kokkos::DefaultExecutionSpace exec;
  const Folder folder;
  check_error([&] { read_csv(exec, folder / "absent.csv"); }, {"absent.csv", "No such file"});
  check_error([&] { read_csv(exec, folder / ""); }, {"Is a directory"});
}

TEST_CASE("Nothing before or after a buffer is touched", "[csv][loading]") {
  FencedMemory memory;
  on_every_backend([&](Context& context) {
    for (const std::string cell : {"7", "1234567890123", "0.5", "-1.2345678901234567e-05", "true", "2024-03-09",
                                   "2024-03-09 14:05", "x", "東京", R"("a ""quoted"" phrase")"}) {
      for (const Index rows : {1, 2000}) {
        CAPTURE(cell, rows);
        const std::string text = repeated(cell + '\n', rows - 1).append(cell);
        const CsvOptions options{.delimiter = ',', .header = false};
        CHECK(read_csv(context, CsvInput::text(memory.copy_to_start(text)), options).rows() == rows);
        CHECK(read_csv(context, CsvInput::text(memory.copy_to_end(text)), options).rows() == rows);
      }
    }
  });
}

TEST_CASE("A pipe reads like a file, even when a column has to be read twice", "[csv][loading]") {
  on_every_backend([](Context& context) {
    const Pipe pipe(numbered_lines(3000) + "0.5,x");
    const auto values = values_of<double>(context, read_csv(context, pipe.path(), {.header = false})["c0"]);
    REQUIRE(values.size() == 3001);
    CHECK(values[2999] == 2999);
    CHECK(values[3000] == 0.5);
  });
}

TEST_CASE("A pipe reads in batches, also with a record longer than one", "[csv][loading]") {
  CsvOptions options = skipping(as_text());
  RandomText random(1, options);
  std::string text = random.damaged_records(25'000, 100) + "a,b,\"" + repeated("line\r\n", 200'000) + "\"\n";
  text += random.damaged_records(100, 10);
  const ParsedTable expected = parse_table(text, options);
  std::vector<Index> totals;
  options.progress = [&](Index /*done*/, Index total) { totals.push_back(total); };
  on_every_backend([&](Context& context) {
    totals.clear();
    const Pipe pipe(text);
    require_match(context, read_batches(context, pipe.path(), options, 300'001), expected);
    CHECK(totals.at(0) == 0);
  });
}

TEST_CASE("Other encodings are converted, and offsets count UTF-8", "[csv][loading]") {
  const auto check_encoding = [](const char* encoding, const std::string& mark, const std::string& encoded,
                                 const std::string& utf8) {
    CAPTURE(encoding);
    // Enough for characters to straddle the pieces in which the text is converted.
    constexpr Index times = 60'000;
    const CsvOptions options = skipping(as_text({.encoding = encoding}));
    check_stands_for(Folder().write("input.csv", mark + repeated(encoded, times)), repeated(utf8, times), options);
  };
  check_encoding("latin1", "", "caf\xe9,\"\xff\n\"\n\xb5,b\n\xe9\n", "café,\"ÿ\n\"\nµ,b\né\n");
  check_encoding("windows-1252", "", "\x80\x80\x80,\x93\x94\n", "€€€,“”\n");
  check_encoding("UTF-16", "\xff\xfe", as_utf16(u"é😀,東😀😀\r\n", std::endian::little), "é😀,東😀😀\r\n");
  check_encoding("UTF-16BE", "", as_utf16(u"é😀,東😀😀\r\n", std::endian::big), "é😀,東😀😀\r\n");
}

TEST_CASE("An encoding applies to every origin", "[csv][loading]") {
  const std::string text = "caf\xe9,n\n\xb5,1\n";
  const Lines expected{"café:string n:int64", "µ|1"};
  on_every_backend([&](Context& context) {
    for (const Origin origin : origins) {
      const PlacedText placed(context, text, origin);
      CHECK(describe(context, read_csv(context, placed.input(), {.encoding = "latin1"})) == expected);
    }
  });
  check_read(as_utf16(u"\uFEFFa\tb\n1\t2\n", std::endian::little), {"a:int64 b:int64", "1|2"},
             {.encoding = "UTF-16LE"});
}

TEST_CASE("Text that is not in the named encoding is refused", "[csv][loading]") {
  check_refused("a,b\n1,2\n3,\xe9\n", {"input.csv", "line 3", "ASCII"}, {.encoding = "ASCII"});
  check_refused(as_utf16(u"a,b\n1,2", std::endian::little) + '3', {"input.csv", "UTF-16LE"}, {.encoding = "UTF-16LE"});
}

}  // namespace trommel::test
