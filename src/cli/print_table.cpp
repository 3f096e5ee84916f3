#include <algorithm>
#include <cmath>

#include "commands.hpp"
#include "json.hpp"

namespace trommel::cli {
namespace {

constexpr Index preview_rows = 10;
constexpr std::size_t preview_characters = 40;

struct Shown {
  std::string text;
  bool is_string = false;  // in JSON
};

Shown show(const Column& column, Index row) {
  if (column.is_null(row)) return {"null"};
  if (column.type == Type::string) return {std::string(column.text(row)), true};
  if (column.type == Type::int64) return {std::to_string(column.value<std::int64_t>(row))};
  if (column.type == Type::uint64) return {std::to_string(column.value<std::uint64_t>(row))};
  const auto number = column.value<double>(row);
  if (std::isnan(number)) return {"NaN", true};
  if (std::isinf(number)) return {number < 0 ? "-Infinity" : "Infinity", true};
  return {json_number(number)};
}

// A row at a time, so that a large table is not held in memory a second time.
void print_json(const Table& table) {
  std::string columns;
  for (const Column& column : table.columns()) {
    columns += columns.empty() ? "" : ", ";
    columns += R"({"name": )" + json_string(column.name) + R"(, "type": )" + json_string(name_of(column.type)) + '}';
  }
  std::cout << R"({"columns": [)" << columns << R"(], "rows": [)";
  for (Index row = 0; row < table.rows() && std::cout; ++row) {
    std::string cells;
    for (const Column& column : table.columns()) {
      const Shown cell = show(column, row);
      cells += cells.empty() ? "" : ", ";
      cells += cell.is_string ? json_string(cell.text) : cell.text;
    }
    std::cout << (row == 0 ? "\n[" : ",\n[") + cells + ']';
  }
  std::cout << "]}\n";
}

std::size_t characters_in(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

void print_preview(const Table& head, Index rows) {
  std::vector<std::string> lines(head.columns().empty() ? 0 : 2 + head.rows());
  for (const Column& column : head.columns()) {
    std::vector<std::string> cells{printable(column.name, preview_characters), std::string(name_of(column.type))};
    for (Index row = 0; row < head.rows(); ++row) {
      cells.push_back(printable(show(column, row).text, preview_characters));
    }
    const std::size_t width = characters_in(std::ranges::max(cells, {}, characters_in));
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const std::string padding(width - characters_in(cells[i]), ' ');
      lines[i] += (column.type == Type::string ? cells[i] + padding : padding + cells[i]) + "  ";
    }
  }
  for (const std::string& line : lines) std::cout << line.substr(0, line.find_last_not_of(' ') + 1) << '\n';
  if (rows > head.rows()) std::cout << "...\n";
  const std::size_t columns = head.columns().size();
  std::cout << rows << (rows == 1 ? " row, " : " rows, ") << columns << (columns == 1 ? " column\n" : " columns\n");
}

}  // namespace

void print_table(const Job& job) {
  const bool as_json = job.arguments.format == "json";
  const Table shown = to_host(job.context, job.table, as_json ? job.table.rows() : preview_rows);
  if (as_json) {
    print_json(shown);
  } else {
    print_preview(shown, job.table.rows());
  }
  job.stopwatch.lap("print", shown.rows(), "rows");
}

}  // namespace trommel::cli
