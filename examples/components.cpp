// Counts the components of the graph in a CSV file with the columns "from" and "to".
#include <iostream>
#include <trommel/trommel.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace exec;

  const auto table = trommel::read_csv(exec, argc > 1 ? argv[1] : "-");
  const auto edges = trommel::drop_nulls(exec, trommel::Table({table["from"], table["to"]}));
  const auto [ids, ends] = trommel::encode(exec, {edges["from"], edges["to"]});

  const auto from = trommel::view<int>(exec, ends[0]);
  const auto to = trommel::view<int>(exec, ends[1]);
  const auto found = trommel::connected_components(exec, ids.size, from, to);
  std::cout << found.labels.size() << " vertices in " << found.count << " components\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
