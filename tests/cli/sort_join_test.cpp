#include <catch2/matchers/catch_matchers_string.hpp>
#include <fstream>
#include <map>

#include "cli/run.hpp"

namespace trommel::test {
namespace {

using Catch::Matchers::ContainsSubstring;

/// With `left` as in.csv and on standard input, and `right` as right.csv.
Result run_two(const std::string& arguments, std::string_view left, std::string_view right,
               const Folder& folder = Folder()) {
  std::ignore = folder.write("right.csv", right);
  return run(folder, arguments, left);
}

Result run_join(const std::string& flags, std::string_view left, std::string_view right) {
  return run_two("join in.csv right.csv --header " + flags, left, right);
}

std::string flags_of(const Backend& backend) { return " --backend " + backend.space + " --path " + backend.path; }

/// The first fields of each line, which have no commas in them.
std::vector<std::vector<std::string>> leading_fields(std::istream&& lines, std::size_t count) {
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    for (std::string& field : rows.emplace_back(count)) std::getline(cells, field, ',');
  }
  return rows;
}

}  // namespace

TEST_CASE("sort orders by several columns, stably and with nulls last", "[cli]") {
  const std::string input = "k,x,n\nb,10,0\n,1,1\na,,2\nb,9,3\né,1,4\nB,1,5\nb,10,6\na,-1,7\n";
  for (const Backend& backend : backends()) {
    CAPTURE(backend.name());
    CHECK(run("sort - --by k,x:desc" + flags_of(backend), input).out ==
          "k,x,n\nB,1,5\na,-1,7\na,,2\nb,10,0\nb,10,6\nb,9,3\né,1,4\n,1,1\n");
  }
  CHECK(run("sort --by K:DESC --by x:asc in.csv", input).out ==
        "k,x,n\né,1,4\nb,9,3\nb,10,0\nb,10,6\na,-1,7\na,,2\nB,1,5\n,1,1\n");
  CHECK(run("sort in.csv --by x --text", "x\n9\n10\n").out == "x\n10\n9\n");
  CHECK(run("sort in.csv --by x", "x,y\n").out == "x,y\n");
}

TEST_CASE("sort and join write every row, in the formats of read", "[cli]") {
  std::string rising = "n,m\n";
  std::string falling = rising;
  for (int n = 0; n < 30; ++n) {
    rising += std::to_string(n) + ",0\n";
    falling += std::to_string(29 - n) + ",0\n";
  }
  for (const std::string command : {"sort right.csv --by n", "join in.csv right.csv --on n,m"}) {
    CAPTURE(command);
    CHECK(run_two(command, rising, falling).out == rising);
    for (const std::string format : {" --format table", " --format json", ""}) {
      const Folder folder;
      CHECK(run_two((command + format).append(" -o result"), rising, falling, folder).out.empty());
      CHECK(content_of(folder / "result") == (format.empty() ? rising : run("read in.csv" + format, rising).out));
    }
    const Folder folder;
    CHECK(run_two(command + " -o right.csv", rising, falling, folder).status == 2);
    CHECK(content_of(folder / "right.csv") == falling);
  }
}

TEST_CASE("Keys can be named whatever signs they hold", "[cli]") {
  const std::string header = "t:utc,a:desc,\"x,y\",p=q\n";
  const std::string first = "1,1,1,1\n";
  const std::string second = "2,2,2,2\n";
  for (const std::string by : {"t:utc", "a:desc:asc", R"('x\,y')", "p=q"}) {
    CHECK(run("sort in.csv --by " + by, (header + second).append(first)).out == (header + first).append(second));
  }
  CHECK(run("sort in.csv --by t:utc:desc", header + first + second).out == header + second + first);
  CHECK(run_join(R"(--how semi --on 'p\=q,x\,y=t:utc')", header + first + second, header + second).out ==
        header + second);
}

