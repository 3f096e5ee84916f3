#include "commands.hpp"

namespace trommel::cli {
namespace {

std::vector<Column> choose_ends(const Job& job) {
  const Arguments& arguments = job.arguments;
  if (arguments.from && arguments.to) return {job.table[*arguments.from], job.table[*arguments.to]};

  const std::vector<Column>& columns = job.table.columns();
  // An unnamed first column is the row index that pandas and R write.
  const std::size_t first = job.table.report.first_column_unnamed ? 1 : 0;
  if (columns.size() < first + 2) {
    throw Error(printable(arguments.file, std::string::npos) + ": an edge list needs two columns" +
                (first == 1 ? " besides the unnamed first; --from and --to choose others"
                            : "; if there are two, --delimiter names what separates them"));
  }
  if (columns.size() > 2) {
    note() << "the edges run from \"" << printable(columns[first].name) << "\" to \""
           << printable(columns[first + 1].name) << "\"\n";
  }
  return {columns[first], columns[first + 1]};
}

/// The two columns of ids, without the rows in which either is null.
Table edge_list(const Job& job) {
  const std::vector<Column> ends = choose_ends(job);
  // A column without any value has no type to object to.
  if (ends[0].null_count == ends[0].size || ends[1].null_count == ends[1].size) {
    const Column none = make_column(job.context, "id", Type::int64, 0);
    return Table({none, none});
  }
  for (const Column& end : ends) {
    if (is_integer(end.type)) continue;
    throw Error(printable(job.arguments.file, std::string::npos) + ": the column \"" + printable(end.name) +
                "\" holds " + (end.type == Type::string ? "text" : "floating-point numbers") +
                ", but vertex ids must be integers; --from and --to choose other columns");
  }
  return drop_nulls(job.context, Table(ends));
}

void write_labels(const Job& job, const std::string& file, Column vertices, const Column& labels) {
  vertices.name = "vertex";
  const Column components = make_column(job.context, "component", vertices.type, vertices.size);
  gather(job.context, labels, {vertices}, {components});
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
  if (const Index dropped = job.table.rows() - edges.rows(); dropped > 0) {
    note() << "left out " << dropped << (dropped == 1 ? " row" : " rows") << " with a null end\n";
  }

  // The codes rise with the ids, so the smallest code of a component stands for its smallest id.
  const auto [vertices, ends] = encode(context, {edges.columns()[0], edges.columns()[1]});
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
