#include <Kokkos_StdAlgorithms.hpp>

#include "commands.hpp"

namespace trommel::cli {
namespace {

[[noreturn]] void fail(const Job& job, const std::string& reason) {
  throw Error(printable(job.arguments.file, std::string::npos) + ": " + reason);
}

std::vector<Column> choose_ends(const Job& job) {
  const Arguments& arguments = job.arguments;
  const std::vector<Column>& columns = job.table.columns();
  if (columns.empty()) fail(job, "there are no records");
  if (arguments.from && arguments.to) return {job.table[*arguments.from], job.table[*arguments.to]};

  // An unnamed first column is the row index of pandas or R. Pandas calls it "Unnamed: 0" once it has read it back.
  std::size_t first = job.table.report.first_column_unnamed ? 1 : 0;
  while (first < columns.size() && columns[first].name.starts_with("Unnamed: 0")) ++first;
  if (columns.size() < first + 2) {
    fail(job, first > 0 ? "an edge list needs two columns besides the unnamed first; --from and --to choose others"
                        : "an edge list needs two columns; if there are two, --delimiter names what separates them");
  }
  if (columns.size() > 2) {
    note() << "the edges run from " << in_quotes(columns[first].name) << " to " << in_quotes(columns[first + 1].name)
           << '\n';
  }
  return {columns[first], columns[first + 1]};
}

struct IsAtLeast {
  double magnitude;
  KOKKOS_FUNCTION bool operator()(double id) const { return Kokkos::abs(id) >= magnitude && Kokkos::isfinite(id); }
};

/// From where a floating type has gaps between integers, different ids may have been read as one.
template <class Real>
void require_unrounded(const Job& job, Column column) {
  constexpr int digits = std::numeric_limits<Real>::digits;
  column.null_count = 0;  // their values are zero
  const bool may_be_rounded = std::visit(
      [&](const auto& exec) {
        return Kokkos::Experimental::any_of(exec, view<Real>(exec, column), IsAtLeast{std::ldexp(1.0, digits)});
      },
      job.context.space());
  if (!may_be_rounded) return;
  fail(job, "the column " + in_quotes(column.name) + " is read as " + std::string(name_of(column.type)) +
                " and has ids of magnitude 2^" + std::to_string(digits) +
                " or more, which may have been rounded; --type " + in_quotes(column.name + "=int64") +
                ", or uint64, reads their digits exactly");
}

/// The column as integers of a width that `encode` takes.
Column as_ids(const Job& job, const Column& column) {
  if (is_integer(column.type)) return column.width() < 4 ? cast<std::int32_t>(job.context, column) : column;
  if (column.type == Type::float32) {
    require_unrounded<float>(job, column);
  } else if (column.type == Type::float64) {
    require_unrounded<double>(job, column);
  } else {
    fail(job, "vertex ids must be integers, but the column " + in_quotes(column.name) + " is read as " +
                  std::string(name_of(column.type)) +
                  "; --from and --to choose other columns, and --type declares a type");
  }
  try {
    return cast<std::int64_t>(job.context, column);
  } catch (const Error& error) {
    fail(job, "vertex ids must be integers, but " + std::string(message_of(error)));
  }
}

/// The two columns of ids, without the rows in which either is null.
Table edge_list(const Job& job) {
  const std::vector<Column> ends = choose_ends(job);
  // A column without any value has no type to object to.
  if (ends[0].null_count == ends[0].size || ends[1].null_count == ends[1].size) {
    const Column none = make_column(job.context, "id", Type::int64, 0);
    return Table({none, none});
  }
  return drop_nulls(job.context, Table({as_ids(job, ends[0]), as_ids(job, ends[1])}));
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
