// Where text comes from: files, pipes, archives and other encodings.
#define ZLIB_CONST
#include <sys/stat.h>
#include <zlib.h>
#include <zstd.h>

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

std::string as_gzip(std::string_view text) {
  constexpr int window_with_gzip_header = 15 + 16;
  z_stream stream{};
  REQUIRE(deflateInit2(&stream, 1, Z_DEFLATED, window_with_gzip_header, 8, Z_DEFAULT_STRATEGY) == Z_OK);
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = text.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  const int status = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  REQUIRE(status == Z_STREAM_END);
  return packed;
}

std::string as_zstd(std::string_view text) {
  std::string packed(ZSTD_compressBound(text.size()), '\0');
  const std::size_t size = ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1);
  REQUIRE(ZSTD_isError(size) == 0);
  packed.resize(size);
  return packed;
}

struct Archiver {
  const char* file_name;
  std::string (*pack)(std::string_view);
};

constexpr std::array archivers{Archiver{"input.csv.gz", as_gzip}, Archiver{"input.csv.zst", as_zstd}};

std::string as_utf16(std::u16string_view text, std::endian order) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto high = static_cast<char>(unit >> 8);
    const auto low = static_cast<char>(unit);
    bytes += order == std::endian::big ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

/// `file` holds `text` in some other form, and reads like it: whole, in batches, and in a range.
void check_stands_for(const std::filesystem::path& file, const std::string& text, const CsvOptions& options) {
  CsvOptions ranged = options;
  ranged.byte_range = ByteRange{std::ssize(text) / 3, std::ssize(text) / 2};
  const ParsedTable whole = parse_table(text, options);
  on_every_backend([&](Context& context) {
    require_match(context, {read_csv(context, file, options)}, whole);
    require_match(context, read_batches(context, file, options, std::ssize(text) / 5 + 1), whole);
    require_match(context, {read_csv(context, file, ranged)}, parse_table(text, ranged));
  });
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
  check_error([&] { read_csv(exec, folder / "absent.gz"); }, {"absent.gz", "No such file"});
  check_error([&] { read_csv(exec, folder / ""); }, {"Is a directory"});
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

TEST_CASE("An archive reads like its text, in one member or several", "[csv][loading]") {
  const CsvOptions options = skipping(as_text());
  const std::string text = RandomText(2, options).damaged_records(20'000, 100);
  const Folder folder;
  for (const Archiver& archiver : archivers) {
    CAPTURE(archiver.file_name);
    check_stands_for(folder.write(archiver.file_name, archiver.pack(text)), text, options);
    const std::string members =
        archiver.pack(text.substr(0, 1001)) + archiver.pack("") + archiver.pack(text.substr(1001));
    check_stands_for(folder.write(archiver.file_name, members), text, options);
    check_stands_for(folder.write(archiver.file_name, archiver.pack("")), "", options);
  }
}

TEST_CASE("An archive that is cut off or damaged is refused", "[csv][loading]") {
  Context context{Kokkos::DefaultExecutionSpace()};
  const Folder folder;
  // Wherever this text is cut, what is left is a good table.
  const std::string text = repeated("1234567\n", 300'000);
  for (const Archiver& archiver : archivers) {
    const std::string packed = archiver.pack(text);
    for (const std::string& broken :
         {packed.substr(0, 3), packed.substr(0, packed.size() / 2), packed.substr(0, packed.size() - 1),
          packed + packed.substr(0, 12), packed.substr(0, 4) + std::string(100, '\xff')}) {
      CAPTURE(broken.size(), packed.size());
      const auto file = folder.write(archiver.file_name, broken);
      check_error([&] { read_csv(context, file); }, {archiver.file_name});
      check_error([&] { read_batches(context, file, {}, 1'000'000); }, {archiver.file_name});
    }
  }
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

TEST_CASE("An encoding applies to every origin and to archives", "[csv][loading]") {
  const std::string text = "caf\xe9,n\n\xb5,1\n";
  const Lines expected{"café:string n:int64", "µ|1"};
  const Folder folder;
  on_every_backend([&](Context& context) {
    const auto read = [&](const CsvInput& input) {
      return describe(context, read_csv(context, input, {.encoding = "latin1"}));
    };
    for (const Origin origin : origins) CHECK(read(PlacedText(context, text, origin).input()) == expected);
    for (const Archiver& archiver : archivers) {
      CHECK(read(folder.write(archiver.file_name, archiver.pack(text))) == expected);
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
