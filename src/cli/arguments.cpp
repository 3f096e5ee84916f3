#include "arguments.hpp"

#include <sys/stat.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <trommel/error.hpp>
#include <trommel/version.hpp>

#include "spellings.hpp"

namespace trommel::cli {
namespace {

/// A flag whose value goes to `take`, each time that it is given.
CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& value, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
  return command.add_option(flag)->description(help)->type_name(value)->each([take](const std::string& text) {
    try {
      take(text);
    } catch (const UsageError& error) {
      throw CLI::ValidationError(error.what());  // which gets the flag's name
    }
  });
}

template <class Option, class Parse>
CLI::Option* add_value(CLI::App& command, const std::string& flag, const std::string& value, const std::string& help,
                       Option& option, Parse parse) {
  return add_value(command, flag, value, help, [&option, parse](const std::string& text) { option = parse(text); });
}

template <class Option, class Value>
CLI::Option* add_switch(CLI::App& command, const std::string& flag, const std::string& help, Option& option,
                        Value value) {
  return command.add_flag_callback(flag, [&option, value] { option = value; }, help);
}

/// A flag that is needed, and each time adds a list to `items`.
template <class Item, class Parse>
void add_list(CLI::App& command, const std::string& flag, const std::string& value, const std::string& help,
              std::vector<Item>& items, Parse parse) {
  add_value(command, flag, value, help + "; may be repeated",
            [&items, parse](const std::string& text) { std::ranges::move(parse(text), std::back_inserter(items)); })
      ->take_all()
      ->required();
}

void add_input(CLI::App& command, const std::string& name, Arguments& arguments) {
  add_value(command, name, "TEXT", "A CSV file, perhaps .gz or .zst, or - for standard input",
            [&arguments](const std::string& file) { arguments.files.push_back(file); })
      ->required();
}

void add_output(CLI::App& command, const std::string& flag, const std::string& help, std::optional<std::string>& file) {
  command.add_option(flag, file, help)->type_name("FILE")->check([](const std::string& name) {
    return name.empty() ? "name a file" : "";
  });
}

void add_dialect_options(CLI::App& command, CsvOptions& csv) {
  command.option_defaults()->group("Records and fields");
  add_value(command, "--delimiter", "CHAR", "One character, tab, or whitespace (default: detected)", csv.delimiter,
            parse_delimiter);
  add_value(command, "--quote", "CHAR", "What encloses a field (default: \")", csv.quote, parse_character);
  add_switch(command, "--no-quote", "Quotes are ordinary characters", csv.quote, std::nullopt)->excludes("--quote");
  add_value(command, "--escape", "CHAR", "Makes the next quote, delimiter or line feed ordinary", csv.escape,
            parse_character);
  add_value(command, "--comment", "CHAR", "Skip lines that start with it, anywhere", csv.comment, parse_character);
  add_switch(command, "--no-comments", "Lines at the top that start with # or % are not comments", csv.leading_comments,
             false);
  command.add_option("--encoding", csv.encoding, "As iconv -l names it (default: UTF-8)")->type_name("NAME");
}

void add_column_options(CLI::App& command, CsvOptions& csv) {
  command.option_defaults()->group("Columns");
  add_switch(command, "--header", "The first record names the columns (default: detected)", csv.header, true);
  add_switch(command, "--no-header", "The first record is a row", csv.header, false)->excludes("--header");
  add_value(command, "--names", "A,B,...", "Names for all the file's columns", csv.names, parse_names);
  add_value(command, "--columns", "A,B,...", "The columns to read, in this order", csv.columns, parse_names);
  add_value(command, "--type", "NAME=TYPE", "A column's type; may be repeated", [&csv](const std::string& text) {
    csv.types.push_back(parse_named_type(text));
  })->take_all();
  add_value(command, "--default-type", "TYPE", "The type of the other columns (default: inferred)", csv.default_type,
            parse_type);
  add_switch(command, "--text", "The other columns are strings", csv.default_type, Type::string)
      ->excludes("--default-type");
  command.footer("The types are " + type_spellings() + '.');
}

void add_value_options(CLI::App& command, CsvOptions& csv) {
  command.option_defaults()->group("Values");
  add_value(command, "--null", "TEXT", "Null, in place of NA and the like; may be repeated",
            [&csv](const std::string& text) { (csv.nulls ? *csv.nulls : csv.nulls.emplace()).push_back(text); })
      ->take_all();
  add_value(command, "--decimal", "CHAR", "A point or a comma (default: detected)", csv.decimal, parse_character);
  add_value(command, "--thousands", "CHAR", "The mark between groups of digits", csv.thousands, parse_character);
  command.add_option("--date-format", csv.date_format, "Such as '%d/%m/%Y %H:%M' (default: the usual forms)")
      ->type_name("PATTERN");
}

void add_row_options(CLI::App& command, Arguments& arguments) {
  CsvOptions& csv = arguments.csv;
  command.option_defaults()->group("Rows");
  add_value(command, "--skip-rows", "N", "Lines to pass over at the top (default: detected titles)", csv.skip_rows,
            parse_count);
  add_value(command, "--row-limit", "N", "Stop after this many rows", csv.row_limit, parse_count);
  add_value(command, "--byte-range", "BEGIN:END", "Only the records that start in these bytes", csv.byte_range,
            parse_byte_range);
  command.add_flag("--keep-empty-rows", csv.keep_empty_rows, "Empty lines are rows of nulls");
  add_value(command, "--on-bad-record", "TEXT", "Stop at the first, or leave all out (default: fail)",
            csv.on_bad_record,
            [](const std::string& text) { return text == "skip" ? OnBadRecord::skip : OnBadRecord::fail; })
      ->check(CLI::IsMember({"fail", "skip"}));
  add_output(command, "--bad-records", "List the skipped records, as CSV", arguments.bad_records);
}

void add_machine_options(CLI::App& app, Arguments& arguments) {
  app.option_defaults()->group("Running");
  app.add_option("--backend", arguments.backend, "Where to run (default: the GPU if this build has one)")
      ->check(CLI::IsMember({"cuda", "openmp", "serial"}));
  app.add_option("--path", arguments.path, "Which steps run (default: tuned ones where there are any)")
      ->check(CLI::IsMember({"automatic", "portable", "tuned"}));
  app.add_flag("--time", arguments.time, "Report each stage's time and rate on standard error");
}

void add_shared_options(CLI::App& command, Arguments& arguments) {
  add_dialect_options(command, arguments.csv);
  add_column_options(command, arguments.csv);
  add_value_options(command, arguments.csv);
  add_row_options(command, arguments);
  add_machine_options(command, arguments);
  add_value(command, "--chunk-bytes", "N", "How much is parsed at a time (default: what suits the back end)",
            arguments.csv.chunk_bytes, parse_count);
}

void add_table_options(CLI::App& command, Arguments& arguments, const std::string& by_default) {
  command.add_option("--format", arguments.format, "How to print the result (default: " + by_default + ')')
      ->check(CLI::IsMember({"table", "csv", "json"}));
  add_output(command, "-o,--output", "Where to write it (default: standard output)", arguments.output);
}

void add_read(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      *app.add_subcommand("read", "Show a file's column types and first rows, or all of it as CSV or JSON");
  add_input(command, "FILE", arguments);
  add_table_options(command, arguments, "table, or csv with -o");
  add_shared_options(command, arguments);
}

void add_sort(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("sort", "Sort a file's rows by one or more columns");
  add_input(command, "FILE", arguments);
  add_list(command, "--by", "COL[:desc],...", "The columns to sort by, with nulls last", arguments.by, parse_orderings);
  add_table_options(command, arguments, "csv");
  add_shared_options(command, arguments);
}

void add_join(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("join", "Join the rows of two files whose keys are equal");
  add_input(command, "LEFT", arguments);
  add_input(command, "RIGHT", arguments);
  add_list(command, "--on", "LCOL[=RCOL],...", "The keys, with one name if both files use it", arguments.on,
           parse_key_names);
  command.add_option("--how", arguments.how, "Which rows to keep (default: inner)")
      ->check(CLI::IsMember({"inner", "left", "full", "semi", "anti"}));
  add_table_options(command, arguments, "csv");
  add_shared_options(command, arguments);
}

void add_components(CLI::App& app, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand("components", "Find the connected components of an edge list");
  add_input(command, "FILE", arguments);
  command.add_option("--format", arguments.format, "How to print the result (default: table)")
      ->check(CLI::IsMember({"table", "json"}));
  auto* from = command.add_option("--from", arguments.from, "The column of one end of each edge (default: the first)");
  auto* to = command.add_option("--to", arguments.to, "The column of the other end (default: the second)");
  from->type_name("COL")->needs(to);
  to->type_name("COL")->needs(from);
  add_output(command, "--labels", "Write each vertex and the smallest vertex of its component, as CSV",
             arguments.labels);
  add_shared_options(command, arguments);
}

/// Whether writing to `output` would replace `other`, which need not exist yet. Pipes and devices are not replaced.
bool would_replace(const std::string& output, const std::string& other) {
  namespace fs = std::filesystem;
  std::error_code failed;
  if (output == "-" || other == "-") return false;
  if (fs::exists(output, failed)) return fs::is_regular_file(output, failed) && fs::equivalent(output, other, failed);
  const fs::path place = fs::weakly_canonical(fs::absolute(output), failed);
  return !failed && place == fs::weakly_canonical(fs::current_path() / other, failed);
}

std::string path_of_input(const std::string& file) { return file == "-" ? "/dev/stdin" : file; }

/// Whether reading one input would use up the other.
bool are_one_stream(const std::string& left, const std::string& right) {
  if (left == "-" && right == "-") return true;
  struct stat first{};
  struct stat second{};
  return stat(path_of_input(left).c_str(), &first) == 0 && stat(path_of_input(right).c_str(), &second) == 0 &&
         S_ISFIFO(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void require_separate_files(const Arguments& arguments) {
  const std::vector<std::string>& inputs = arguments.files;
  if (inputs.size() > 1 && are_one_stream(inputs.front(), inputs.back())) {
    throw UsageError("standard input, or any one pipe, can be only one of the two files");
  }
  std::vector<std::pair<std::string, std::string>> taken;
  taken.reserve(inputs.size());
  for (const std::string& file : inputs) {
    taken.emplace_back("the input file " + printable(file, std::string::npos), path_of_input(file));
  }
  for (const auto& [flag, file] : {std::pair{"--bad-records", arguments.bad_records},
                                   {"--output", arguments.output},
                                   {"--labels", arguments.labels}}) {
    if (!file) continue;
    for (const auto& [role, other] : taken) {
      if (would_replace(*file, other)) throw UsageError(flag + (" names " + role) + ", which would be lost");
    }
    taken.emplace_back(std::string("the file of ") + flag, *file);
  }
}

void require_consistent(const Arguments& arguments) {
  try {
    validate(arguments.csv);
  } catch (const Error& error) {
    throw UsageError(error.what());
  }
  if (arguments.bad_records && arguments.csv.on_bad_record != OnBadRecord::skip) {
    throw UsageError("--bad-records needs --on-bad-record skip");
  }
  require_separate_files(arguments);
}

}  // namespace

std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Reads, sorts and joins CSV files and finds connected components, on a GPU or the host.", "trommel");
  app.set_version_flag("--version", "trommel " TROMMEL_VERSION_STRING);
  app.require_subcommand(0, 1);
  add_read(app, arguments);
  add_sort(app, arguments);
  add_join(app, arguments);
  add_components(app, arguments);
  add_machine_options(app, arguments);

  try {
    app.parse(argc, argv);
    // Checked last, so that a misspelt command is named as such.
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, read, sort, join or components,");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_bad_usage;
  }
  arguments.command = app.get_subcommands().front()->get_name();
  const bool writes_rows = arguments.output || arguments.command == "sort" || arguments.command == "join";
  if (arguments.format.empty()) arguments.format = writes_rows ? "csv" : "table";
  require_consistent(arguments);
  return arguments;
}

}  // namespace trommel::cli
