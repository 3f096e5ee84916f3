// Sorts and joins of whole tables. The inputs are left in data_folder() for peers/polars_tables.py.
#include "support/checks.hpp"
#include "support/harness.hpp"
#include "support/spellings.hpp"

namespace trommel::perf {
namespace {

struct Sample {
  Column ids;
  Table table;
};

/// "id" and "code" are both keys for the ids. "row" is the row's number, which tells the checks where it went.
Sample make_sample(Context& context, const std::string& name, Index rows, const Draw& draw) {
  const Column ids = draw_ids(context, rows, draw);
  const auto other_ids = [&](Draw other, int seed) {
    other.seed = seed;
    return draw_ids(context, rows, other);
  };
  Draw words = zipf_words;
  words.null_percent = 10;
  const Table table({spell(context, "row", other_ids({Draw::Order::ascending}, 0), Numeral::itself),
                     spell(context, "id", ids, Numeral::scattered), spell(context, "code", ids, Text::key),
                     spell(context, "kind", other_ids({Draw::Order::uniform, 8}, 1), Numeral::itself),
                     spell(context, "word", other_ids(words, 2), Text::word),
                     spell(context, "value", other_ids({Draw::Order::uniform}, 3), Numeral::real)});
  const auto file = data_folder() / ("table-" + name + '-' + std::to_string(scale()) + ".csv");
  if (!std::filesystem::exists(file)) write_csv(context, table, file);
  context.release_scratch();  // or the writer's would be counted
  return {ids, table};
}

Index short_rows() { return (Index{1} << scale()) / 8; }

/// Nine rows in ten have a match in `unique`, and one in nine has eight in `duplicates`.
Sample long_sample(Context& context) {
  return make_sample(context, "long", 8 * short_rows(), {Draw::Order::uniform, short_rows() * 10 / 9});
}
Sample unique(Context& context) { return make_sample(context, "unique", short_rows(), {}); }
Sample duplicates(Context& context) {
  return make_sample(context, "duplicates", short_rows(), {.limit = short_rows() / 8});
}

/// Whether `to` has each column but `left_out`, under its name and `suffix`, in the order that its "row" states.
bool has_rows_of(Context& context, const Table& from, const Table& to, const std::string& suffix = "",
                 const std::string& left_out = "") {
  return std::ranges::all_of(from.columns(), [&](const Column& column) {
    return column.name == left_out || is_gathered(context, to["row" + suffix], column, to[column.name + suffix]);
  });
}

void add_sort(const std::string& name, const std::vector<SortKey>& by) {
  add_benchmark("table_sort/" + name, [=](Context& context) {
    const Table table = long_sample(context).table;
    return trial_making([=, &context] { return std::vector(sorted(context, table, by).columns()); },
                        [=, &context](const std::vector<Column>& columns) {
                          const Table result(columns);
                          return is_sorted_order(context, result["row"], table, by) &&
                                 has_rows_of(context, table, result);
                        },
                        2 * bytes_of(context, table.columns()));
  });
}

void add_join(const std::string& name, Sample (*make_right)(Context&), const std::string& key, Join how = Join::inner) {
  add_benchmark("table_join/" + name, [=](Context& context) {
    const Sample left = long_sample(context);
    const Sample right = make_right(context);
    const auto make = [=, &context] {
      return std::vector(join(context, left.table, right.table, {JoinKey(key)}, {.how = how}).columns());
    };
    const auto is_right = [=, &context](const std::vector<Column>& columns) {
      const Table result(columns);
      return is_joined(context, {left.ids, right.ids}, {result["row"], result["row_right"]}, how) &&
             has_rows_of(context, left.table, result) && has_rows_of(context, right.table, result, "_right", key);
    };
    const Index input_bytes = bytes_of(context, left.table.columns()) + bytes_of(context, right.table.columns());
    return trial_making(make, is_right, input_bytes + bytes_of(context, make()));
  });
}

const Registration registration([] {
  add_sort("int", {SortKey("id")});
  add_sort("string", {SortKey("code")});
  add_sort("three", {SortKey("kind"), SortKey("word", Direction::descending), SortKey("value")});
  add_join("int", unique, "id");
  add_join("string", unique, "code");
  add_join("left", unique, "id", Join::left);
  add_join("duplicates", duplicates, "id");
});

}  // namespace
}  // namespace trommel::perf
