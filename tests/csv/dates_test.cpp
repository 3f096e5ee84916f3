// The C library spells the dates, and std::chrono says what the numbers that are read from them mean.
#include <chrono>
#include <ctime>

#include "csv/checks.hpp"

namespace trommel::test {
namespace {

using enum Type;
using Moments = std::vector<std::time_t>;

constexpr std::time_t seconds_in_day = 86'400;

std::time_t start_of(int year) {
  const std::chrono::sys_days day(std::chrono::year(year) / 1 / 1);
  return day.time_since_epoch().count() * seconds_in_day;
}

Moments random_moments(int first_year, int last_year) {
  std::mt19937_64 random(first_year);
  return random_integers<std::time_t>(random, 1000, start_of(first_year), start_of(last_year + 1) - 1);
}

/// Every day of the years where the rules for leap days or the sign change, and days of any year.
Moments telling_days() {
  Moments days = random_moments(1000, 9999);
  for (const int year : {1900, 1969, 1970, 2000, 2024}) {
    for (std::time_t day = start_of(year); day < start_of(year + 1); day += seconds_in_day) days.push_back(day);
  }
  // The first leaves the order of day and month open.
  days.front() = start_of(2024) + seconds_in_day;
  return days;
}

/// `pattern` is strftime's.
Lines spelled(const Moments& moments, const std::string& pattern, std::time_t zone_minutes = 0) {
  Lines lines;
  for (const std::time_t moment : moments) {
    const std::time_t local = moment + 60 * zone_minutes;
    std::tm parts{};
    std::array<char, 80> text{};
    lines.emplace_back(text.data(), std::strftime(text.data(), text.size(), pattern.c_str(), gmtime_r(&local, &parts)));
  }
  return lines;
}

}  // namespace

TEST_CASE("Dates in every form of the manual", "[csv][dates]") {
  const Moments days = telling_days();
  std::vector<Inferred> columns;
  for (const char* form :
       {"%Y-%m-%d", "%Y/%-m/%-d", "%Y.%m.%d", "%-d.%-m.%Y", "%d.%m.%Y", "%-d %B %Y", "%d-%b-%Y", "\"%b %-d, %Y\"",
        "\"%B %d, %Y\"", "%-m/%-d/%Y", "%d/%m/%Y", "%d-%m-%Y", "%m-%d-%Y", " %Y-%m-%d ", "\"%Y-%m-%d\""}) {
    columns.push_back({spelled(days, form), date, spelled(days, "%F")});
  }
  columns.push_back({{"0001-01-01", "0400-02-29", "9999-12-31"}, date});
  check_inferred(columns);
}

TEST_CASE("Times and zones in every form of the manual", "[csv][dates]") {
  const Moments moments = random_moments(1001, 9998);
  const auto column = [&](const std::string& form, const std::string& time_read, int zone_minutes = 0) {
    return Inferred{spelled(moments, form, zone_minutes), timestamp, spelled(moments, "%FT" + time_read)};
  };
  check_inferred({column("%FT%T", "%T.000000"),
                  column("%F %H:%M", "%H:%M:00.000000"),
                  column("%F %T.5", "%T.500000"),
                  column("%F %T.012", "%T.012000"),
                  column("%FT%T.123456", "%T.123456"),
                  column("%FT%T.999999000", "%T.999999"),
                  column("%F %-I:%M %p", "%H:%M:00.000000"),
                  column("%-m/%-d/%Y %I:%M:%S %p", "%T.000000"),
                  column("%-d.%-m.%Y %-H:%M", "%H:%M:00.000000"),
                  column("%d %b %Y %T", "%T.000000"),
                  column("%FT%TZ", "%T.000000"),
                  column("%F %T UTC", "%T.000000"),
                  column("%FT%T+01", "%T.000000", 60),
                  column("%F %T -0930", "%T.000000", -570),
                  column("%FT%T.25+05:45", "%T.250000", 345),
                  {{"2024-03-09", "1969-12-31 23:59:59.999999"},
                   timestamp,
                   {"2024-03-09T00:00:00.000000", "1969-12-31T23:59:59.999999"}}});
}

TEST_CASE("Dates that are impossible, ambiguous or too fine stay text", "[csv][dates]") {
  std::vector<Inferred> columns{{{"1/2/2024", "3/4/2024"}},
                                {{"25/3/2024", "3/25/2024"}},
                                {{"3/25/2024", "25/3/2024"}},
                                {{"2024-03-09T14:05Z", "2024-03-09T14:05"}},
                                {{"2024-03-09T14:05", "2024-03-09T14:05+01"}},
                                {{"14:05"}}};
  for (const char* cell : {"2023-02-29",          "1900-02-29",          "2024-02-30",
                           "2024-04-31",          "2024-13-01",          "2024-00-10",
                           "2024-01-00",          "2024-01-32",          "24-03-09",
                           "12024-03-09",         "2024-03/09",          "2024-03",
                           "2024-03-0:",          "2024-03-091",         "9 Marc 2024",
                           "2024-03-09T",         "2024-03-09 25:00",    "2024-03-09 14:60",
                           "2024-03-09 14:05:61", "2024-03-09 13:05 PM", "2024-03-09 14:05:59.1234567",
                           "2024-03-09 14:05 x"}) {
    columns.insert(columns.end(), {{{"2024-03-09", cell}}, {{"2024-03-09 14:05:59", cell}}});
  }
  check_inferred(columns);

  Context context{Kokkos::DefaultExecutionSpace()};
  const Lines notes = read_text(context, "day,n\n1/2/2024,1\n3/4/2024,2\n").report.notes;
  CAPTURE(notes);
  CHECK(std::ranges::any_of(notes,
                            [](const std::string& note) { return note.find("date_format") != std::string::npos; }));
}

TEST_CASE("A declared date takes no time but midnight", "[csv][dates]") {
  check_declared({date,
                  {{"2024-03-09", "2024-03-09"},
                   {"9 March 2024", "2024-03-09"},
                   {"2024-03-09T00:00:00", "2024-03-09"},
                   {"NA", "~"}},
                  {"2024-03-09 00:01", "2024-03-09 00:00:00.000001", "2023-02-29", "20240309", "soon"}});
  check_declared({timestamp,
                  {{"2024-03-09", "2024-03-09T00:00:00.000000"}, {"2024-03-09 12:05 AM", "2024-03-09T00:05:00.000000"}},
                  {"2024-03-09 14:05:59.1234567", "14:05", "1710000000"}});
}

TEST_CASE("A declared date does not guess the order of day and month", "[csv][dates]") {
  const CsvOptions options{.types = {{"day", date}}};
  check_read("day,n\n1/2/2024,1\n25/2/2024,2\n", {"day:date n:int64", "2024-02-01|1", "2024-02-25|2"}, options);
  check_read("day,n\n1/2/2024,1\n2/25/2024,2\n", {"day:date n:int64", "2024-01-02|1", "2024-02-25|2"}, options);
  check_refused("day,n\n1/2/2024,1\n3/4/2024,2\n", {"\"day\"", "date_format"}, options);
}

TEST_CASE("Dashed dates do not settle the order of slashed ones, nor the reverse", "[csv][dates]") {
  check_inferred({{{"25-03-2024", "3/4/2024"}},
                  {{"3/4/2024", "25-03-2024"}},
                  {{"3/25/2024", "03-04-2024"}},
                  {{"25-03-2024", "26/3/2024"}, date, {"2024-03-25", "2024-03-26"}},
                  {{"25-03-2024", "3/4/2024", "26/3/2024"}, date, {"2024-03-25", "2024-04-03", "2024-03-26"}}});
  check_refused("day,n\n25-03-2024,1\n3/4/2024,2\n", {"line 3", "date_format"}, {.types = {{"day", date}}});
}

TEST_CASE("date_format replaces the usual forms", "[csv][dates]") {
  const Moments moments = random_moments(1969, 2068);
  const auto check_format = [&](const std::string& format, const std::string& form, Type type, const char* read,
                                int zone_minutes = 0) {
    CAPTURE(format);
    check_inferred({{spelled(moments, form, zone_minutes), type, spelled(moments, read)}, {{"2024-03-09"}}},
                   {.date_format = format});
  };
  check_format("%d/%m/%y", "%d/%m/%y", date, "%F");
  check_format("%m/%d/%Y", "%-m/%-d/%Y", date, "%F");
  check_format("%b %d %Y 100%%", "%b %d %Y 100%%", date, "%F");
  check_format("%Y%m%d_%H%M%S", "%Y%m%d_%H%M%S", timestamp, "%FT%T.000000");
  check_format("%d.%m.%Y %I.%M %p", "%d.%m.%Y %I.%M %p", timestamp, "%FT%H:%M:00.000000");
  check_format("%d/%b/%Y:%H:%M:%S.%f %z", "%d/%b/%Y:%T.042 -0700", timestamp, "%FT%T.042000", -420);

  check_inferred({{{"20240309"}, int64}}, {.date_format = "%Y%m%d"});
  check_declared({date, {{"20240309", "2024-03-09"}}, {"20230229", "202403091", "2024-03-09"}},
                 {.date_format = "%Y%m%d"});
  check_declared({date, {{"1/2/69", "1969-02-01"}, {"1/2/68", "2068-02-01"}}, {"1/13/24", "1/2/2024", "1/2/"}},
                 {.date_format = "%d/%m/%y"});
}

TEST_CASE("A zone cannot take a time out of the years 0 to 9999", "[csv]") {
  check_inferred({{{"0000-01-01T00:00+01"}}, {{"9999-12-31T23:30-01"}}});
}

}  // namespace trommel::test
