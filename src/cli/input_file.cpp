#include "input_file.hpp"

#include <algorithm>
#include <system_error>

#include "messages.hpp"
#include "progress_bar.hpp"

namespace trommel::cli {
namespace {

/// All of a file's column names, read or not, matched as the library matches them.
class Headings {
 public:
  explicit Headings(const CsvReport& report) {
    std::vector<Column> columns(report.names.size());
    for (std::size_t c = 0; c < columns.size(); ++c) columns[c].name = report.names[c];
    table_ = Table(std::move(columns));
  }

  /// The file's spelling of `name`.
  [[nodiscard]] std::optional<std::string> find(const std::string& name) const {
    try {
      return table_[name].name;
    } catch (const Error&) {
      return std::nullopt;
    }
  }

 private:
  Table table_;
};

void require_options_used(const CsvOptions& options, const InputFile& left, const InputFile& right) {
  const CsvReport& first = left.table().report;
  const CsvReport& second = right.table().report;
  const auto refuse = [&](const std::string& flag, const std::string& what) {
    throw Error(flag + ": neither " + left.name() + " nor " + right.name() + " has " + what);
  };
  if (const std::size_t count = options.names.size();
      count > 0 && count != first.names.size() && count != second.names.size()) {
    refuse("--names", std::to_string(count) + (count == 1 ? " column" : " columns"));
  }
  const Headings of_left(first);
  const Headings of_right(second);
  const auto require = [&](const std::string& flag, const std::string& name) {
    if (!of_left.find(name) && !of_right.find(name)) refuse(flag, "a column " + in_quotes(name));
  };
  for (const auto& declared : options.types) require("--type", declared.first);
  for (const std::string& name : options.columns) require("--columns", name);
}

}  // namespace

InputFile::InputFile(Context& context, const Arguments& arguments, std::string path)
    : path_(std::move(path)),
      name_(path_ == "-" ? "standard input" : printable(path_, std::string::npos)),
      options_(arguments.csv) {
  const bool compares_keys = arguments.command == "join" || arguments.command == "components";
  try {
    if (compares_keys && RecordedPipe::is_pipe(path_)) pipe_ = std::make_unique<RecordedPipe>(path_);
  } catch (const std::system_error& error) {
    fail(error.what());
  }
  if (arguments.files.size() > 1) keep_own_options(context);
  table_ = read(context, options_);
}

CsvTable InputFile::read(Context& context, CsvOptions options) const {
  ProgressBar bar;
  options.progress = std::ref(bar);
  if (!pipe_) return read_csv(context, path_, options);
  CsvTable table;
  std::string stand_in;
  try {
    pipe_->replay([&](const std::string& path) {
      stand_in = printable(path, std::string::npos);
      table = read_csv(context, path, options);
    });
  } catch (const std::system_error& error) {
    fail(error.what());
  } catch (const Error& error) {
    const std::string_view message = message_of(error);
    if (!message.starts_with(stand_in)) throw;
    throw Error(name_ + std::string(message.substr(stand_in.size())));
  }
  return table;
}

/// Drops what the options say of columns that only another file can have.
void InputFile::keep_own_options(Context& context) {
  if (options_.names.empty() && options_.types.empty() && options_.columns.empty()) return;
  CsvOptions glance = options_;
  glance.row_limit = 0;
  glance.names.clear();
  glance.types.clear();
  glance.columns.clear();
  CsvReport report = read(context, glance).report;
  if (report.names.size() == options_.names.size()) {
    glance.names = options_.names;
    report = read(context, glance).report;
  } else if (!report.names.empty()) {
    options_.names.clear();
  }
  const Headings headings(report);
  std::erase_if(options_.types, [&](const auto& declared) { return !headings.find(declared.first); });
  std::erase_if(options_.columns, [&](const std::string& name) { return !headings.find(name); });
}

const Column& InputFile::column(const std::string& name) const {
  if (table_.columns().empty()) fail("there are no records, and so no column " + in_quotes(name));
  try {
    return table_[name];
  } catch (const Error& error) {
    if (Headings(table_.report).find(name)) fail("--columns leaves out " + in_quotes(name) + ", which is needed");
    fail(message_of(error));
  }
}

Column InputFile::read_as_text(Context& context, const Column& column) const {
  CsvOptions options = options_;
  const Headings headings(table_.report);
  std::erase_if(options.types, [&](const auto& declared) { return headings.find(declared.first) == column.name; });
  options.types.emplace_back(column.name, Type::string);
  // The other columns matter only if their values had records skipped.
  if (table_.report.bad_records.empty()) options.columns = {column.name};
  const CsvTable again = read(context, options);

  const auto offset = &BadRecord::offset;
  if (!std::ranges::equal(again.report.bad_records, table_.report.bad_records, {}, offset, offset)) {
    fail("the column " + in_quotes(column.name) + " has to be compared as text, but records were skipped for not " +
         "holding " + std::string(name_of(column.type)) + " in it; --type can give both keys one type");
  }
  if (again.rows() != table_.rows()) fail("the file changed while it was being read");
  return again[column.name];
}

void InputFile::fail(std::string_view reason) const { throw Error(name_ + ": " + std::string(reason)); }

std::vector<InputFile> read_files(Context& context, const Arguments& arguments) {
  std::vector<InputFile> files;
  files.reserve(arguments.files.size());
  for (const std::string& path : arguments.files) files.emplace_back(context, arguments, path);
  if (files.size() > 1) require_options_used(arguments.csv, files.front(), files.back());
  return files;
}

}  // namespace trommel::cli
