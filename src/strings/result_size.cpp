#include "strings/result_size.hpp"

#include "core/atomics.hpp"
#include "core/reduce.hpp"

namespace trommel::detail {
namespace {

/// In a double, since the sum may be beyond any integer's range.
struct AddSize {
  RowIndices sources;
  const Index* offsets;

  KOKKOS_FUNCTION void operator()(Index i, double& bytes) const {
    const Index row = sources.at<KokkosAtomics>(i);
    if (row != no_row) bytes += static_cast<double>(offsets[row + 1] - offsets[row]);
  }
};

struct FindLongest {
  static constexpr Index rows_per_item = 16;  // for which the host keeps the maximum in a register

  const Index* offsets;
  Index rows;

  KOKKOS_FUNCTION void operator()(Index item, Index& longest) const {
    Index most = longest;
    for (Index row = item * rows_per_item, end = min_of(rows, row + rows_per_item); row < end; ++row) {
      most = max_of(most, offsets[row + 1] - offsets[row]);
    }
    longest = most;
  }
};

double exact_chars(const Call& call, const Selection& selection, const Column& strings) {
  double bytes = 0;
  reduce(call, "trommel::add_sizes", selection.size, AddSize{selection.sources, offsets_of(strings)}, bytes);
  return bytes;
}

/// Reading all offsets in order costs about as much as an eighth of them at random.
double most_chars(const Call& call, const Selection& selection, const Column& strings) {
  if (selection.size <= strings.size / 8) return exact_chars(call, selection, strings);
  Index longest = 0;
  reduce(call, "trommel::find_longest", ceil_div(strings.size, FindLongest::rows_per_item),
         FindLongest{offsets_of(strings), strings.size}, Kokkos::Max<Index>(longest));
  return static_cast<double>(selection.size) * static_cast<double>(max_of<Index>(longest, 0));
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
