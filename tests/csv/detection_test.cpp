#include <algorithm>

#include "support/support.hpp"

namespace trommel::test {
namespace {

using Lines = std::vector<std::string>;

void check_read(const std::string& text, const Lines& expected, const CsvOptions& options = {}) {
  CAPTURE(text);
  Context context{Kokkos::DefaultExecutionSpace()};
  CHECK(describe(context, read_text(context, text, options)) == expected);
}

void check_refused(const std::string& text, const Lines& parts, const CsvOptions& options = {}) {
  CAPTURE(printable(text));
  on_every_backend([&](Context& context) { check_error([&] { read_text(context, text, options); }, parts); });
}

CsvReport report_on(const std::string& text) {
  Context context{Kokkos::DefaultExecutionSpace()};
  return read_text(context, text).report;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace

TEST_CASE("One table reads the same however it was saved", "[csv]") {
  for (const char* text :
       {"a,b\n1,x\n2,y\n", "a;b\r\n1;x\r\n2;y", "a\tb\r1\tx\r2\ty\r", "a|b\n1|x\n2|y\n", "a, b\n1, x\n2, \"y\"\n",
        "  a   b\n  1   x \n  2\ty\n", "a\tb\n1\tx\n2 y\n", "\xEF\xBB\xBF\"a\",\"b\"\n\"1\",\"x\"\n\"2\",\"y\"\n",
        "sep=:\na:b\n1:x\n2:y\n", "\n \na,b\n,\n1,x\n\n2,y\n,,,\n", "# one, two, three\n\n% four\n a ,b\n1,x\n2,y\n",
        "Results\n\nof May,\n,\na,b\n1,x\n2,y\n"}) {
    check_read(text, {"a:int64 b:string", "1|x", "2|y"});
  }
}

TEST_CASE("The steadiest delimiter wins", "[csv]") {
  check_read("a;b\n1,5;2,5\n3;4\n", {"a:string b:string", "1,5|2,5", "3|4"});
  check_read("1,5;2,5\n3,5;4,5\n", {"c0:string c1:string", "1,5|2,5", "3,5|4,5"});
  check_read("1,\"a;b\"\n2,\"c;d\"\n", {"c0:int64 c1:string", "1|a;b", "2|c;d"}, {.header = false});
  check_read("full name\nAda L\nAlan T\n", {"full name:string", "Ada L", "Alan T"});
  check_read("a;b,c\n1;2,3\n", {"a;b:string c:int64", "1;2|3"}, {.delimiter = ','});
  check_read("a, b\n1, x\n", {"a:int64 b:string", "1| x"}, {.delimiter = ','});
  CHECK(report_on("1 2\n").delimiter == Delimiter::whitespace());
  check_read("1,5 2,5\n3,25 4\n", {"c0:string c1:string", "1,5|2,5", "3,25|4"});
  check_read("1, 2\n3, 4\n", {"c0:int64 c1:int64", "1|2", "3|4"});
  check_read("0 1 {}\n1 2 {}\n", {"c0:int64 c1:int64 c2:string", "0|1|{}", "1|2|{}"});
  check_refused("1 2\n3 4\n# the end\n5 6\n", {"line 3", "3 found"});
  CHECK(report_on("1 2\n3 4\n# end\n5 6\n").notes.back() == R"(the column "c1" is text because line 3 has "end")");
  check_refused("a", {"delimiter cannot be"}, {.delimiter = '"'});
}

TEST_CASE("Beside decimal commas, a point may group thousands", "[csv]") {
  check_read("n\tprice\n1.234\t5,60\n999\t1,10\n", {"n:string price:string", "1.234|5,60", "999|1,10"});
  check_read("x\tcount\n1.234\t5,600\n", {"x:double count:string", "1.234|5,600"});
}

TEST_CASE("The first record is a header, a row, or a question", "[csv]") {
  check_read("1,2\n3,4\n", {"c0:int64 c1:int64", "1|2", "3|4"});
  check_read("1,NA\n3,4\n", {"c0:int64 c1:int64", "1|~", "3|4"});
  check_read("007,2020-01-02\n008,2020-01-03\n", {"c0:string c1:string", "007|2020-01-02", "008|2020-01-03"});
  check_read("1,2,-\n3,4,5\n", {"c0:int64 c1:int64 c2:string", "1|2|-", "3|4|5"});
  check_read("id,2020\n1,2\n", {"id:int64 2020:int64", "1|2"});
  check_read("a,b\n", {"a:string b:string"});
  check_read("", {""});
  check_read("a,b\nc,d\n", {"a:string b:string", "c|d"});
  check_read("a,b\nc,d\n", {"c0:string c1:string", "a|b", "c|d"}, {.header = false});
  check_read("1,2\n3,4\n", {"1:int64 2:int64", "3|4"}, {.header = true});
  for (const char* text : {"country,2020,2021\nFR,1,2\n", ",0,1\n0,5,6\n", "ann,bob\nann,cy\n",
                           "\"\",\"1\",\"2\"\n\"1\",10,20\n", "1,2,unknown\n3,4,5\n", "ann,NA\nbob,3\n",
                           "2024-01-01T10:00:00Z,in\n2024-01-01T11:00:00Z,out\n", "# u,v\nann,bob\ncy,di\n"}) {
    check_refused(text, {"input.csv, line", "--header or --no-header"});
  }
}

TEST_CASE("Names are unique, and may come from a comment", "[csv]") {
  check_read("p,p,p.1,,c3,p\n1,2,3,4,5,6\n",
             {"p:int64 p.2:int64 p.1:int64 c3.1:int64 c3:int64 p.3:int64", "1|2|3|4|5|6"});
  check_read("# a\tb\n# from\tto\n1\t2\n", {"from:int64 to:int64", "1|2"});
  check_read("#id m\n#Units: Msun / h\n1 2\n", {"id:int64 m:int64", "1|2"});
  check_read("#0,0\n1,2\n", {"c0:int64 c1:int64", "1|2"});
  check_read("%%MatrixMarket matrix\n3 3 1\n1 2\n", {"c0:int64 c1:int64", "1|2"});
  check_read("%MatrixMarket matrix\n3 3 1\n1 2\n", {"c0:int64 c1:int64", "1|2"});
  check_refused("#id,name\n1,a\n2,b\n", {"With --no-header it is a row"});
  check_read("#f00,1\n#0f0,2\n", {"c0:string c1:int64", "#f00|1", "#0f0|2"},
             {.header = false, .leading_comments = false});
  check_read("\"u\" \"v\"\n\"1\" 5 6\n", {"c0:int64 u:int64 v:int64", "1|5|6"});
  CHECK(report_on(",u,v\n0,5,6\n").first_column_unnamed);
  CHECK(!report_on("0,5,6\n").first_column_unnamed);
}

TEST_CASE("Titles are skipped only when they cannot be rows", "[csv]") {
  check_refused("Staff,\nname,city\nAda,London\n", {"line 1", "--skip-rows", "or to 1"});
  check_read("Staff,\nname,city\nAda,London\n", {"name:string city:string", "Ada|London"}, {.skip_rows = 1});
  check_read("\"open\r\n2\r\n1,2\r\n", {"c0:int64 c1:int64", "1|2"}, {.skip_rows = 2});
  check_read("u,v,,\n1,2,,\n3,4,,Sum\n5,6,,9\n",
             {"u:int64 v:int64 c2:string c3:string", "1|2|~|~", "3|4|~|Sum", "5|6|~|9"});
  for (const char* text : {"u,v,,\n1,2,,Sum\n3,4,,9\n", "2024,\nu,v\n1,2\n", ",value\nname,Bob\nage,30\n"}) {
    check_refused(text, {"line 1", "--skip-rows"});
  }
  check_read("Harvest\nid,2020\n1,2\n", {"id:int64 2020:int64", "1|2"});
  check_read("1,\n2,3\n", {"c0:int64 c1:int64", "1|~", "2|3"});
  check_read("1,2\n", {""}, {.skip_rows = 5});
}

TEST_CASE("The report tells what was skipped, and why numbers stayed text", "[csv]") {
  const std::string long_comment = '#' + std::string(100'000, 'c');
  const CsvReport report = report_on(long_comment + "\r\n\r\na,b\n\n1,2\n,\n");
  CHECK(report.comments == Lines{long_comment});
  CHECK(report.header);
  CHECK(report.empty_lines == 3);
  CHECK(report_on("a,b\n1,2\n3,4\n5,\"x y\"\n").notes.back() == R"(the column "b" is text because line 4 has "x y")");
  CHECK(report_on("a,b\n" + repeated("1,2\n", 2000) + "?,3\n!,4\n").notes.back() ==
        R"(the column "a" is text because line 2002 has "?")");
}

TEST_CASE("Errors name the file, the physical line and what was found", "[csv]") {
  check_refused("a,b\n\"x\r\ny\",2\r\r3\n4,5\n", {"input.csv, line 5", "2 fields expected, 1 found", "\"3\""});
  check_refused("a,b\n1,2\n\"x\ny\",\"open\n3,4\n", {"line 4", "never closed", "open"});
  check_refused("a,b\n1,\"2\"x\n", {"line 2", "column \"b\"", "text follows the closing quote"});
  check_refused("a,b\n1,\"x\n\x1b\xe9t\"\n", {"line 3", "column \"b\"", "\\x1B\\xE9t", "not UTF-8"});
  check_refused("\x1f\x8b\x08", {"line 1", "not UTF-8", "compressed"});
  check_refused(std::string("\0a\0,\0b\0\n", 8), {"line 1", "UTF-16"});
  check_refused(std::string("a\0,\0b\0", 6), {"line 1", "UTF-16"});
  check_refused("# caf\xe9\n1,2\n", {"line 1", "not UTF-8"});
  for (const std::string bytes : {"\xc0\x80", "\xe0\x9f\x80", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe6\x9d", "\x80"}) {
    check_refused("a,b\n1," + bytes + "\n", {"line 2", "not UTF-8"});
  }
  // The first in the file, though a later one is found by an earlier step, and its column was taken for numbers.
  check_refused("a,b\n" + repeated("1,2\n", 2000) + "1,\xff\n1\n", {"line 2002", "not UTF-8"});
  check_refused(repeated("1,", 100'000) + "1\n", {"limit of 100000 fields"});

  const Kokkos::DefaultExecutionSpace exec;
  const Folder folder;
  check_error([&] { read_csv(exec, folder / "absent.csv"); }, {"absent.csv", "No such file"});
  check_error([&] { read_csv(exec, folder / ""); }, {"Is a directory"});
}

}  // namespace trommel::test
