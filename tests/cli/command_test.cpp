#include <fcntl.h>
#include <unistd.h>

#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <map>

#include "cli/run.hpp"
#include "support/serial_components.hpp"

namespace trommel::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// All that a terminal is sent as standard error.
std::string on_terminal(const std::string& arguments, std::string_view input, std::string_view feed) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
  if (terminal < 0 || unlockpt(terminal) != 0) SKIP("this machine has no pseudo-terminals");
  run(Folder(), arguments + " 2>" + ptsname(terminal), input, feed);
  std::string shown;
  for (char byte = 0; read(terminal, &byte, 1) == 1;) shown += byte;
  close(terminal);
  return shown;
}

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

TEST_CASE("components takes ids of narrow types, and whole floats that cannot have been rounded", "[cli]") {
  const std::string labels = "vertex,component\n1,1\n2,1\n100,1\n" + summary(3, 2, 1, 3);
  const std::string components = "components in.csv --format json --labels -";
  for (const char* types : {"", " --default-type float", " --type u=int8 --type v=uint16"}) {
    CAPTURE(types);
    CHECK(run(components + types, "u,v\n1.0,2\n1.000000000000000000e+02,2\n,7\n").out == labels);
  }
  CHECK_THAT(run(components, "u,v\n1,2.0\n2,-9007199254740991.0\n").out, ContainsSubstring("\n1,-9007199254740991\n"));

  const std::string large = "u,v\n1,2.0\n2,9007199254740993.0\n";
  CHECK_THAT(run(components, large).err, ContainsSubstring("2^53") && ContainsSubstring(R"(--type "v=int64")"));
  CHECK_THAT(run(components + " --type v=int64", large).out, ContainsSubstring("\n9007199254740993,1\n"));
  CHECK_THAT(run(components + " --type v=float", "u,v\n1,16777217\n").err, ContainsSubstring("2^24"));
  for (const std::string id : {"2.5", "nan", "inf"}) {
    const Result result = run(components, "u,v\n1,2\n3," + id + '\n');
    CHECK(result.status == 1);
    CHECK_THAT(result.err, ContainsSubstring("must be integers, but row 1 of the column \"v\" is " + id));
  }
}

TEST_CASE("components compares ids as trimmed text if either column is text", "[cli]") {
  const std::string flags = " --header --format json --labels -";
  for (const Backend& backend : backends()) {
    const std::string components = "components - --backend " + backend.space + " --path " + backend.path + flags;
    CAPTURE(components);
    const Result words = run(components, "u,v\n a,é\nb\t,\"a \"\nZ,Z\nc, \n\"\",d\n,e\n");
    CHECK(words.out == "vertex,component\nZ,Z\na,a\nb,a\né,a\n" + summary(4, 3, 2, 3));
    CHECK_THAT(words.err, ContainsSubstring("left out 3 rows"));
    // The first column alone would be numbers, of which NA is none.
    CHECK(run(components, "u,v\n7,007\n 10 ,7\n1.50,x\nNA,y\n").out ==
          "vertex,component\n007,007\n1.50,1.50\n10,007\n7,007\nx,1.50\n" + summary(5, 3, 2, 3));
  }
  CHECK(run("components in.csv --type v=bytes:3" + flags, "u,v\n+1, 1\n").out ==
        "vertex,component\n+1,+1\n1,+1\n" + summary(2, 1, 1, 2));
  CHECK(run("components in.csv" + flags, "u,v\na, \n").out == "vertex,component\n" + summary(0, 0, 0, 0));
  CHECK(run(Folder(), "components - --no-header --format json --row-limit 3", "", "yes 1,a").out ==
        summary(2, 3, 1, 2));
}

