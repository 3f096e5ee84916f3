#include "core/extent.hpp"
#include "core/steps.hpp"
#include "select/selection.hpp"

namespace trommel {

using namespace detail;

namespace {

Index compact_columns(Call& call, const Marker& marker, Index rows, const Columns& columns,
                      const SelectOptions& options) {
  const Extent extent = extent_of(call, options.size, rows);
  const Tally tally(call, options.count, rows, columns.shortest, columns.to_rows);
  Compaction compaction = select_rows(call, marker, extent, &tally);
  move_kept(call, compaction, columns.pairs);
  return tally.conclude();
}

}  // namespace

Index compact(const ContextRef& context, Input mask, const std::vector<Input>& from, const std::vector<Output>& to,
              const SelectOptions& options) {
  Call call(context, "trommel::compact", options.check);
  const Marker marker = marker_of_mask(call, mask);
  Arguments arguments(call);
  arguments.read({"mask"}, mask);
  arguments.move(from, to);
  arguments.require_rows_of("mask", mask);
  arguments.write_count(options.count);
  return compact_columns(call, marker, mask.size, arguments.finish(), options);
}

Index detail::compact_marked(const ContextRef& context, const Marker& marker, const std::vector<Input>& from,
                             const std::vector<Output>& to, const SelectOptions& options) {
  Call call(context, "trommel::compact", options.check);
  if (from.empty()) call.fail("from has no column to tell the number of rows");
  Arguments arguments(call);
  arguments.move(from, to);
  arguments.write_count(options.count);
  return compact_columns(call, marker, from.front().size, arguments.finish(), options);
}

Index detail::copy_marked(const ContextRef& context, const Marker& marker, const Copier& copier, Input from, Output to,
                          const SelectOptions& options) {
  Call call(context, "trommel::copy_if", options.check);
  Arguments arguments(call);
  arguments.move({"from"}, from, {"to"}, to);
  arguments.write_count(options.count);
  const Columns columns = arguments.finish();

  const Extent extent = extent_of(call, options.size, from.size);
  const Tally tally(call, options.count, from.size, {"to"}, to.size);
  if (copier(launch_of(call, call.name()), extent, tally.record().count)) {
    tally.check_room();
  } else {
    Compaction compaction = select_rows(call, marker, extent, &tally);
    move_kept(call, compaction, columns.pairs);
  }
  return tally.conclude();
}

Index detail::list_marked(const ContextRef& context, const Marker& marker, Index rows, Output indices,
                          const SelectOptions& options) {
  Call call(context, "trommel::indices_if", options.check);
  if (rows < 0) call.fail("rows is negative");
  call.require_indices("indices", indices);
  call.require_to_hold("indices", indices, rows - 1);
  Arguments arguments(call);
  arguments.write({"indices"}, indices);
  arguments.write_count(options.count);
  arguments.finish();

  const Extent extent = extent_of(call, options.size, rows);
  const Tally tally(call, options.count, rows, {"indices"}, indices.size);
  Compaction compaction = select_rows(call, marker, extent, &tally);
  compaction.list = indices.data;
  compaction.is_list_wide = indices.width == 8;
  move_kept(call, compaction, {});
  return tally.conclude();
}

}  // namespace trommel
