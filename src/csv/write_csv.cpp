// Batch by batch: measure every row, scan the lengths, and let each row write itself into its place.
#include <iomanip>
#include <trommel/csv.hpp>

#include "common/integer_text.hpp"
#include "csv/output_file.hpp"
#include "scan/scan.hpp"

namespace trommel {

using namespace detail;

namespace {

constexpr Index batch_bytes = Index{32} << 20;

struct WrittenColumn {
  Integers values;
  const std::uint32_t* validity;

  [[nodiscard]] KOKKOS_FUNCTION bool has(Index row) const { return validity == nullptr || test_bit(validity, row); }
  [[nodiscard]] KOKKOS_FUNCTION IntegerText text(Index row) const {
    return {values[row], values.is_negative(values[row])};
  }
};

struct WrittenRows {
  const WrittenColumn* columns;
  Index column_count;
  Index first_row;
  std::uint32_t* starts;
  char* text;
};

// A row of nulls would read as an empty line, so its first field is written as "".
struct MeasureRows : WrittenRows {
  KOKKOS_FUNCTION void operator()(Index i) const {
    Index digits = 0;
    for (Index c = 0; c < column_count; ++c) {
      if (columns[c].has(first_row + i)) digits += columns[c].text(first_row + i).length();
    }
    starts[i] = static_cast<std::uint32_t>(column_count + (digits == 0 ? 2 : digits));
  }
};

// From right to left, as digits come.
struct FormatRows : WrittenRows {
  KOKKOS_FUNCTION void operator()(Index i) const {
    char* at = text + starts[i + 1];
    for (Index c = column_count - 1; c >= 0; --c) {
      *--at = c == column_count - 1 ? '\n' : ',';
      if (columns[c].has(first_row + i)) at = columns[c].text(first_row + i).write_before(at);
    }
    while (at > text + starts[i]) *--at = '"';
  }
};

std::string header_of(const Table& table) {
  std::string header;
  for (const Column& column : table.columns()) {
    // Also in quotes: whatever a reader might take for another delimiter or for a comment.
    const bool is_plain = !column.name.empty() && column.name.find_first_of(",\"\r\n\t ;|#%") == std::string::npos;
    std::ostringstream field;
    field << std::quoted(column.name, '"', '"');
    header += (is_plain ? column.name : field.str()) + ',';
  }
  if (!header.empty()) header.back() = '\n';
  return header;
}

}  // namespace

void write_csv(const ContextRef& context, const Table& table, const std::filesystem::path& file) {
  Call call(context, "trommel::write_csv");
  std::vector<WrittenColumn> columns;
  for (const Column& column : table.columns()) {
    const Input values(column.values.get(), column.size, width_of(column.type), column.type, column.memory);
    call.require_indices("the column " + in_quotes(column.name), values);
    columns.push_back({as_integers(values), static_cast<const std::uint32_t*>(column.validity.get())});
  }
  const Index longest_row = std::ssize(columns) * (IntegerText::longest + 1) + 2;
  const Index batch_rows = std::min(table.rows(), ceil_div(batch_bytes, longest_row));
  WrittenRows batch{call.upload(columns), std::ssize(columns), 0, call.take<std::uint32_t>(batch_rows + 1),
                    call.take<char>(batch_rows * longest_row)};

  OutputFile output(file);
  output.write(header_of(table));
  for (; batch.first_row < table.rows(); batch.first_row += batch_rows) {
    const Index rows = std::min(batch_rows, table.rows() - batch.first_row);
    std::visit(
        [&](const auto& exec) {
          for_each(exec, "trommel::measure_rows", rows, MeasureRows{batch});
          exclusive_sum(call, batch.starts, rows);
          for_each(exec, "trommel::format_rows", rows, FormatRows{batch});
        },
        call.space());
    const std::span text(call.staging(batch_rows * longest_row), call.fetch(batch.starts + rows));
    call.fetch<char>(batch.text, text);
    output.write({text.data(), text.size()});
  }
  output.commit();
}

}  // namespace trommel
