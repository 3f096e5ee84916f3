#include <trommel/rows.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/steps.hpp"
#include "rows/move.hpp"

namespace trommel {

using namespace detail;

namespace {

/// Finds whatever would make a permutation lose a row, before any moves.
struct CheckOrder {
  RowIndices order;
  Extent extent;
  std::uint32_t* is_taken;
  Alarm repeated;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const RowIndices within{order.values, extent.size(), order.out_of_range};
    const Index row = i < within.rows ? within.at<KokkosAtomics>(i) : no_row;
    if (row == no_row) return;
    const std::uint32_t bit = 1U << row % 32;
    if ((Kokkos::atomic_fetch_or(is_taken + row / 32, bit) & bit) != 0) repeated.raise<KokkosAtomics>(row);
  }
};

}  // namespace

void gather(const ContextRef& context, Input indices, const std::vector<Input>& from, const std::vector<Output>& to,
            const RowOptions& options) {
  Call call(context, "trommel::gather", options.check);
  call.require_indices("indices", indices);
  Arguments arguments(call);
  arguments.read({"indices"}, indices);
  arguments.move(from, to);
  const Columns columns = arguments.finish();

  const Extent extent = extent_within(call, options.size, indices.size, columns.shortest, columns.to_rows);
  const Alarm out_of_range = call.alarm_for_range(
      "indices", indices, [rows = columns.from_rows] { return "from has " + counted(rows, "row"); });
  gather_rows(call, {as_integers(indices), columns.from_rows, out_of_range}, extent, columns.pairs);
  call.conclude();
}

void permute(const ContextRef& context, Input order, const std::vector<Output>& columns, const RowOptions& options) {
  Call call(context, "trommel::permute", options.check);
  call.require_indices("order", order);
  Arguments arguments(call);
  arguments.read({"order"}, order);
  arguments.move_in_place(columns);
  arguments.require_rows_of("order", order);
  const std::vector<ColumnPair> pairs = arguments.finish().pairs;

  Extent extent = extent_of(call, options.size, order.size);
  const Alarm out_of_range =
      call.alarm_for_range("order", order, [rows = order.size, has_size = options.size.has_value()] {
        return has_size ? "only rows below size take part" : "the columns have " + counted(rows, "row");
      });
  const Alarm repeated =
      call.alarm([](Index row) { return concat("order has ", row, " more than once; gather can repeat rows"); });
  const RowIndices sources{as_integers(order), order.size, out_of_range};
  {
    const auto frame = call.frame();
    auto* is_taken = call.take_filled<std::uint32_t>(2 * ceil_div(order.size, 64), 0);
    for_each(call, "trommel::check_order", order.size, CheckOrder{sources, extent, is_taken, repeated});
  }
  extent = unless_raised(call, unless_raised(call, extent, out_of_range), repeated);
  move_in_place(call, pairs, extent, [&](auto batch) { gather_rows(call, sources, extent, batch); });
  call.conclude();
}

}  // namespace trommel
