#include <sys/wait.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <map>

#include "support/serial_components.hpp"
#include "support/support.hpp"

namespace trommel::test {
namespace {

using Catch::Matchers::ContainsSubstring;

struct Result {
  int status;
  std::string out;
  std::string err;
};

/// Runs the command, which is built beside the tests, in `folder`, with `input` as in.csv and on standard input.
Result run(const Folder& folder, const std::string& arguments, std::string_view input = "") {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("trommel");
  std::ostringstream line;
  line << "cd " << folder.write("in.csv", input).parent_path() << " && cat in.csv | " << program << " >out 2>err "
       << arguments;
  const int status = std::system(line.str().c_str());  // NOLINT(bugprone-command-processor): as a user would
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, content_of(folder / "out"), content_of(folder / "err")};
}

Result run(const std::string& arguments, std::string_view input = "") { return run(Folder(), arguments, input); }

std::string summary(Index vertices, Index edges, Index components, Index largest) {
  std::ostringstream json;
  json << R"({"vertices": )" << vertices << R"(, "edges": )" << edges << R"(, "components": )" << components
       << R"(, "largest": )" << largest << "}\n";
  return json.str();
}

/// The labels file for the airports in routes.dat, which has no quotes.
std::string searched_routes(const std::filesystem::path& file) {
  std::vector<std::pair<Index, Index>> routes;
  std::map<Index, Index> numbers;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    std::vector<std::string> fields(6);
    for (std::string& field : fields) std::getline(cells, field, ',');
    if (fields[3] == "\\N" || fields[5] == "\\N") continue;
    routes.emplace_back(std::stoll(fields[3]), std::stoll(fields[5]));
    numbers[routes.back().first] = numbers[routes.back().second] = 0;
  }
  std::vector<Index> ids;
  for (auto& [id, number] : numbers) {
    number = std::ssize(ids);
    ids.push_back(id);
  }
  Graph graph{std::ssize(ids), {}};
  for (const auto& [from, to] : routes) graph.edges.emplace_back(numbers[from], numbers[to]);
  const auto labels = search_components(graph);
  std::string text = "vertex,component\n";
  for (std::size_t v = 0; v < ids.size(); ++v) {
    text += std::to_string(ids[v]) + ',' + std::to_string(ids[labels[v]]) + '\n';
  }
  return text;
}

}  // namespace

TEST_CASE("components of the public graphs, on every back end", "[cli][public]") {
  const std::string collaborations = public_file("graphs/ca-GrQc.txt");
  const std::string emails = public_file("graphs/email-Eu-core.txt");
  const std::string routes = public_file("csv/openflights/routes.dat");
  const std::string expected_labels = searched_routes(routes);
  const auto components = [](const std::string& file) { return "components '" + file + "' --format json"; };
  for (const Backend& backend : backends()) {
    const std::string flags = " --backend " + backend.space + " --path " + backend.path;
    CAPTURE(flags);
    CHECK(run(components(collaborations) + flags).out == summary(5242, 28980, 355, 4158));
    CHECK(run(components(emails) + flags).out == summary(1005, 25571, 20, 986));
    const Folder folder;
    const Result result =
        run(folder, components(routes) + " --no-header --from c3 --to c5 --labels labels.csv" + flags);
    CHECK_THAT(result.err, ContainsSubstring("left out 423 rows"));
    CHECK(content_of(folder / "labels.csv") == expected_labels);
  }
}

TEST_CASE("components takes ids however large, and passes over a row index", "[cli]") {
  CHECK(run("components - --labels -", ",u,v\n0,18446744073709551615,7\n1,5,5\n2,9,\n").out ==
        "vertex,component\n5,5\n7,7\n18446744073709551615,7\n"
        "vertices    3\nedges       2\ncomponents  2\nlargest     2\n");
  CHECK(run("components in.csv --format json", ",Unnamed: 0,u,v\n0,1,5,5\n").out == summary(1, 1, 1, 1));
  CHECK(run("components in.csv --format json", "u,v\n").out == summary(0, 0, 0, 0));
}

TEST_CASE("read prints exact JSON, or a safe preview, with notes on standard error", "[cli]") {
  const std::string input = "id;x;s\n9007199254740993;0.1;\"a\"\"\x1b\"\n-1;nan;\n;-inf;é\n";
  const Result json = run("read in.csv --format json --time", input);
  CHECK(json.out ==
        R"({"columns": [{"name": "id", "type": "int64"}, {"name": "x", "type": "double"}, )"
        R"({"name": "s", "type": "string"}], "rows": [)"
        "\n[9007199254740993, 0.1, \"a\\\"\\u001b\"],\n[-1, \"NaN\", null],\n[null, \"-Infinity\", \"é\"]]}\n");
  CHECK_THAT(json.err, ContainsSubstring("semicolon") && ContainsSubstring("time: read") && ContainsSubstring("GB/s"));
  CHECK(run("read in.csv --text --no-header --delimiter tab", "1\t\x1b\n").out ==
        "c0      c1\nstring  string\n1       \\x1B\n1 row, 2 columns\n");
}

TEST_CASE("Bad input exits 1 and leaves no output file", "[cli]") {
  const Folder folder;
  const Result ragged = run(folder, "components in.csv --labels labels.csv", "1,2\n3,4\n5\n");
  CHECK(ragged.status == 1);
  CHECK(ragged.out.empty());
  CHECK_THAT(ragged.err, ContainsSubstring("trommel: in.csv, line 3"));
  CHECK(!std::filesystem::exists(folder / "labels.csv"));

  CHECK_THAT(run("components in.csv", "u,v\n1,2\n3,4\n5,x\n").err,
             ContainsSubstring("line 4") && ContainsSubstring("must be integers"));
  CHECK_THAT(run("components in.csv --from u --to w", "u,v\n1,2\n").err, ContainsSubstring(R"(are "u", "v")"));
  CHECK(run("components in.csv", "1\n2\n").status == 1);
  CHECK(run("read in.csv >/dev/full", "1\n").status == 1);
}

TEST_CASE("Bad usage exits 2", "[cli]") {
  for (const char* arguments :
       {"", "count in.csv", "read", "read in.csv --header --no-header", "read in.csv --delimiter ab",
        "read in.csv --backend abacus", "read in.csv --backend openmp --path tuned", "components in.csv --from c0",
        "components in.csv --labels ./in.csv"}) {
    CAPTURE(arguments);
    const Result result = run(arguments, "1,2\n");
    CHECK(result.status == 2);
    CHECK(!result.err.empty());
  }
  CHECK(run("--version").out == "trommel " TROMMEL_VERSION_STRING "\n");
  CHECK_THAT(run("components --help").out, ContainsSubstring("--labels"));
}

}  // namespace trommel::test
