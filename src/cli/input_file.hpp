#pragma once

#include <trommel/csv.hpp>

#include "arguments.hpp"
#include "recorded_pipe.hpp"

namespace trommel::cli {

/// A file of the command line, read with the options that concern it.
class InputFile {
 public:
  InputFile(Context& context, const Arguments& arguments, std::string path);

  /// As messages name it.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const CsvTable& table() const { return table_; }

  /// As Table finds it. A miss names the file.
  [[nodiscard]] const Column& column(const std::string& name) const;

  /// The cells of one of the table's columns, read again as strings.
  [[nodiscard]] Column read_as_text(Context& context, const Column& column) const;

  [[noreturn]] void fail(std::string_view reason) const;

 private:
  [[nodiscard]] CsvTable read(Context& context, CsvOptions options) const;
  void keep_own_options(Context& context);

  std::string path_;
  std::string name_;
  CsvOptions options_;
  std::unique_ptr<RecordedPipe> pipe_;  // if it is one, and may be read again
  CsvTable table_;
};

/// Reads every file. An option that names columns goes to the files that have them, and one file must.
std::vector<InputFile> read_files(Context& context, const Arguments& arguments);

}  // namespace trommel::cli
