// What tests and benchmarks share: every space and path, and columns from and to vectors.
#pragma once

#include <algorithm>
#include <functional>
#include <trommel/trommel.hpp>

namespace trommel::test {

struct Backend {
  std::string space;  // as the command names it
  std::string path;
  std::function<Context()> make_context;

  [[nodiscard]] std::string name() const { return space + '-' + path; }
};

template <class Space>
Backend backend_of(Path path) {
  std::string space = Space::name();
  std::ranges::transform(space, space.begin(), [](char c) { return static_cast<char>(std::tolower(c)); });
  const std::array names{"automatic", "portable", "tuned"};
  return {space, names.at(static_cast<int>(path)), [path] { return Context(Space(), {.path = path}); }};
}

/// Every enabled space, with every path that it has.
inline std::vector<Backend> backends() {
  auto all = []<class... Spaces>(std::type_identity<std::variant<Spaces...>>) {
    return std::vector<Backend>{backend_of<Spaces>(Path::portable)...};
  }(std::type_identity<detail::AnySpace>());
  // Only some calls have tuned steps on the host.
  all.insert(all.begin(), backend_of<Kokkos::DefaultHostExecutionSpace>(Path::automatic));
#ifdef KOKKOS_ENABLE_CUDA
  all.insert(all.begin(), backend_of<Kokkos::Cuda>(Path::tuned));
#endif
  return all;
}

/// A copy of `values` in the context's memory.
template <class T>
Column column_of(Context& context, const std::vector<T>& values) {
  Column column = make_column(context, "values", type_of<T>(), std::ssize(values));
  const Kokkos::View<const T*, Kokkos::HostSpace> from(values.data(), values.size());
  std::visit([&](const auto& exec) { Kokkos::deep_copy(exec, view<T>(exec, column), from); }, context.space());
  context.fence();
  return column;
}

/// A copy of a column's values. Throws unless it holds T, without nulls.
template <class T>
std::vector<T> values_of(Context& context, const Column& column) {
  const Column copy = to_host(context, Table({column})).columns().front();
  const auto values = view<T>(Kokkos::DefaultHostExecutionSpace(), copy);
  return {values.data(), values.data() + values.size()};
}

}  // namespace trommel::test
