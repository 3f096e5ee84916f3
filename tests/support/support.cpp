#include "support/support.hpp"

#include <catch2/catch_session.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <charconv>
#include <fstream>

namespace trommel::test {
namespace {

std::string describe_cell(const Column& column, Index row) {
  if (column.is_null(row)) return "~";
  if (column.type == Type::string) return std::string(column.text(row));
  if (column.type == Type::int64) return std::to_string(column.value<std::int64_t>(row));
  if (column.type == Type::uint64) return std::to_string(column.value<std::uint64_t>(row));
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), column.value<double>(row)).ptr};
}

}  // namespace

void on_every_backend(const std::function<void(Context&)>& body) {
  for (const Backend& backend : backends()) {
    INFO("on " << backend.name());
    Context context = backend.make_context();
    body(context);
  }
}

std::vector<Index> boundary_sizes() {
  std::vector<Index> sizes{0, 1, 2, 100'003};
  for (const Index boundary : {16, 32, 64, 256, 1024, 4096, 8192}) {
    sizes.insert(sizes.end(), {boundary - 1, boundary, boundary + 1});
  }
  return sizes;
}

std::string error_of(const std::function<void()>& body) {
  try {
    body();
  } catch (const Error& error) {
    return error.what();
  }
  return {};
}

void check_error(const std::function<void()>& body, const std::vector<std::string>& parts) {
  const std::string message = error_of(body);
  for (const std::string& part : parts) CHECK_THAT(message, Catch::Matchers::ContainsSubstring(part));
}

Folder::Folder() {
  std::string name = std::filesystem::temp_directory_path() / "trommel-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path Folder::write(std::string_view name, std::string_view content) const {
  std::ofstream(path_ / name, std::ios::binary) << content;
  return path_ / name;
}

Index Folder::file_count() const { return std::distance(std::filesystem::directory_iterator(path_), {}); }

std::string content_of(const std::filesystem::path& file) {
  std::ostringstream content;
  content << std::ifstream(file, std::ios::binary).rdbuf();
  return content.str();
}

std::filesystem::path public_file(std::string_view name) {
  const char* folder = std::getenv("TROMMEL_TEST_DATA");
  if (folder == nullptr) SKIP("TROMMEL_TEST_DATA does not name the folder of public test files");
  auto file = std::filesystem::absolute(folder) / name;
  REQUIRE(std::filesystem::exists(file));
  return file;
}

CsvTable read_text(Context& context, std::string_view text, const CsvOptions& options) {
  return read_csv(context, Folder().write("input.csv", text), options);
}

std::vector<std::string> describe(Context& context, const Table& table) {
  const Table copy = to_host(context, table);
  std::vector<std::string> lines(1 + copy.rows());
  for (const Column& column : copy.columns()) {
    const bool is_first = &column == &copy.columns().front();
    lines[0] += (is_first ? "" : " ") + column.name + ':' + std::string(name_of(column.type));
    for (Index row = 0; row < copy.rows(); ++row) lines[1 + row] += (is_first ? "" : "|") + describe_cell(column, row);
  }
  return lines;
}

}  // namespace trommel::test

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  return Catch::Session().run(argc, argv);
}