TEST_CASE("Each of the reader's options has a flag", "[cli]") {
  struct Case {
    const char* flags;
    const char* input;
    const char* output;
  };
  for (const Case& each : std::initializer_list<Case>{
           {"--delimiter :", "a:b\n1:2\n", "a,b\n1,2\n"},
           {"--delimiter whitespace", "a  b\n1 2\n", "a,b\n1,2\n"},
           {"--quote \"'\"", "a,b\n'x,y',2\n", "a,b\n\"x,y\",2\n"},
           {"--no-quote", "a,b\n\"x,2\n", "a,b\n\"\"\"x\",2\n"},
           {"--escape '\\'", "a,b\nx\\,y,2\n", "a,b\n\"x,y\",2\n"},
           {"--comment /", "a,b\n1,2\n/ no\n3,4\n", "a,b\n1,2\n3,4\n"},
           {"--no-comments", "#a,b\n1,2\n", "\"#a\",b\n1,2\n"},
           {"--encoding latin1", "a,b\n\xE9,2\n", "a,b\né,2\n"},
           {"--header", "1,2\n3,4\n", "1,2\n3,4\n"},
           {"--no-header", "a,b\n3,4\n", "c0,c1\na,b\n3,4\n"},
           {"--skip-rows 2", "1,2\n3,4\n5,6\n", "c0,c1\n5,6\n"},
           {"--names 'x,y\\,z'", "1,2\n", "x,\"y,z\"\n1,2\n"},
           {"--columns c,a", "a,b,c\n1,2,3\n", "c,a\n3,1\n"},
           {"--type a=b=double --type c=bool", "a=b,c\n1,0\n", "a=b,c\n1.0,false\n"},
           {"--default-type float", "a,b\n16777217,2\n", "a,b\n16777216.0,2.0\n"},
           {"--text", "a,b\n1.50,+2\n", "a,b\n1.50,+2\n"},
           {"--null -999 --null '[x,y]'", "a,b,c\n1,2,3\n-999,\"[x,y]\",4\n", "a,b,c\n1,2,3\n,,4\n"},
           {"--null ''", "a,b\n1,2\n3,NA\n", "a,b\n1,2\n3,NA\n"},
           {"--decimal comma --thousands .", "a;b\n1.234,5;2\n", "a,b\n1234.5,2\n"},
           {"--date-format %d/%m/%y", "a,b\n01/02/03,2\n", "a,b\n2003-02-01,2\n"},
           {"--row-limit 1", "a,b\n1,2\n3,4\n", "a,b\n1,2\n"},
           {"--byte-range 5:9", "a,b\n1,2\n3,4\n5,6\n", "a,b\n3,4\n"},
           {"--keep-empty-rows", "a,b\n1,2\n\n3,4\n", "a,b\n1,2\n\"\",\n3,4\n"},
           {"--on-bad-record skip", "a,b\n1,2\n3\n5,6\n", "a,b\n1,2\n5,6\n"},
           {"--chunk-bytes 4096", "a,b\n1,2\n", "a,b\n1,2\n"}}) {
    // With the file last, where a greedy flag would swallow it.
    const Result result = run(std::string("read --format csv ") + each.flags + " in.csv", each.input);
    CAPTURE(each.flags, result.err);
    CHECK(result.out == each.output);
  }
}

TEST_CASE("read shows every type", "[cli]") {
  const std::string read =
      "read in.csv --type i=int8 --type u=uint16 --type f=float --type s=chars:2:4 --type z=bytes:3";
  const std::string input =
      "i,u,f,b,d,t,s,z\n-128,65535,0.1,TRUE,0001-02-03,1969-12-31 23:59:59.25,éé,abc\n1,2,1e20,false,,2000-01-01,a,\n";
  CHECK(run(read, input).out ==
        "   i       u      f      b           d                       t  s             z\n"
        "int8  uint16  float   bool        date               timestamp  fixed_string  fixed_string\n"
        "-128   65535    0.1   true  0001-02-03  1969-12-31T23:59:59.25  éé            abc\n"
        "   1       2  1e+20  false        null     2000-01-01T00:00:00  a             null\n"
        "2 rows, 8 columns\n");
  CHECK_THAT(run(read + " --format json", input).out,
             ContainsSubstring(R"([-128, 65535, 0.1, true, "0001-02-03", "1969-12-31T23:59:59.25", "éé", "abc"])") &&
                 ContainsSubstring(R"([1, 2, 1e+20, false, null, "2000-01-01T00:00:00", "a", null])"));
  CHECK(run("read in.csv --type s=chars:2:3", input).status == 1);
}

TEST_CASE("read writes any format to a file, whole or not at all", "[cli]") {
  const Folder folder;
  const std::string input = "a;b\n1;x\n";
  CHECK(run(folder, "read in.csv -o result", input).out.empty());
  CHECK(content_of(folder / "result") == "a,b\n1,x\n");
  for (const std::string format : {"table", "json", "csv"}) {
    CHECK(run(folder, "read in.csv -o result --format " + format, input).out.empty());
    CHECK(content_of(folder / "result") == run("read in.csv --format " + format, input).out);
  }
  CHECK(run(folder, "read in.csv -o result", "a,b\n1,\"x\n").status == 1);
  CHECK(content_of(folder / "result") == "a,b\n1,x\n");

  std::filesystem::create_symlink("in.csv", folder / "link");
  for (const char* arguments : {"read in.csv -o link", "read - -o in.csv <in.csv"}) {
    CHECK(run(folder, arguments, input).status == 2);
    CHECK(content_of(folder / "in.csv") == input);
  }
}

