#pragma once

#include <filesystem>
#include <string_view>

namespace trommel {

/// A file that appears whole, at `commit`, or not at all: it is written beside its place and then renamed.
/// A pipe, a device or standard output ("-") cannot be replaced, and is written directly. Failures throw Error.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void fail_from_errno() const;

  std::filesystem::path path_;
  std::filesystem::path temporary_;  // empty if there is none
  int descriptor_ = -1;
};

}  // namespace trommel
