#include "core/extent.hpp"
#include "core/steps.hpp"
#include "rows/move.hpp"
#include "select/selection.hpp"

namespace trommel {

using namespace detail;

namespace {

/// Lists the gaps before the new end, and the kept rows beyond it, which are as many. A thread takes 64 rows.
template <class Number>
struct PairGaps {
  RowSet selection;
  Number* gaps;
  Number* fillers;
  Index* count;

  KOKKOS_FUNCTION void operator()(Index word) const {
    const Index end = selection.count();
    const Index staying = selection.rank(end);
    if (word == 0) *count = end - staying;
    const Index first = 64 * word;
    const std::uint64_t before_end = low_bits(end - first);
    for (std::uint64_t bits = selection.bits[word] ^ before_end; bits != 0; bits &= bits - 1) {
      const Index row = first + trailing_zeros(bits);
      (row < end ? gaps[row - selection.rank(row)] : fillers[selection.rank(row) - staying]) = static_cast<Number>(row);
    }
  }
};

void fill_gaps(Call& call, const RowSet& selection, std::span<const ColumnPair> columns) {
  const Index rows = selection.rows;
  with_row_number(rows, [&]<class Number>(Number) {
    const PairGaps<Number> pairs{selection, call.take<Number>(rows / 2 + 1), call.take<Number>(rows / 2 + 1),
                                 call.take<Index>(1)};
    for_each(call, "trommel::pair_gaps", RowSet::words_for(rows), pairs);
    move_rows(call, {indices_into(rows, pairs.fillers), indices_into(rows, pairs.gaps), {rows / 2, pairs.count}},
              columns);
  });
}

Index remove_rows(Call& call, const Marker& marker, Index rows, Arguments& arguments, const RemoveOptions& options) {
  arguments.write_count(options.count);
  const std::vector<ColumnPair> columns = arguments.finish().pairs;
  const Extent extent = extent_of(call, options.size, rows);
  const Tally tally(call, options.count, rows);
  Compaction compaction = select_rows(call, marker, extent, &tally);
  if (options.stable) {
    move_in_place(call, columns, compaction.kept, [&](auto batch) { move_kept(call, compaction, batch); });
  } else {
    fill_gaps(call, compaction.selection, columns);
  }
  return tally.conclude();
}

}  // namespace

Index remove_if(const ContextRef& context, Input mask, const std::vector<Output>& columns,
                const RemoveOptions& options) {
  Call call(context, "trommel::remove_if", options.check);
  const Marker marker = marker_of_mask(call, mask, false);
  Arguments arguments(call);
  arguments.move_in_place(columns);
  arguments.require_rows_of("mask", mask);
  return remove_rows(call, marker, mask.size, arguments, options);
}

Index detail::remove_unmarked(const ContextRef& context, const Marker& marker, const std::vector<Output>& columns,
                              const RemoveOptions& options) {
  Call call(context, "trommel::remove_if", options.check);
  if (columns.empty()) call.fail("there is no column to tell the number of rows");
  Arguments arguments(call);
  arguments.move_in_place(columns);
  return remove_rows(call, marker, columns.front().size, arguments, options);
}

}  // namespace trommel