TEST_CASE("join keeps the rows and columns of each kind of join", "[cli]") {
  const std::string left = "id,v\n2,a\n1,b\n,c\n2,d\n";
  const std::string right = "key;v\n2;x\n3;y\n;z\n2;w\n";
  for (const Backend& backend : backends()) {
    CAPTURE(backend.name());
    const auto join = [&](const std::string& how) {
      return run_join("--on id=key" + how + flags_of(backend), left, right).out;
    };
    CHECK(join("") == "id,v,v_right\n2,a,x\n2,a,w\n2,d,x\n2,d,w\n");
    CHECK(join(" --how left") == "id,v,v_right\n2,a,x\n2,a,w\n1,b,\n,c,\n2,d,x\n2,d,w\n");
    CHECK(join(" --how full") == "id,v,key,v_right\n2,a,2,x\n2,a,2,w\n1,b,,\n,c,,\n2,d,2,x\n2,d,2,w\n,,3,y\n,,,z\n");
    CHECK(join(" --how semi") == "id,v\n2,a\n2,d\n");
    CHECK(join(" --how anti") == "id,v\n1,b\n,c\n");
  }
  CHECK(run_join("--on a --on b=c", "a,b\n1,x\n1,y\n2,x\n", "c,a,n\nx,2,5\ny,1,6\n y,1,7\n").out ==
        "a,b,n\n1,y,6\n2,x,5\n");
  CHECK(run_join("--on id --how left", "id,v\n1,a\n", "id,w\n").out == "id,v,w\n1,a,\n");
}

TEST_CASE("join compares text with other types as the text in the files, even from a pipe", "[cli]") {
  const std::string numbers = "id,v\n7,a\n 1.50 ,b\nNA,c\n8,d\n";
  const std::string texts = "id,w\n007,p\n 7\t,q\n1.5,r\n1.50,s\nNA,t\n8.0,u\n";
  for (const Backend& backend : backends()) {
    for (const std::string file : {"in.csv", "-", "/dev/stdin"}) {
      CAPTURE(backend.name(), file);
      const std::string flags = " --on id" + flags_of(backend);
      const Result result = run_two(("join " + file).append(" right.csv").append(flags), numbers, texts);
      CHECK(result.out == "id,v,w\n7.0,a,q\n1.5,b,s\n");
      CHECK_THAT(result.err, ContainsSubstring("\"id\" of right.csv as string, so both are compared as text"));
      CHECK(run_two(("join right.csv " + file).append(flags), numbers, texts).out ==
            "id,w,v\n\" 7\t\",q,a\n1.50,s,b\n");
    }
  }
  CHECK(run_join("--on id --how full", "id\n1\n2\n", "id\nx\n1\n").out == "id,id_right\n1,1\n2,\n,x\n");
  CHECK(run_join("--on a=k,b=k", "a,b\n1,1\n2,x\n", "k,w\n1,p\n2,q\n").out == "a,b,w\n1,1,p\n");

  // More than a pipe holds, and then no end.
  const Folder folder;
  std::ignore = folder.write("right.csv", "x\n99999\n");
  const std::string limited = "join - right.csv --no-header --on c0 --row-limit 200000";
  CHECK(run(folder, limited, "", "seq 100000; yes 0").out == "c0\n99999\n");

  const std::string skipping = "--on a=b --on-bad-record skip --type n=int8";
  CHECK(run_join(skipping, "a,n\n1,300\n2,5\n3\n4,6\n", "b,m\nx,0\n1,0\n4,1\n").out == "a,n,m\n4,6,1\n");
  CHECK_THAT(run_join(skipping + " --type a=int8", "a,n\n300,1\n2,5\n", "b,m\nx,0\n").err,
             ContainsSubstring("trommel: in.csv: the column \"a\" has to be compared as text"));
}

TEST_CASE("join compares numbers by exact value, and refuses those that may have been rounded", "[cli]") {
  const std::string integers = "i,v\n1,a\n2,b\n0,c\n";
  const std::string floats = "f,w\n1.0,x\n2.5,y\n-0.0,z\n,n\n";
  CHECK(run_join("--on i=f", integers, floats).out == "i,v,w\n1,a,x\n0,c,z\n");
  CHECK(run_join("--on f=i --type f=float", floats, integers).out == "f,w,v\n1.0,x,a\n-0.0,z,c\n");
  CHECK(run_join("--on i", "i\n-1\n5\n", "i\n18446744073709551615\n5\n").out == "i\n5\n");

  const std::string large = "i,v\n9007199254740993,a\n1,b\n";
  CHECK(run_join("--on i=f", large, "f,w\n1.0,x\n").out == "i,v,w\n1,b,x\n");
  CHECK_THAT(run_join("--on i=f", large, floats).err,
             ContainsSubstring("right.csv: keys must be whole") && ContainsSubstring("column \"f\" is 2.5"));
  const std::string rounded = "f,w\n9007199254740993.0,x\n";
  for (const char* left : {"i\n9007199254740992\n", "i\n9007199254740992.0\n"}) {
    const Result result = run_join("--on i=f", left, rounded);
    CHECK(result.status == 1);
    CHECK_THAT(result.err, ContainsSubstring("may have been rounded"));
  }
  CHECK(run_join("--on i=f --type f=int64", large, rounded).out == "i,v,w\n9007199254740993,a,x\n");
  CHECK_THAT(run_join("--on i=d", integers, "d\n2024-03-09\n").err,
             ContainsSubstring(R"("i" of in.csv is read as int64 and "d" of right.csv as date, which cannot)"));
}

