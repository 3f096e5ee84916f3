#include <algorithm>

#include "commands.hpp"

namespace trommel::cli {
namespace {

constexpr std::size_t most_shown = 5;

/// Empty for a surplus field.
std::string_view column_name(const CsvReport& report, const BadRecord& record) {
  return record.column < std::ssize(report.names) ? report.names[record.column] : std::string_view();
}

void show_first(const CsvReport& report, bool all_are_written) {
  for (std::size_t i = 0; i < std::min(most_shown, report.bad_records.size()); ++i) {
    const BadRecord& record = report.bad_records[i];
    const std::string_view name = column_name(report, record);
    note() << "skipped line " << record.line << ", "
           << (name.empty() ? "past the last column" : "column " + in_quotes(name)) << ": " << name_of(record.reason)
           << '\n';
  }
  if (report.bad_records.size() > most_shown && !all_are_written) {
    note() << "and " << report.bad_records.size() - most_shown << " more; --bad-records FILE.csv lists them all\n";
  }
}

template <class Container>
Buffer buffer_of(Container values) {
  const auto owner = std::make_shared<Container>(std::move(values));
  return {owner, owner->data()};
}

/// A column in host memory of each record's `field`, which is a number or text.
template <class Field>
Column column_of(const std::string& name, const std::vector<BadRecord>& records, Field field) {
  Column column;
  column.name = name;
  column.size = std::ssize(records);
  if constexpr (std::is_member_object_pointer_v<Field>) {
    std::vector<Index> numbers(records.size());
    std::ranges::transform(records, numbers.begin(), field);
    column.values = buffer_of(std::move(numbers));
  } else {
    std::string bytes;
    std::vector<Index> offsets{0};
    for (const BadRecord& record : records) offsets.push_back(std::ssize(bytes.append(field(record))));
    column.type = Type::string;
    column.values = buffer_of(std::move(bytes));
    column.offsets = buffer_of(std::move(offsets));
  }
  return column;
}

Table table_of(const CsvReport& report) {
  const std::vector<BadRecord>& records = report.bad_records;
  return Table({column_of("line", records, &BadRecord::line), column_of("offset", records, &BadRecord::offset),
                column_of("column", records, &BadRecord::column),
                column_of("name", records, [&](const BadRecord& record) { return column_name(report, record); }),
                column_of("reason", records, [](const BadRecord& record) { return name_of(record.reason); })});
}

}  // namespace

void report_bad_records(const Job& job) {
  const std::optional<std::string>& file = job.arguments.bad_records;
  show_first(job.table.report, file.has_value());
  if (file) write_csv(Kokkos::DefaultHostExecutionSpace(), table_of(job.table.report), *file);
}

}  // namespace trommel::cli
