// The files under $TROMMEL_TEST_DATA/csv read to the results that their SOURCES.md and cases.json give.
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "csv/checks.hpp"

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

/// cases.json gives options and errors in prose; these are the same as code.
void check_case(Context& context, const Json& known) {
  const std::map<std::string, CsvOptions> options{{"declared_int_overflows", {.default_type = Type::int32}},
                                                  {"right_aligned_columns", {.delimiter = Delimiter::whitespace()}},
                                                  {"comment_after_blank_line", {.comment = '#'}}};
  const std::map<std::string, Lines> errors{{"declared_int_overflows", {"line 3", "\"dst\"", "2147483648", "int32"}},
                                            {"short_record", {"line 3", "3 fields expected, 2 found"}}};
  const std::string name = known["name"];
  const std::string input = known["input"];
  CAPTURE(name);
  const auto read = [&](Index chunk_bytes) {
    return read_text(context, input, in_chunks(options.contains(name) ? options.at(name) : CsvOptions(), chunk_bytes));
  };
  if (known.contains("error")) {
    check_error([&] { read(0); }, errors.at(name));
    return;
  }
  Json expected = Json::array();
  for (std::size_t row = 0; row < known["rows"].size(); ++row) {
    for (std::size_t c = 0; c < known["header"].size(); ++c) {
      expected[row][known["header"][c].get<std::string>()] = known["rows"][row][c];
    }
  }
  const Index largest_chunk = name == "crlf_in_quotes_on_chunk_edge" ? std::ssize(input) : 0;
  for (Index chunk_bytes = 0; chunk_bytes <= largest_chunk; ++chunk_bytes) {
    CHECK(rows_of(to_host(context, read(chunk_bytes))).dump() == expected.dump());
  }
}

/// A published table in host memory, once its shape is checked and every back end has given the same cells.
Table read_published(const std::string& name, Index rows, std::size_t columns, const CsvOptions& options = {}) {
  const auto file = public_file("csv/" + name);
  Table first;
  Lines first_lines;
  on_every_backend([&](Context& context) {
    const Table table = read_csv(context, file, options);
    REQUIRE(table.rows() == rows);
    REQUIRE(table.columns().size() == columns);
    if (first_lines.empty()) {
      first = to_host(context, table);
      first_lines = describe(context, table);
    } else {
      require_equal(describe(context, table), first_lines);
    }
  });
  return first;
}

/// How many cells that are not null have `part` in them.
Index count_cells_with(const Table& table, std::string_view part) {
  Index count = 0;
  for (const Column& column : table.columns()) {
    for (const auto& cell : cells_of(column)) count += cell && cell->find(part) != std::string::npos ? 1 : 0;
  }
  return count;
}

Index count_nulls(const Table& table) {
  Index count = 0;
  for (const Column& column : table.columns()) count += column.null_count;
  return count;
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

TEST_CASE("The W3C's tables", "[csv][public]") {
  const auto folder = public_file("csv/w3c-csvw");
  on_every_backend([&](Context& context) {
    for (const std::string name :
         {"test001", "test005", "test006", "test007", "test008", "test009", "test010", "test028"}) {
      CAPTURE(name);
      const auto file = folder / ((name == "test028" ? "countries" : name) + ".csv");
      Json rows = rows_of(to_host(context, read_csv(context, file, {.header = true, .default_type = Type::string})));
      const Json expected = Json::parse(content_of(folder / (name + ".json")))["tables"][0]["row"];
      REQUIRE(rows.size() == expected.size());
      for (std::size_t row = 0; row < rows.size(); ++row) {
        Json filled = Json::object();
        for (const auto& cell : rows[row].items()) {
          if (!cell.value().is_null()) filled[cell.key()] = cell.value();
        }
        CHECK(filled.dump() == expected[row]["describes"][0].dump());
      }
    }
  });
}

TEST_CASE("Inputs that trip other readers", "[csv][public]") {
  const Json cases = Json::parse(content_of(public_file("csv/cases.json")));
  on_every_backend([&](Context& context) {
    for (const Json& known : cases) check_case(context, known);
  });
}

TEST_CASE("Pollock's polluted files", "[csv][public]") {
  const auto folder = public_file("csv/pollock");
  on_every_backend([&](Context& context) {
    int files = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / "csv")) {
      const std::string name = entry.path().filename();
      CAPTURE(name);
      CsvOptions options{.default_type = Type::string};
      if (name == "file_no_header.csv") options.header = false;
      // The clean files quote even their nulls.
      const auto lines_of = [&](const char* form) {
        Lines lines = describe(context, read_csv(context, folder / form / name, options));
        for (std::string& line : lines) std::erase(line, '~');
        return lines;
      };
      Lines expected = lines_of("clean");
      if (name == "file_escape_char_0x5C.csv") {
        check_error([&] { lines_of("csv"); }, {"line 11", "escape"});
        options.escape = '\\';
      }
      if (name.starts_with("row_")) {
        check_error([&] { lines_of("csv"); }, {name, "line 6"});
        options = skipping(options);
        expected.erase(expected.begin() + 5);
      }
      require_equal(lines_of("csv"), expected);
      ++files;
    }
    CHECK(files == 16);
  });
}

