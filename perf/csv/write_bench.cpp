// write_csv to a cached file, and to /dev/null, which leaves the time for making the text.
#include <fstream>
#include <random>

#include "support/backends.hpp"
#include "support/harness.hpp"

namespace trommel::perf {
namespace {

using Random = std::mt19937_64;

Index cell_count() { return Index{4} << scale(); }

template <class Draw>
Table table_of(Context& context, Index width, Draw draw) {
  Random random(1);
  std::vector<Column> columns;
  std::vector<decltype(draw(random))> values(cell_count() / width);
  while (std::ssize(columns) < width) {
    std::ranges::generate(values, [&] { return draw(random); });
    columns.push_back(test::column_of(context, values));
  }
  return Table(std::move(columns));
}

/// Strings of up to 31 bytes, of which some need quotes, and one in the middle of `long_bytes`.
Table strings(Context& context, Index long_bytes) {
  Random random(1);
  std::vector<Index> offsets{0};
  for (Index row = 0; row < cell_count(); ++row) {
    offsets.push_back(offsets.back() + (row == cell_count() / 2 ? long_bytes : static_cast<Index>(random() % 32)));
  }
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz ,\"";
  std::vector<char> bytes(offsets.back());
  std::ranges::generate(bytes, [&] { return letters[random() % letters.size()]; });
  Column column = test::column_of(context, bytes);
  column.type = Type::string;
  column.size = cell_count();
  column.offsets = test::column_of(context, offsets).values;
  return Table({column});
}

Index line_count(const std::filesystem::path& file) {
  std::ifstream text(file, std::ios::binary);
  return std::count(std::istreambuf_iterator<char>(text), {}, '\n');
}

void add_table(const std::string& name, const std::function<Table(Context&)>& make_table) {
  for (const bool is_kept : {true, false}) {
    add_benchmark("write_csv/" + name + (is_kept ? "/file" : "/discarded"), [=](Context& context) {
      const Table table = make_table(context);
      const std::filesystem::path file = data_folder() / "written.csv";
      write_csv(context, table, file);
      return Trial{[=, &context] { write_csv(context, table, is_kept ? file : "/dev/null"); },
                   [=] { return line_count(file) == 1 + table.rows(); },
                   static_cast<Index>(std::filesystem::file_size(file))};
    });
  }
}

Index id(Random& random) { return static_cast<Index>(random() % 100'000'000); }

const Registration registration([] {
  add_table("ids", [](Context& context) { return table_of(context, 2, id); });
  add_table("doubles", [](Context& context) { return table_of(context, 8, std::normal_distribution<double>()); });
  add_table("wide", [](Context& context) { return table_of(context, 10'000, id); });
  add_table("strings", [](Context& context) { return strings(context, 0); });
  add_table("uneven", [](Context& context) { return strings(context, 100'000'000); });
});

}  // namespace
}  // namespace trommel::perf