TEST_CASE("Skipped records are shown, and listed in a file", "[cli]") {
  const Folder folder;
  const std::string read = "read in.csv --format csv --type b=int8 --on-bad-record skip";
  const std::string bad_value(name_of(BadReason::bad_value));
  const std::string field_count(name_of(BadReason::field_count));
  const Result result = run(folder, read + " --bad-records bad.csv", "a,b\n1,2\n3,300\n4,5,6\n7,8\n");
  CHECK(result.out == "a,b\n1,2\n7,8\n");
  CHECK_THAT(result.err, ContainsSubstring("line 3, column \"b\": " + bad_value) &&
                             ContainsSubstring("line 4, past the last column: " + field_count));
  Context context{Kokkos::DefaultExecutionSpace()};
  CHECK(describe(context, read_csv(context, folder / "bad.csv")) ==
        std::vector<std::string>{"line:int64 offset:int64 column:int64 name:string reason:string",
                                 "3|8|1|b|" + bad_value, "4|14|2||" + field_count});

  CHECK_THAT(run(read, "a,b\n1,300\n1,300\n1,300\n1,300\n1,300\n1,300\n1,300\n").err,
             ContainsSubstring("line 6,") && !ContainsSubstring("line 7,") && ContainsSubstring("and 2 more"));
  run(folder, read + " --bad-records bad.csv", "a,b\n1,2\n");
  CHECK(content_of(folder / "bad.csv") == "line,offset,column,name,reason\n");
}

TEST_CASE("A slow read draws a bar on a terminal, and clears it", "[cli]") {
  // More than a pipe holds comes before the pause, so that reading has begun by then.
  const std::string slowly = "yes 1,2 | head -n 100000; sleep 0.5; cat in.csv";
  const std::string read = "read - --chunk-bytes 65536";
  using Catch::Matchers::Matches;
  CHECK_THAT(on_terminal(read, "3,4\n", slowly), Matches(R"((\rreading[^\r]*)+\r +\rnote: [\s\S]*)"));
  CHECK_THAT(on_terminal(read, "3\n", slowly), Matches(R"((\rreading[^\r]*)+\r +\rtrommel: [\s\S]*)"));
  CHECK_THAT(run(Folder(), read, "3,4\n", slowly).err, !ContainsSubstring("\r"));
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

  CHECK_THAT(run("components in.csv", "u,v\n1,2024-03-09\n").err,
             ContainsSubstring("in.csv: vertex ids must be integers or text, but the column \"v\" is read as date"));
  CHECK_THAT(run("components in.csv --from u --to w", "u,v\n1,2\n").err, ContainsSubstring(R"(are "u", "v")"));
  CHECK_THAT(run("components in.csv", "u,v\n-1,18446744073709551615\n").err,
             ContainsSubstring(R"(in.csv: cannot number the ids of "u" and "v")"));
  CHECK(run("components in.csv", "1\n2\n").status == 1);
  CHECK(run("read in.csv >/dev/full", "1\n").status == 1);
}

TEST_CASE("Bad usage exits 2", "[cli]") {
  for (const char* arguments : {"",
                                "count in.csv",
                                "read",
                                "read in.csv --header --no-header",
                                "read in.csv --delimiter ab",
                                "read in.csv --backend abacus",
                                "components in.csv --backend openmp --path tuned",
                                "components in.csv --from c0",
                                "components in.csv --labels ./in.csv",
                                "read in.csv --delimiter '\"'",
                                "read in.csv --quote x --no-quote",
                                "read in.csv --type c0",
                                "read in.csv --type c0=int",
                                "read in.csv --default-type bytes:x",
                                "read in.csv --default-type bytes:0",
                                "read in.csv --text --default-type int8",
                                "read in.csv --decimal x",
                                "read in.csv --row-limit -1",
                                "read in.csv --skip-rows 1.5",
                                "read in.csv --byte-range 5",
                                "read in.csv --byte-range 5:2",
                                "read in.csv --on-bad-record warn",
                                "read in.csv --bad-records bad.csv",
                                "read in.csv --on-bad-record skip --bad-records in.csv",
                                "read in.csv --on-bad-record skip --bad-records a -o ./a",
                                "read in.csv -o ''",
                                "components in.csv --format csv"}) {
    CAPTURE(arguments);
    const Result result = run(arguments, "1,2\n");
    CHECK(result.status == 2);
    CHECK(!result.err.empty());
  }
  CHECK(run("--version").out == "trommel " TROMMEL_VERSION_STRING "\n");
  CHECK_THAT(run("components --help").out, ContainsSubstring("--labels"));
}

}  // namespace trommel::test
