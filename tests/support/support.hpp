// What every family's tests share: loops over back ends and sizes, errors, and files.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <cstring>
#include <filesystem>
#include <functional>
#include <numeric>
#include <random>

#include "support/backends.hpp"

namespace trommel::test {

/// Runs `body` on every enabled space, with every path that the space has.
void on_every_backend(const std::function<void(Context&)>& body);

/// Sizes around each boundary of a warp, a word, a tile and a run.
std::vector<Index> boundary_sizes();

/// Integers from `least` to `greatest`.
template <class T>
std::vector<T> random_integers(std::mt19937_64& random, Index size, T least, T greatest) {
  std::uniform_int_distribution<T> distribution(least, greatest);
  std::vector<T> values(size);
  for (T& value : values) value = distribution(random);
  return values;
}

/// The message of the Error that `body` throws, or nothing.
std::string error_of(const std::function<void()>& body);

/// Checks that `body` throws an Error whose message has all the `parts`.
void check_error(const std::function<void()>& body, const std::vector<std::string>& parts);

/// A new folder, removed with all in it.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] std::filesystem::path operator/(std::string_view name) const { return path_ / name; }
  [[nodiscard]] std::filesystem::path write(std::string_view name, std::string_view content) const;
  [[nodiscard]] Index file_count() const;

 private:
  std::filesystem::path path_;
};

std::string content_of(const std::filesystem::path& file);

/// A file under $TROMMEL_TEST_DATA. Skips the test if that is not set.
std::filesystem::path public_file(std::string_view name);

/// Reads `text` as the file input.csv.
CsvTable read_text(Context& context, std::string_view text, const CsvOptions& options = {});

using Cells = std::vector<std::optional<std::string>>;

/// A column in host memory as text: numbers in their shortest digits, dates and times as 2024-03-09T14:05:00.000000.
Cells cells_of(const Column& column);

/// A table in a form that is easy to write down: "a:int64 b:string" and then "1|x" for each row; a null is "~".
std::vector<std::string> describe(Context& context, const Table& table);

}  // namespace trommel::test
