#include <algorithm>

#include "commands.hpp"

namespace trommel::cli {
namespace {

constexpr std::size_t most_shown = 5;

/// Empty for a surplus field.
std::string_view column_name(const CsvReport& report, const BadRecord& record) {
  return record.column < std::ssize(report.names) ? report.names[record.column] : std::string_view();
}

Column int64_column(const std::string& name, std::vector<Index> numbers) {
  Column column;
  column.name = name;
  column.size = std::ssize(numbers);
  const auto owner = std::make_shared<std::vector<Index>>(std::move(numbers));
  column.values = Buffer(owner, owner->data());
  return column;
}

/// A column in host memory of each record's `field`, which is a number or text.
template <class Field>
Column column_of(const std::string& name, const std::vector<BadRecord>& records, Field field) {
  if constexpr (std::is_member_object_pointer_v<Field>) {
    std::vector<Index> numbers(records.size());
    std::ranges::transform(records, numbers.begin(), field);
    return int64_column(name, std::move(numbers));
  } else {
    std::vector<std::string> texts(records.size());
    std::ranges::transform(records, texts.begin(), field);
    return make_strings(Kokkos::DefaultHostExecutionSpace(), name, texts);
  }
}

Table table_of(const InputFile& file, bool names_file) {
  const CsvReport& report = file.table().report;
  const std::vector<BadRecord>& records = report.bad_records;
  std::vector<Column> columns{
      column_of("line", records, &BadRecord::line), column_of("offset", records, &BadRecord::offset),
      column_of("column", records, &BadRecord::column),
      column_of("name", records, [&](const BadRecord& record) { return column_name(report, record); }),
      column_of("reason", records, [](const BadRecord& record) { return name_of(record.reason); })};
  if (names_file) {
    columns.insert(columns.begin(), column_of("file", records, [&](const BadRecord&) { return file.name(); }));
  }
  return Table(std::move(columns));
}

}  // namespace

void show_bad_records(const Job& job, const InputFile& file) {
  const CsvReport& report = file.table().report;
  for (std::size_t i = 0; i < std::min(most_shown, report.bad_records.size()); ++i) {
    const BadRecord& record = report.bad_records[i];
    const std::string_view name = column_name(report, record);
    note(job, file) << "skipped line " << record.line << ", "
                    << (name.empty() ? "past the last column" : "column " + in_quotes(name)) << ": "
                    << name_of(record.reason) << '\n';
  }
  if (report.bad_records.size() > most_shown && !job.arguments.bad_records) {
    note(job, file) << "and " << report.bad_records.size() - most_shown
                    << " more; --bad-records FILE.csv lists them all\n";
  }
}

void write_bad_records(const Job& job, const std::string& path) {
  OutputFile output(path);
  for (const InputFile& file : job.files) {
    write_csv(Kokkos::DefaultHostExecutionSpace(), table_of(file, job.files.size() > 1), output,
              {.header = &file == &job.files.front()});
  }
  output.commit();
}

}  // namespace trommel::cli
