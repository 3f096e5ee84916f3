#include "strings/result_size.hpp"

#include "core/atomics.hpp"

namespace trommel::detail {
namespace {

struct Sizes {
  double sum;  // which may be beyond any integer's range
  Index longest;
};

struct MeasureStrings {
  using value_type = Sizes;

  RowIndices sources;
  const Index* offsets;

  KOKKOS_FUNCTION static void init(Sizes& sizes) { sizes = {}; }
  KOKKOS_FUNCTION static void join(Sizes& sizes, const Sizes& other) {
    sizes = {sizes.sum + other.sum, max_of(sizes.longest, other.longest)};
  }
  KOKKOS_FUNCTION void operator()(Index i, Sizes& sizes) const {
    const Index row = sources.at<KokkosAtomics>(i);
    const Index size = row == no_row ? 0 : offsets[row + 1] - offsets[row];
    join(sizes, {static_cast<double>(size), size});
  }
};

Sizes measure(const Call& call, const RowIndices& sources, Index size, const Column& strings) {
  Sizes sizes{};
  std::visit(
      [&](const auto& exec) {
        Kokkos::parallel_reduce("trommel::measure_strings", range(exec, size),
                                MeasureStrings{sources, offsets_of(strings)}, sizes);
      },
      call.space());
  return sizes;
}

double exact_chars(const Call& call, const Selection& selection, const Column& strings) {
  return measure(call, selection.sources, selection.size, strings).sum;
}

/// Reading all offsets in order costs about as much as an eighth of them at random.
double most_chars(const Call& call, const Selection& selection, const Column& strings) {
  if (selection.size < strings.size / 8) return exact_chars(call, selection, strings);
  const Index longest = measure(call, {{}, strings.size}, strings.size, strings).longest;
  return static_cast<double>(selection.size) * static_cast<double>(longest);
}

}  // namespace

double fixed_bytes_per_row(std::span<const Column> columns) {
  Index bytes = 0;
  for (const Column& column : columns) bytes += column.type == Type::string ? Index{sizeof(Index)} : column.width();
  return static_cast<double>(bytes);
}

void require_memory_for_rows(const Call& call, Index rows, double bytes, std::optional<Index> max_bytes) {
  require_memory(call, bytes, [rows] { return "a result of " + counted(rows, "row"); }, max_bytes);
}

void require_result_to_fit(const Call& call, std::initializer_list<SelectedColumns> parts,
                           std::optional<Index> max_bytes) {
  const Index rows = parts.begin()->selection.size;
  const auto bytes_by = [&](auto chars_of) {
    double bytes = 0;
    for (const auto& [selection, columns] : parts) {
      bytes += fixed_bytes_per_row(columns) * static_cast<double>(rows);
      for (const Column& column : columns) bytes += column.type == Type::string ? chars_of(call, selection, column) : 0;
    }
    return bytes;
  };
  if (has_memory(call, bytes_by(most_chars), max_bytes)) return;
  require_memory_for_rows(call, rows, bytes_by(exact_chars), max_bytes);
}

}  // namespace trommel::detail
