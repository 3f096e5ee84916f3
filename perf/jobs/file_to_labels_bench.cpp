// From a cached edge list to each vertex's component, as `trommel components` does it, and that job's stages.
#include <charconv>
#include <fstream>

#include "support/backends.hpp"
#include "support/graphs.hpp"
#include "support/harness.hpp"
#include "support/last_made.hpp"

namespace trommel::perf {
namespace {

constexpr double target_bytes_per_ms = 20e6;

/// The scales make all the files about equally large.
EdgeList graph_for(const std::string& name) {
  if (name == "road") return make_graph("road", scale() + 3);
  if (name == "rmat") return make_graph("rmat", scale() - 1);
  return make_graph("uniform", name == "sparse-ids" ? scale() - 1 : scale());
}

/// A generated graph in a file. Ids rise with the vertices, three or about 2^38 apart.
struct EdgeFile {
  std::filesystem::path path;
  Index bytes;
  Index edges;
  std::vector<Index> ids;  // of the vertices that occur
  std::vector<Index> component_ids;

  explicit EdgeFile(const std::string& name) : path(data_folder() / (name + '-' + std::to_string(scale()) + ".csv")) {
    const EdgeList graph = graph_for(name);
    const auto id_of = [stride = name == "sparse-ids" ? (Index{1} << 38) - 45 : 3](Index v) {
      return v * stride + v % 2;
    };
    write(graph, id_of);
    bytes = static_cast<Index>(std::filesystem::file_size(path));
    edges = std::ssize(graph.from);

    std::vector<bool> occurs(graph.vertices);
    for (Index e = 0; e < edges; ++e) occurs[graph.from[e]] = occurs[graph.to[e]] = true;
    const std::vector<int> labels = serial_labels(graph);
    for (Index v = 0; v < graph.vertices; ++v) {
      if (!occurs[v]) continue;
      ids.push_back(id_of(v));
      component_ids.push_back(id_of(labels[v]));
    }
  }

  void write(const EdgeList& graph, const auto& id_of) const {
    std::ofstream file(path, std::ios::binary);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << "from,to\n";
    std::array<char, 48> line{};
    for (std::size_t e = 0; e < graph.from.size(); ++e) {
      char* end = std::to_chars(line.data(), line.data() + 20, id_of(graph.from[e])).ptr;
      *end++ = ',';
      end = std::to_chars(end, end + 20, id_of(graph.to[e])).ptr;
      *end++ = '\n';
      file.rdbuf()->sputn(line.data(), end - line.data());
    }
    file.close();
  }
};

Column component_ids(Context& context, const std::filesystem::path& file) {
  const Table table = read_csv(context, file);
  const auto [ids, ends] = encode(context, {table["from"], table["to"]});
  const Column labels = make_column(context, "label", ends[0].type, ids.size);
  connected_components(context, ids.size, ends[0], ends[1], labels);
  Column components = make_column(context, "component", ids.type, ids.size);
  gather(context, labels, {ids}, {components});
  return components;
}

// Each run allocates and frees its results, as a user's would.
void add_file(const std::string& name) {
  add_benchmark("file_to_labels/" + name, [=](Context& context) {
    const auto file = last_made<EdgeFile>(name);
    return Trial{[=, &context] { component_ids(context, file->path); },
                 [=, &context] {
                   return test::values_of<Index>(context, component_ids(context, file->path)) == file->component_ids;
                 },
                 file->bytes, name == "sparse-ids" ? 0 : static_cast<double>(file->bytes) / target_bytes_per_ms};
  });
  add_benchmark("read_csv/" + name, [=](Context& context) {
    const auto file = last_made<EdgeFile>(name);
    return Trial{[=, &context] { read_csv(context, file->path); },
                 [=, &context] { return read_csv(context, file->path).rows() == file->edges; }, file->bytes};
  });
  add_benchmark("encode/" + name, [=](Context& context) {
    const auto file = last_made<EdgeFile>(name);
    const auto encoded = [&context, table = read_csv(context, file->path)] {
      return encode(context, {table["from"], table["to"]});
    };
    context.release_scratch();
    return Trial{encoded, [=, &context] { return test::values_of<Index>(context, encoded().dictionary) == file->ids; },
                 2 * file->edges * Index{sizeof(Index) + sizeof(int)}};
  });
}

const Registration registration([] {
  for (const char* name : {"uniform", "rmat", "road", "sparse-ids"}) add_file(name);
});

}  // namespace
}  // namespace trommel::perf
