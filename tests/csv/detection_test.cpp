#include "csv/checks.hpp"

namespace trommel::test {
namespace {

CsvReport report_on(const std::string& text) {
  Context context{Kokkos::DefaultExecutionSpace()};
  return read_text(context, text).report;
}

}  // namespace

TEST_CASE("One table reads the same however it was saved", "[csv][detection]") {
  for (const char* text :
       {"a,b\n1,x\n2,y\n", "a;b\r\n1;x\r\n2;y", "a\tb\r1\tx\r2\ty\r", "a|b\n1|x\n2|y\n", "a, b\n1, x\n2, \"y\"\n",
        "  a   b\n  1   x \n  2\ty\n", "a\tb\n1\tx\n2 y\n", "\xEF\xBB\xBF\"a\",\"b\"\n\"1\",\"x\"\n\"2\",\"y\"\n",
        "sep=:\na:b\n1:x\n2:y\n", "\n \na,b\n,\n1,x\n\n2,y\n,,,\n", "# one, two, three\n\n% four\n a ,b\n1,x\n2,y\n",
        "Results\n\nof May,\n,\na,b\n1,x\n2,y\n"}) {
    check_read(text, {"a:int64 b:string", "1|x", "2|y"});
  }
}

TEST_CASE("The steadiest delimiter wins", "[csv][detection]") {
  check_read("a;b\n1,5;2,5\n3;4\n", {"a:double b:double", "1.5|2.5", "3|4"});
  check_read("1,5;2,5\n3,5;4,5\n", {"c0:double c1:double", "1.5|2.5", "3.5|4.5"});
  check_read("1,\"a;b\"\n2,\"c;d\"\n", {"c0:int64 c1:string", "1|a;b", "2|c;d"}, {.header = false});
  check_read("full name\nAda L\nAlan T\n", {"full name:string", "Ada L", "Alan T"});
  check_read("a;b,c\n1;2,3\n", {"a;b:string c:int64", "1;2|3"}, {.delimiter = ','});
  check_read("a, b\n1, x\n", {"a:int64 b:string", "1| x"}, {.delimiter = ','});
  CHECK(report_on("1 2\n").delimiter == Delimiter::whitespace());
  check_read("1,5 2,5\n3,25 4\n", {"c0:double c1:double", "1.5|2.5", "3.25|4"});
  check_read("1, 2\n3, 4\n", {"c0:int64 c1:int64", "1|2", "3|4"});
  check_read("0 1 {}\n1 2 {}\n", {"c0:int64 c1:int64 c2:string", "0|1|{}", "1|2|{}"});
  check_refused("1 2\n3 4\n# the end\n5 6\n", {"line 3", "3 found"});
  CHECK(report_on("1 2\n3 4\n# end\n5 6\n").notes.back() == R"(the column "c1" is text because line 3 has "end")");
}

TEST_CASE("A single column is not split at the spaces in its values", "[csv][detection]") {
  check_read("month\nMarch 2024\r\nApr 2024", {"month:string", "March 2024", "Apr 2024"});
  check_read("March 2024\nApril 2024\n", {"c0:string", "March 2024", "April 2024"}, {.header = false});
  check_read("name year\nApril 1984\nAda 1815\n", {"name:string year:int64", "April|1984", "Ada|1815"});
  for (const char* text : {"1 234,56\n2 345,67\n", "sum\n1 234,56\n", "12,50\n1 234,56\n3,20\n"}) {
    check_refused(text, {"one number or several fields", "--thousands", "--delimiter"});
    check_refused(text, {"one number or several fields"}, {.decimal = ','});
  }
  check_read("sum\n1 234,56\n7\n", {"sum:double", "1234.56", "7"}, {.decimal = ',', .thousands = ' '});
  check_read("1 234,56\n", {"c0:int64 c1:double", "1|234.56"}, {.delimiter = Delimiter::whitespace()});
  check_read("100 200\n101 300\n", {"c0:int64 c1:int64", "100|200", "101|300"});
}

TEST_CASE("A comma is the decimal mark where only it is used as one", "[csv][detection]") {
  CHECK(report_on("a;b\n5,6;x\n").decimal == ',');
  check_read("a;b\n5,6;7.5\n", {"a:string b:double", "5,6|7.5"});
  check_read("a,b\n\"5,6\",7\n", {"a:string b:int64", "5,6|7"});
  check_read("a;b\n5,6;7\n", {"a:string b:int64", "5,6|7"}, {.decimal = '.'});
}

TEST_CASE("Beside decimal commas, a point may group thousands", "[csv][detection]") {
  check_read("n\tprice\n1.234\t5,60\n999\t1,10\n", {"n:string price:double", "1.234|5.6", "999|1.1"});
  check_read("x\tcount\n1.234\t5,600\n", {"x:double count:string", "1.234|5,600"});
}

TEST_CASE("The first record is a header, a row, or a question", "[csv][detection]") {
  check_read("1,2\n3,4\n", {"c0:int64 c1:int64", "1|2", "3|4"});
  check_read("1,NA\n3,4\n", {"c0:int64 c1:int64", "1|~", "3|4"});
  check_read("007,2020-01-02\n008,2020-01-03\n", {"c0:string c1:date", "007|2020-01-02", "008|2020-01-03"});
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

TEST_CASE("Names are unique, and may come from a comment", "[csv][detection]") {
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

TEST_CASE("Titles are skipped only when they cannot be rows", "[csv][detection]") {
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

TEST_CASE("The report tells what was skipped, and why numbers stayed text", "[csv][detection]") {
  const std::string long_comment = '#' + std::string(100'000, 'c');
  const CsvReport report = report_on(long_comment + "\r\n\r\na,b\n\n1,2\n,\n");
  CHECK(report.comments == Lines{long_comment});
  CHECK(report.header);
  CHECK(report.empty_lines == 3);
  CHECK(report_on("a,b\n1,2\n3,4\n5,\"x y\"\n").notes.back() == R"(the column "b" is text because line 4 has "x y")");
  CHECK(report_on("a,b\n" + repeated("1,2\n", 2000) + "?,3\n!,4\n").notes.back() ==
        R"(the column "a" is text because line 2002 has "?")");
}

TEST_CASE("What a spreadsheet has formatted is no header, and its missing value no comment", "[csv][detection]") {
  for (const char* text : {"09-Mar-24,x\n10-Mar-24,y\n", "Ann,$5\nBob,$6\n", "Ann,5%\nBob,6%\n"}) {
    check_refused(text, {"--no-header"});
  }
  check_read("#N/A,1\n2,3\n", {"c0:string c1:int64", "#N/A|1", "2|3"});
}

TEST_CASE("Marks that are given take part in detection", "[csv][detection]") {
  check_read("1,5\n2,5\n", {"c0:double", "1.5", "2.5"}, {.decimal = ','});
  check_read("\"1,5\",2\n\"2,5\",3\n", {"c0:double c1:int64", "1.5|2", "2.5|3"}, {.decimal = ','});
  check_read("a;b\n1 000;2,5\n", {"a:int64 b:double", "1000|2.5"}, {.thousands = ' '});
}

TEST_CASE("A declared type does not settle what a point means", "[csv][detection]") {
  for (const Type type : {Type::int32, Type::float64}) {
    check_refused("a;b\n1.000;x\n500;z\n", {"line 2", "1.000", "--thousands"}, {.types = {{"a", type}}});
  }
  check_read("a;b\n1.000;x\n", {"a:int32 b:string", "1000|x"}, {.types = {{"a", Type::int32}}, .thousands = '.'});
  check_read("a;b\n1.250;x\n0.5;y\n", {"a:double b:string", "1.25|x", "0.5|y"}, {.types = {{"a", Type::float64}}});
}

TEST_CASE("A record of all the declared names is the header", "[csv][detection]") {
  for (const char delimiter : {',', ';', '\t', '|', ' '}) {
    std::string text = "land,2020\n3/25/2024,1\n3/4/2024,2\n";
    std::ranges::replace(text, ',', delimiter);
    check_read(text, {"land:date 2020:int8", "2024-03-25|1", "2024-03-04|2"},
               {.types = {{"land", Type::date}, {"2020", Type::int8}}});
    check_read(std::string("1") + delimiter + "2\n3" + delimiter + "4\n", {"1:int8 2:int8", "3|4"},
               {.types = {{"1", Type::int8}, {"2", Type::int8}}});
  }
  check_read("1;2\n3,5;4\n", {"1:float 2:int8", "3.5|4"}, {.types = {{"1", Type::float32}, {"2", Type::int8}}});
}

TEST_CASE("A row limit does not shorten the sample that settles types and marks", "[csv][detection]") {
  check_read("a,b\n1,x\n2.5,y\n3.5,z\n", {"a:double b:string", "2.5|y"}, in_range({.row_limit = 1}, 8, 100));
  check_read("a;b\nbad\n1,5;2\n2,5;3\n", {"a:double b:int64", "1.5|2"}, skipping({.row_limit = 1}));
}

TEST_CASE("Each of very many columns can have a note", "[csv][detection]") {
  std::string text;
  for (const char* cell : {"name", "unit", "1", "2"}) {
    for (int c = 0; c < 50'000; ++c) text += cell + std::string(c + 1 < 50'000 ? "," : "\n");
  }
  Context context{Kokkos::DefaultHostExecutionSpace()};
  const CsvReport report = read_text(context, text, {.delimiter = ',', .header = true}).report;
  REQUIRE(report.notes.size() == 50'000);
  CHECK(report.notes.back().ends_with("line 2 has \"unit\""));
}

}  // namespace trommel::test
