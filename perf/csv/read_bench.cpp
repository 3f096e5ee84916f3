// The CSV reader on the usual shapes, on those that could be cliffs, and on published tables.
#include <fstream>

#include "support/backends.hpp"
#include "support/csv_texts.hpp"
#include "support/harness.hpp"
#include "support/last_made.hpp"

namespace trommel::perf {
namespace {

// Targets on an H100, in GB/s.
constexpr double typed_rate = 250;
constexpr double inferred_rate = 200;
constexpr double file_rate = 34;
constexpr double cliff_share = 0.25;
constexpr double no_target = 0;

const std::string small_file = "10-KB";

struct Sample {
  CsvText csv;
  std::vector<char> text;
  std::string file_name;

  explicit Sample(const std::string& shape)
      : csv(shape == small_file ? make_csv("orders", 10'000) : make_csv(shape, megabytes() * 1'000'000)),
        text(csv.bytes()),
        file_name(shape + (shape == small_file ? "" : '-' + std::to_string(megabytes()) + "MB") + ".csv") {}

  /// Written unless an earlier run left it.
  [[nodiscard]] std::filesystem::path file() const {
    auto path = data_folder() / file_name;
    if (std::filesystem::exists(path) && std::filesystem::file_size(path) == text.size()) return path;
    std::ofstream out(path, std::ios::binary);
    out.exceptions(std::ios::failbit | std::ios::badbit);
    out.write(text.data(), std::ssize(text));
    out.close();
    return path;
  }
};

std::string_view bytes_of_cell(const Column& column, Index row) {
  if (column.type == Type::string) return column.text(row);
  return {static_cast<const char*>(column.values.get()) + row * column.width(),
          static_cast<std::size_t>(column.width())};
}

/// The rows, the types, and in the outer columns a last block that equals the first.
bool is_read_right(Context& context, const Table& table, const CsvText& csv, const std::vector<Type>& types) {
  if (table.rows() != csv.rows()) return false;
  if (!types.empty() && !std::ranges::equal(table.columns(), types, {}, &Column::type)) return false;
  const Table outer = to_host(context, Table({table.columns().front(), table.columns().back()}));
  const Index first_block = csv.repeats == 1 ? csv.middle.count : 0;
  const Index last_block = csv.rows() - csv.tail.count - csv.block.count;
  for (const Column& column : outer.columns()) {
    for (Index row = 0; row < csv.block.count; ++row) {
      if (bytes_of_cell(column, first_block + row) != bytes_of_cell(column, last_block + row)) return false;
    }
  }
  return true;
}

enum class From : std::uint8_t { memory, file };

/// The declared types of a sample's columns; none to have them inferred.
using Declare = std::vector<CsvType> (*)(const CsvText&);

std::vector<CsvType> inferred(const CsvText&) { return {}; }
std::vector<CsvType> typed(const CsvText& csv) { return {csv.types.begin(), csv.types.end()}; }

std::vector<CsvType> fixed_width_orders(const CsvText& csv) {
  std::vector<CsvType> types = typed(csv);
  types[8] = types[9] = CsvType::fixed_bytes(1);
  types[13] = CsvType::fixed_bytes(25);
  types[14] = CsvType::fixed_bytes(10);
  types[15] = CsvType::fixed_characters(59, 64);
  return types;
}

void add_read(const std::string& shape, const std::string& form, From from, Declare declare, double target_rate) {
  add_benchmark("csv/" + shape + '/' + form, [=](Context& context) {
    const auto sample = last_made<Sample>(shape);
    CsvOptions options = sample->csv.options;
    std::vector<Type> types = sample->csv.types;
    for (const CsvType& type : declare(sample->csv)) {
      const std::size_t c = options.types.size();
      options.types.emplace_back('c' + std::to_string(c), type);
      types[c] = type.type;
    }
    const Column text = from == From::memory ? test::column_of(context, sample->text) : Column();
    const CsvInput input = from == From::memory ? CsvInput(static_cast<Input>(text)) : CsvInput(sample->file());
    const auto result = std::make_shared<std::vector<Column>>();
    const Index bytes = std::ssize(sample->text);
    return Trial{[=, &context, kept_alive = text] { *result = read_csv(context, input, options).columns(); },
                 [=, &context] { return is_read_right(context, Table(*result), sample->csv, types); }, bytes,
                 target_rate == no_target ? 0 : static_cast<double>(bytes) / (target_rate * 1e6), result};
  });
}

void add_inferred_reads(const std::string& shape, double share_of_target) {
  add_read(shape, "memory-inferred", From::memory, inferred, share_of_target * inferred_rate);
  add_read(shape, "file", From::file, inferred, share_of_target * file_rate);
}

/// Each batch is freed before the next is read, as a user's would be.
void add_batches(const std::string& shape) {
  add_benchmark("csv/" + shape + "/batches", [=](Context& context) {
    const auto sample = last_made<Sample>(shape);
    const auto count_rows = [&context, file = sample->file(), batch_bytes = std::ssize(sample->text) / 4] {
      Index rows = 0;
      CsvBatchReader reader(context, file, {}, batch_bytes);
      while (const auto batch = reader.next(context)) rows += batch->rows();
      return rows;
    };
    return Trial{count_rows, [=] { return count_rows() == sample->csv.rows(); }, std::ssize(sample->text)};
  });
}

void add_index(const std::string& shape) {
  add_benchmark("csv/" + shape + "/index", [=](Context& context) {
    const auto sample = last_made<Sample>(shape);
    const auto result = std::make_shared<std::vector<Column>>();
    const Index records = 1 + sample->csv.rows();
    const Index fields = records * std::ssize(sample->csv.types);
    return Trial{[=, &context, text = test::column_of(context, sample->text)] {
                   const CsvIndex index = index_csv(context, text);
                   *result = {index.field_begins, index.field_ends, index.first_fields, index.field_counts};
                 },
                 [=] { return result->front().size == fields && result->back().size == records; },
                 std::ssize(sample->text), 0, result};
  });
}

const Registration registration([] {
  for (const std::string shape : {"orders", "particles", "reviews"}) {
    add_read(shape, "memory-typed", From::memory, typed, typed_rate);
    add_inferred_reads(shape, 1);
    add_batches(shape);
    add_index(shape);
    if (shape == "orders") add_read(shape, "fixed-width", From::memory, fixed_width_orders, no_target);
  }
  for (const char* shape : {"two-columns", "10000-columns", "long-field", "all-quoted", "stray-quotes", "late-type"}) {
    add_inferred_reads(shape, cliff_share);
  }
  add_inferred_reads(small_file, no_target);
  for (const std::string& table : published_tables()) add_inferred_reads(table, no_target);
});

}  // namespace
}  // namespace trommel::perf
