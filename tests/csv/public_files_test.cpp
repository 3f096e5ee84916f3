#include <nlohmann/json.hpp>

#include "support/support.hpp"

namespace trommel::test {
namespace {

using Json = nlohmann::ordered_json;

Json cell_of(const Column& column, Index row) {
  if (column.is_null(row)) return nullptr;
  if (column.type == Type::string) return column.text(row);
  return column.type == Type::int64 ? Json(column.value<Index>(row)) : Json(column.value<double>(row));
}

Json rows_of(const Table& table) {
  Json rows = Json::array();
  for (Index row = 0; row < table.rows(); ++row) {
    for (const Column& column : table.columns()) rows[row][column.name] = cell_of(column, row);
  }
  return rows;
}

void check_case(Context& context, const Json& known) {
  const std::string input = known["input"];
  if (known.contains("error")) {
    check_error([&] { read_text(context, input); }, {"line 3"});
    return;
  }
  Json expected = Json::array();
  for (std::size_t row = 0; row < known["rows"].size(); ++row) {
    for (std::size_t c = 0; c < known["header"].size(); ++c) {
      expected[row][known["header"][c].get<std::string>()] = known["rows"][row][c];
    }
  }
  CHECK(rows_of(to_host(context, read_text(context, input))).dump() == expected.dump());
}

}  // namespace

TEST_CASE("csv-spectrum", "[csv][public]") {
  const auto folder = public_file("csv/csv-spectrum");
  on_every_backend([&](Context& context) {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "csvs")) {
      CAPTURE(entry.path());
      const Json expected = Json::parse(content_of(folder / "json" / entry.path().stem().concat(".json")));
      CHECK(rows_of(to_host(context, read_csv(context, entry.path(), {.default_type = Type::string}))).dump() ==
            expected.dump());
      ++files;
    }
    CHECK(files == 11);
  });
}

TEST_CASE("Inputs that trip other readers", "[csv][public]") {
  const Json cases = Json::parse(content_of(public_file("csv/cases.json")));
  on_every_backend([&](Context& context) {
    for (const Json& known : cases) {
      const std::string name = known["name"];
      CAPTURE(name);
      // These two need declared types, and comments among the rows.
      if (name != "declared_int_overflows" && name != "comment_after_blank_line") check_case(context, known);
    }
  });
}

TEST_CASE("Pollock's polluted files", "[csv][public]") {
  const auto folder = public_file("csv/pollock");
  on_every_backend([&](Context& context) {
    for (const std::string name :
         {"source", "file_double_trailing_newline", "file_field_delimiter_0x2C_0x20", "file_field_delimiter_0x3B",
          "file_field_delimiter_0x9", "file_header_only", "file_no_payload", "file_no_trailing_newline",
          "file_one_data_row", "file_preamble", "file_record_delimiter_0xD"}) {
      CAPTURE(name);
      // The clean files quote even their nulls.
      const auto lines = [&](const char* form) {
        auto all =
            describe(context, read_csv(context, folder / form / (name + ".csv"), {.default_type = Type::string}));
        for (std::string& line : all) std::erase(line, '~');
        return all;
      };
      CHECK(lines("csv") == lines("clean"));
    }
    for (const char* name : {"row_extra_quote5_col3.csv", "row_less_sep_row5_col3.csv", "row_more_sep_row5_col3.csv"}) {
      check_error([&] { read_csv(context, folder / "csv" / name); }, {name, "line 6"});
    }
  });
}

TEST_CASE("Published tables have their known shapes, and the same cells on every back end", "[csv][public]") {
  struct Known {
    const char* name;
    Index rows;
    std::size_t columns;
    CsvOptions options{};
  };
  for (const Known& known :
       {Known{"openflights/airports.dat", 7698, 14, {.header = false}},
        Known{"openflights/routes.dat", 67'663, 9, {.header = false}}, Known{"openngc/NGC.csv", 13'968, 31},
        Known{"cms-open-data/Zmumu_Run2011A.csv", 10'583, 14}, Known{"particle/nuclei2026.csv", 5880, 18},
        Known{"gravity/GGM05S.gfc", 16'471, 7, {.header = false, .skip_rows = 35}},
        Known{"fivethirtyeight/castle-solutions.csv", 1349, 11}, Known{"fivethirtyeight/raw-polls.tsv", 6614, 24}}) {
    CAPTURE(known.name);
    const auto file = public_file("csv") / known.name;
    std::vector<std::string> first;
    on_every_backend([&](Context& context) {
      const Table table = read_csv(context, file, known.options);
      CHECK(table.rows() == known.rows);
      CHECK(table.columns().size() == known.columns);
      if (first.empty()) first = describe(context, table);
      const bool is_the_same = describe(context, table) == first;
      CHECK(is_the_same);
    });
  }
}

}  // namespace trommel::test
