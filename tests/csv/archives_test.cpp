#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "csv/checks.hpp"

namespace trommel::test {
namespace {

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

}  // namespace

TEST_CASE("An archive reads like its text, in one member or several", "[csv][archives]") {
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

TEST_CASE("An archive that is cut off or damaged is refused", "[csv][archives]") {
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

TEST_CASE("An archive may hold another encoding", "[csv][archives]") {
  for (const Archiver& archiver : archivers) {
    check_stands_for(Folder().write(archiver.file_name, archiver.pack("caf\xe9,\xb5\n")), "café,µ\n",
                     as_text({.encoding = "latin1"}));
  }
}

TEST_CASE("An archive is read no further than is needed", "[csv][archives]") {
  Context context{Kokkos::DefaultExecutionSpace()};
  const Folder folder;
  const std::string packed = as_gzip(repeated("1,x\n", 2000) + repeated("2," + std::string(97, 'y') + '\n', 80'000));
  const auto file = folder.write("cut.gz", packed.substr(0, packed.size() - 20));
  for (const Index limit : {2, 12'000}) {
    CHECK(read_csv(context, file, {.header = false, .row_limit = limit}).rows() == limit);
  }

  Index rows = 0;
  for (const CsvTable& batch : read_batches(context, file, in_range({.header = false}, 5'008'000, 5'108'000), 30'000)) {
    rows += batch.rows();
  }
  CHECK(rows == 1000);
}

}  // namespace trommel::test