TEST_CASE("OpenFlights' airports and routes", "[csv][public]") {
  const CsvOptions options{.header = false, .nulls = Lines{"\\N"}};
  const Table airports = read_published("openflights/airports.dat", 7698, 14, options);
  CHECK(count_cells_with(airports, "\"") == 8);
  CHECK(count_nulls(airports) == 3354);
  const Cells ids = cells_of(airports["c0"]);
  CHECK(airports["c4"].text(std::ranges::find(ids, "1960") - ids.begin()) == "NAN");

  const Table routes = read_published("openflights/routes.dat", 67'663, 9, {.header = false});
  CHECK(routes["c1"].null_count + routes["c3"].null_count + routes["c5"].null_count == 920);
  const std::set known(ids.begin(), ids.end());
  const Cells sources = cells_of(routes["c3"]);
  const Cells targets = cells_of(routes["c5"]);
  std::multiset<std::pair<Cells::value_type, Cells::value_type>> joined;
  for (Index row = 0; row < routes.rows(); ++row) {
    if (known.contains(sources[row]) && known.contains(targets[row])) joined.emplace(sources[row], targets[row]);
  }
  CHECK(std::ranges::count_if(sources, [&](const auto& id) { return known.contains(id); }) == 67'180);
  CHECK(joined.size() == 66'771);
  CHECK(std::set(joined.begin(), joined.end()).size() == 36'907);
}

TEST_CASE("Published tables of physics and astronomy", "[csv][public]") {
  const Table galaxies = read_published("openngc/NGC.csv", 13'968, 31);
  CHECK(count_cells_with(galaxies, ";") == 247);
  for (const char* zero_padded : {"M", "NGC", "IC"}) CHECK(galaxies[zero_padded].type == Type::string);

  const Table muons = read_published("cms-open-data/Zmumu_Run2011A.csv", 10'583, 14);
  for (const Column& column : muons.columns()) CHECK((column.type == Type::int64 || column.type == Type::float64));

  const Table nuclei = read_published("particle/nuclei2026.csv", 5880, 18);
  CHECK(nuclei["Width"].value<double>(0) == 7.494e-25);
  CHECK(count_cells_with(nuclei, "\\mathrm") > 0);

  const Table gravity = read_published("gravity/GGM05S.gfc", 16'471, 7, {.header = false, .skip_rows = 35});
  long double sum = 0;
  for (Index row = gravity.rows() - 1; row >= 0; --row) sum += gravity["c3"].value<double>(row);
  CHECK(static_cast<double>(sum) == 0.9995237260769697);
}

TEST_CASE("FiveThirtyEight's tables", "[csv][public]") {
  const Table castles = read_published("fivethirtyeight/castle-solutions.csv", 1349, 11);
  CHECK(count_cells_with(castles, "\n") == 127);
  CHECK(count_cells_with(castles, "\"") == 83);
  std::size_t longest = 0;
  for (Index row = 0; row < castles.rows(); ++row) {
    longest = std::max(longest, castles.columns().back().text(row).size());
  }
  CHECK(longest == 3177);

  const Table polls = read_published("fivethirtyeight/raw-polls.tsv", 6614, 24);
  CHECK(cells_of(polls["polldate"]).front() == "1998-10-13");
  CHECK(cells_of(polls["electiondate"]).front() == "1998-11-03");
  CHECK(polls["comment"].is_null(0));

  const std::string food = "fivethirtyeight/food-world-cup-data.csv";
  check_refused(content_of(public_file("csv/" + food)), {"line 1", "\\xCA", "not UTF-8", "encoding"});
  const Table answers = read_published(food, 1373, 48, {.encoding = "latin1"});
  std::string all_text;
  for (const Column& column : answers.columns()) {
    all_text += column.name;
    for (const auto& cell : cells_of(column)) all_text += cell.value_or("");
  }
  CHECK(std::ranges::count(all_text, std::string_view("Ê").back()) == 286);
}

}  // namespace trommel::test
