#include "arguments.hpp"

#include <CLI/CLI.hpp>
#include <trommel/version.hpp>

namespace trommel::cli {
namespace {

/// Replaces a delimiter's name by its byte. Returns an error message, as CLI11 expects.
std::string spell_out_delimiter(std::string& delimiter) {
  const std::map<std::string, std::string> names{{"tab", "\t"},      {"\\t", "\t"}, {"comma", ","},
                                                 {"semicolon", ";"}, {"bar", "|"},  {"space", " "}};
  if (const auto named = names.find(delimiter); named != names.end()) delimiter = named->second;
  const bool is_byte = delimiter.size() == 1 && isascii(delimiter.front()) != 0 &&
                       delimiter.find_first_of("\"\r\n") == std::string::npos;
  if (is_byte || delimiter == "whitespace") return {};
  return "give one ASCII character other than a quote, or tab, comma, semicolon, bar, space or whitespace";
}

void add_machine_options(CLI::App& app, Arguments& arguments) {
  app.add_option("--backend", arguments.backend, "Where to run (default: the GPU if this build has one)")
      ->check(CLI::IsMember({"cuda", "openmp", "serial"}));
  app.add_option("--path", arguments.path, "Which steps run (default: tuned ones where there are any)")
      ->check(CLI::IsMember({"automatic", "portable", "tuned"}));
  app.add_flag("--time", arguments.time, "Report each stage's time and rate on standard error");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& purpose, Arguments& arguments) {
  CLI::App& command = *app.add_subcommand(name, purpose);
  command.add_option("FILE", arguments.file, "A CSV file, or - for standard input")->required();
  command.add_option("--format", arguments.format, "How to print the result (default: table)")
      ->check(CLI::IsMember({"table", "json"}));
  command.add_option("--delimiter", arguments.delimiter, "One character, tab, or whitespace (default: detected)")
      ->transform(CLI::Validator(spell_out_delimiter, ""));
  auto* header = command.add_flag_callback(
      "--header", [&] { arguments.header = true; }, "The first record names the columns (default: detected)");
  command.add_flag_callback(
             "--no-header", [&] { arguments.header = false; }, "The first record is a row")
      ->excludes(header);
  command.add_option("--skip-rows", arguments.skip_rows, "Lines to pass over at the top (default: detected titles)")
      ->check(CLI::NonNegativeNumber.description(""));
  command.add_flag("--no-comments", arguments.no_comments, "Lines at the top that start with # or % are not comments");
  command.add_flag("--text", arguments.text, "Read every column as text");
  add_machine_options(command, arguments);
  return command;
}

}  // namespace

std::variant<Arguments, int> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Reads CSV files and finds connected components, on a GPU or the host.", "trommel");
  app.set_version_flag("--version", "trommel " TROMMEL_VERSION_STRING);
  app.require_subcommand(0, 1);
  add_machine_options(app, arguments);

  add_command(app, "read", "Show a file's column types, row count and first rows, or all of it as JSON", arguments);
  CLI::App& components = add_command(app, "components", "Find the connected components of an edge list", arguments);
  auto* from =
      components.add_option("--from", arguments.from, "The column of one end of each edge (default: the first)");
  auto* to = components.add_option("--to", arguments.to, "The column of the other end (default: the second)");
  from->type_name("COL")->needs(to);
  to->type_name("COL")->needs(from);
  components.add_option("--labels", arguments.labels, "Write each vertex and the smallest vertex of its component")
      ->type_name("OUT.csv")
      ->check([](const std::string& file) { return file.empty() ? "name a file" : ""; });

  try {
    app.parse(argc, argv);
    // Checked last, so that a misspelt command is named as such.
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, read or components,");
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : exit_bad_usage;
  }
  arguments.command = app.get_subcommands().front()->get_name();
  return arguments;
}

}  // namespace trommel::cli
