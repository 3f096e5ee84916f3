#include <algorithm>

#include "cell_text.hpp"
#include "commands.hpp"
#include "json.hpp"
#include "keys.hpp"

namespace trommel::cli {
namespace {

constexpr Index preview_rows = 10;
constexpr std::size_t preview_characters = 40;
constexpr std::size_t json_block_bytes = 1 << 20;

// A block at a time, so that a large table is not held in memory a second time.
void print_json(const Table& table, OutputFile& output) {
  std::string columns;
  for (const Column& column : table.columns()) {
    columns += columns.empty() ? "" : ", ";
    columns += R"({"name": )" + json_string(column.name) + R"(, "type": )" + json_string(name_of(column.type)) + '}';
  }
  std::string block = R"({"columns": [)" + columns + R"(], "rows": [)";
  for (Index row = 0; row < table.rows(); ++row) {
    std::string_view separator = row == 0 ? "\n[" : ",\n[";
    for (const Column& column : table.columns()) {
      const CellText cell = cell_text(column, row);
      block += std::exchange(separator, ", ");
      block += cell.is_string ? json_string(cell.text) : cell.text;
    }
    block += ']';
    if (block.size() >= json_block_bytes) output.write(std::exchange(block, {}));
  }
  output.write(block + "]}\n");
}

std::size_t characters_in(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string preview_of(const Table& head, Index rows) {
  std::vector<std::string> lines(head.columns().empty() ? 0 : 2 + head.rows());
  for (const Column& column : head.columns()) {
    std::vector<std::string> cells{printable(column.name, preview_characters), std::string(name_of(column.type))};
    for (Index row = 0; row < head.rows(); ++row) {
      cells.push_back(printable(cell_text(column, row).text, preview_characters));
    }
    const std::size_t width = characters_in(std::ranges::max(cells, {}, characters_in));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - characters_in(cells[i]), ' ');
      lines[i] += (is_text(column.type) ? cells[i] + padding : padding + cells[i]) + "  ";
    }
  }
  std::ostringstream text;
  for (const std::string& line : lines) text << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  if (rows > head.rows()) text << "...\n";
  const std::size_t columns = head.columns().size();
  text << rows << (rows == 1 ? " row, " : " rows, ") << columns << (columns == 1 ? " column\n" : " columns\n");
  return text.str();
}

}  // namespace

void print_table(const Job& job, const Table& table) {
  OutputFile output(job.arguments.output.value_or("-"));
  Index rows = table.rows();
  if (job.arguments.format == "csv") {
    write_csv(job.context, table, output);
  } else if (job.arguments.format == "json") {
    print_json(to_host(job.context, table), output);
  } else {
    rows = std::min(rows, preview_rows);
    output.write(preview_of(to_host(job.context, table, rows), table.rows()));
  }
  output.commit();
  job.stopwatch.lap("print", rows, "rows");
}

}  // namespace trommel::cli