TEST_CASE("Options that name columns go to the file that has them", "[cli]") {
  const std::string left = "id,a,b\n1,2,3\n";
  const std::string right = "key,c\n1,4\n";
  const auto join = [&](const std::string& flags) { return run_two("join - right.csv " + flags, left, right); };
  CHECK(join("--on id=key --type A=double --type c=float").out == "id,a,b,c\n1,2.0,3,4.0\n");
  CHECK(join("--on id=key --columns b,key,id").out == "b,id\n3,1\n");
  CHECK(join("--on id=key --columns id").out == "id,c\n1,4\n");
  CHECK(join("--on id --names id,z --type z=double").out == "id,a,b,z\n1,2,3,4.0\n");
  for (const std::string flag : {"--type z=int8", "--columns z", "--names z"}) {
    const Result result = join("--on id=key " + flag);
    CHECK(result.status == 1);
    CHECK_THAT(result.err, ContainsSubstring("neither standard input nor right.csv has"));
  }
  CHECK_THAT(join("--on id=key --columns id,c").err, ContainsSubstring("right.csv: --columns leaves out \"key\""));
}

TEST_CASE("Bad records and missing columns are told by file", "[cli]") {
  const std::string left = "id,a\n1,2\n3\n";
  const std::string right = "id,b\n5,6\n1,7\n8,9,10\n";
  const Folder folder;
  const Result result =
      run_two("join - right.csv --on id --on-bad-record skip --bad-records bad.csv", left, right, folder);
  CHECK(result.out == "id,a,b\n1,2,7\n");
  CHECK_THAT(result.err,
             ContainsSubstring("standard input: skipped line 3") && ContainsSubstring("right.csv: skipped line 4"));
  CHECK(content_of(folder / "bad.csv") ==
        "file,line,offset,column,name,reason\n\"standard input\",3,9,1,a,field_count\n"
        "right.csv,4,13,2,\"\",field_count\n");

  CHECK_THAT(run_two("join - right.csv --on id", left, right).err,
             ContainsSubstring("trommel: standard input, line 3"));
  CHECK_THAT(run_join("--on a", "a,b\n1,2\n", "c,d\n1,2\n").err,
             ContainsSubstring("trommel: right.csv: ") && ContainsSubstring("\"a\"") && ContainsSubstring("\"c\""));
  CHECK_THAT(run("sort in.csv --by a:down", "a,b\n1,2\n").err,
             ContainsSubstring("trommel: in.csv: ") && ContainsSubstring("\"a:down\""));
}

TEST_CASE("Bad usage of sort and join exits 2", "[cli]") {
  for (const char* arguments :
       {"sort in.csv", "sort in.csv --by ''", "sort in.csv --by c0,:desc", "sort in.csv in.csv --by c0",
        "join in.csv --on c0", "join in.csv in.csv", "join in.csv in.csv --on c0=", "join in.csv in.csv --on a=b=c",
        "join in.csv in.csv --on c0 --how outer", "join - - --on c0", "join - /dev/stdin --on c0"}) {
    CAPTURE(arguments);
    const Result result = run(arguments, "1,2\n");
    CHECK(result.status == 2);
    CHECK(!result.err.empty());
  }
}

TEST_CASE("Routes join their airports, with the same bytes on every back end", "[cli][public]") {
  const std::string routes = public_file("csv/openflights/routes.dat");
  const std::string airports = public_file("csv/openflights/airports.dat");
  std::map<std::string, int> known;
  for (const auto& airport : leading_fields(std::ifstream(airports), 1)) ++known[airport[0]];
  std::vector<std::vector<std::string>> expected{{"c0", "c2", "c3"}};
  for (const auto& route : leading_fields(std::ifstream(routes), 4)) {
    expected.insert(expected.end(), known[route[3]], {route[0], route[2], route[3]});
  }
  REQUIRE(expected.size() == 1 + 67180);

  const std::string join = "join '" + routes + "' '" + airports + "' --no-header --on c3=c0";
  const std::string joined = run(join).out;
  auto rows = leading_fields(std::istringstream(joined), 4);
  for (auto& row : rows) row.erase(row.begin() + 1);  // where \N has become empty
  CHECK((rows == expected));
  for (const Backend& backend : backends()) CHECK((run(join + flags_of(backend)).out == joined));
}

}  // namespace trommel::test
