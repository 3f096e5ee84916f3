#include "support/support.hpp"

#include <catch2/catch_session.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <charconv>
#include <chrono>
#include <fstream>

namespace trommel::test {
namespace {

template <class T>
std::string number_in(const Column& column, Index row) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.begin(), digits.end(), column.value<T>(row)).ptr};
}

std::string padded(Index number, std::size_t digits) {
  const std::string text = std::to_string(number);
  return std::string(digits - std::min(digits, text.size()), '0') + text;
}

std::string spell_date(std::chrono::days since_1970) {
  const std::chrono::year_month_day date{std::chrono::sys_days(since_1970)};
  return padded(static_cast<int>(date.year()), 4) + '-' + padded(static_cast<unsigned>(date.month()), 2) + '-' +
         padded(static_cast<unsigned>(date.day()), 2);
}

std::string spell_timestamp(std::chrono::microseconds since_1970) {
  const auto days = std::chrono::floor<std::chrono::days>(since_1970);
  const std::chrono::hh_mm_ss<std::chrono::microseconds> time(since_1970 - days);
  return spell_date(days) + 'T' + padded(time.hours().count(), 2) + ':' + padded(time.minutes().count(), 2) + ':' +
         padded(time.seconds().count(), 2) + '.' + padded(time.subseconds().count(), 6);
}

std::string spell(const Column& column, Index row) {
  switch (column.type) {
    case Type::int8:
      return number_in<std::int8_t>(column, row);
    case Type::int16:
      return number_in<std::int16_t>(column, row);
    case Type::int32:
      return number_in<std::int32_t>(column, row);
    case Type::int64:
      return number_in<std::int64_t>(column, row);
    case Type::uint8:
      return number_in<std::uint8_t>(column, row);
    case Type::uint16:
      return number_in<std::uint16_t>(column, row);
    case Type::uint32:
      return number_in<std::uint32_t>(column, row);
    case Type::uint64:
      return number_in<std::uint64_t>(column, row);
    case Type::float32:
      return number_in<float>(column, row);
    case Type::float64:
      return number_in<double>(column, row);
    case Type::boolean:
      return column.value<bool>(row) ? "true" : "false";
    case Type::date:
      return spell_date(std::chrono::days(column.value<std::int32_t>(row)));
    case Type::timestamp:
      return spell_timestamp(std::chrono::microseconds(column.value<std::int64_t>(row)));
    default:
      return std::string(column.text(row));
  }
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

Cells cells_of(const Column& column) {
  Cells cells(column.size);
  for (Index row = 0; row < column.size; ++row) {
    if (!column.is_null(row)) cells[row] = spell(column, row);
  }
  return cells;
}

std::vector<std::string> describe(Context& context, const Table& table) {
  const Table copy = to_host(context, table);
  std::vector<std::string> lines(1 + copy.rows());
  for (const Column& column : copy.columns()) {
    const bool is_first = &column == &copy.columns().front();
    lines[0] += (is_first ? "" : " ") + column.name + ':' + std::string(name_of(column.type));
    const Cells cells = cells_of(column);
    for (Index row = 0; row < copy.rows(); ++row) lines[1 + row] += (is_first ? "" : "|") + cells[row].value_or("~");
  }
  return lines;
}

}  // namespace trommel::test

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(Kokkos::InitializationSettings().set_disable_warnings(true));
  return Catch::Session().run(argc, argv);
}
