#include "commands.hpp"
#include "keys.hpp"

namespace trommel::cli {
namespace {

std::pair<Key, Key> choose_ends(const Arguments& arguments, const InputFile& file) {
  const std::vector<Column>& columns = file.table().columns();
  if (columns.empty()) file.fail("there are no records");
  if (arguments.from && arguments.to) return {{file, file.column(*arguments.from)}, {file, file.column(*arguments.to)}};

  // An unnamed first column is the row index of pandas or R. Pandas calls it "Unnamed: 0" once it has read it back.
  std::size_t first = file.table().report.first_column_unnamed ? 1 : 0;
  while (first < columns.size() && columns[first].name.starts_with("Unnamed: 0")) ++first;
  if (columns.size() < first + 2) {
    file.fail(first > 0 ? "an edge list needs two columns besides the unnamed first; --from and --to choose others"
                        : "an edge list needs two columns; if there are two, --delimiter names what separates them");
  }
  if (columns.size() > 2) {
    note() << "the edges run from " << in_quotes(columns[first].name) << " to " << in_quotes(columns[first + 1].name)
           << '\n';
  }
  return {{file, columns[first]}, {file, columns[first + 1]}};
}

Column as_numeric_ids(Context& context, const Key& end) {
  if (!is_integer(end.column.type) && !is_float(end.column.type)) {
    end.file.fail("vertex ids must be integers or text, but " + how_read(end.column) +
                  "; --from and --to choose other columns, and --text reads these as text");
  }
  return as_integers(context, end, "vertex ids that are numbers must be integers");
}

/// The two columns of ids, without the rows in which either is null.
Table edge_list(const Job& job) {
  Context& context = job.context;
  const auto [from, to] = choose_ends(job.arguments, job.files.front());
  // A column without any value has no type to object to.
  if (from.column.null_count == from.column.size || to.column.null_count == to.column.size) {
    const Column none = make_column(context, "id", Type::int64, 0);
    return Table({none, none});
  }
  const bool has_text = is_text(from.column.type) || is_text(to.column.type);
  if (is_text(from.column.type) != is_text(to.column.type)) note() << "the ids of both ends are compared as text\n";
  const auto as_ids = has_text ? as_trimmed_text : as_numeric_ids;
  return drop_nulls(context, Table({as_ids(context, from), as_ids(context, to)}));
}

/// The library knows the ends by their places, which is no help where their signs clash.
Encoded encode_ends(const Job& job, const Column& from, const Column& to) {
  try {
    return encode(job.context, {from, to});
  } catch (const Error& error) {
    if ((from.type == Type::uint64) == (to.type == Type::uint64)) throw;
    job.files.front().fail("cannot number the ids of " + in_quotes(from.name) + " and " + in_quotes(to.name) + ": " +
                           std::string(message_of(error)) + "; --text compares them as text");
  }
}

void write_labels(const Job& job, const std::string& file, Column vertices, const Column& labels) {
  Column components = gather(job.context, labels, vertices);
  vertices.name = "vertex";
  components.name = "component";
  write_csv(job.context, Table({vertices, components}), file);
}

void print_summary(const std::vector<std::pair<std::string_view, Index>>& figures, bool as_json) {
  std::string_view separator = "{";
  for (const auto& [name, figure] : figures) {
    if (as_json) {
      std::cout << std::exchange(separator, ", ") << '"' << name << "\": " << figure;
    } else {
      std::cout << std::left << std::setw(12) << name << figure << '\n';
    }
  }
  if (as_json) std::cout << "}\n";
}

}  // namespace

void find_components(const Job& job) {
  Context& context = job.context;
  const Table edges = edge_list(job);
  if (const Index dropped = job.files.front().table().rows() - edges.rows(); dropped > 0) {
    note() << "left out " << dropped << (dropped == 1 ? " row" : " rows") << " with a null end\n";
  }

  // The codes rise with the ids, so the smallest code of a component stands for its smallest id.
  const auto [vertices, ends] = encode_ends(job, edges.columns()[0], edges.columns()[1]);
  context.fence();
  job.stopwatch.lap("encode", edges.rows(), "edges");

  const Column labels = make_column(context, "label", ends[0].type, vertices.size);
  const Index components = connected_components(context, vertices.size, ends[0], ends[1], labels);
  const Index largest = largest_component(context, labels).size;
  job.stopwatch.lap("components", edges.rows(), "edges");

  if (job.arguments.labels) {
    write_labels(job, *job.arguments.labels, vertices, labels);
    job.stopwatch.lap("write", vertices.size, "rows");
  }
  print_summary(
      {{"vertices", vertices.size}, {"edges", edges.rows()}, {"components", components}, {"largest", largest}},
      job.arguments.format == "json");
}

}  // namespace trommel::cli
