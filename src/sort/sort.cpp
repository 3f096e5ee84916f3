// Checks the arguments of each kind of sort, and lowers it to a SortJob.
#include "simd/sort.hpp"

#include <trommel/sort_by.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/steps.hpp"
#include "rows/move.hpp"
#include "sort/by_columns.hpp"
#include "sort/keys.hpp"
#include "sort/search.hpp"
#include "sort/sort_rows.hpp"

namespace trommel {

using namespace detail;

namespace {

/// What any step may take besides its share for each row.
constexpr Index fixed_scratch_bytes = Index{4} << 20;

Index row_number_width(Index rows) { return rows <= std::numeric_limits<std::int32_t>::max() ? 4 : 8; }

Output take_row_numbers(Call& call, Index rows) {
  const Index width = row_number_width(rows);
  return {call.take<char>(rows * width), rows, width, width == 4 ? Type::int32 : Type::int64, call.memory()};
}

template <class Options>
KeyOrder order_for(const Call& call, Type type, const Options& options) {
  KeyOrder order = order_of(call, "keys", type, options.descending);
  const int first_bit = options.first_bit;
  if (first_bit == 0 && !options.bits) return order;
  if (!is_integer(stored_as(type))) call.fail("first_bit and bits are for integers, but keys holds ", name_of(type));
  if (first_bit < 0 || first_bit > order.bits) {
    call.fail("first_bit is ", first_bit, ", but must be from 0 to ", order.bits, " for ", name_of(type));
  }
  const int most = order.bits - first_bit;
  order.bits = options.bits.value_or(most);
  if (order.bits < 0 || order.bits > most) {
    call.fail("bits is ", order.bits, ", but must be from 0 to ", most, " for ", name_of(type), " from bit ",
              first_bit);
  }
  order.first_bit = order.bits > 0 ? first_bit : 0;  // no coder may shift by a whole word
  return order;
}

/// Completes the arguments with an array and the columns that are sorted with it, and returns the planes of those.
std::vector<ColumnPair> planes_to_sort(Arguments arguments, const char* argument, const Output& array,
                                       const std::vector<Output>& columns) {
  arguments.write({argument}, array);
  arguments.move_in_place(columns);
  arguments.require_rows_of(argument, array);
  return arguments.finish().pairs;
}

/// `numbers` are of 32 or 64 bits.
void follow_numbers(Call& call, const Input& numbers, std::span<const ColumnPair> planes, Extent extent) {
  const RowIndices sources{as_integers(numbers), extent.most};
  move_in_place(
      call, planes, extent, [&](auto batch) { gather_rows(call, sources, extent, batch); }, fixed_scratch_bytes);
}

void order_strings(Call& call, const Input& keys, const Output& order, const SortOptions& options) {
  require_only_direction(call, options);
  const KeyColumn column{keys.as<char>(), nullptr, nullptr, keys.size, keys.width, KeyColumn::Kind::text};
  order_rows(call, std::array{OrderedColumn{column, options.descending}}, order);
}

/// A single plane of words rides with the keys. Any others follow by row numbers.
void sort_with_planes(Call& call, const KeyOrder& order, void* keys, std::span<const ColumnPair> planes, Extent extent,
                      const Segments& segments = {}) {
  const auto sort_with = [&](Index value_width, void* from, void* to) {
    sort_rows(call, {order, static_cast<int>(value_width), extent, {keys, from}, {keys, to}, segments});
  };
  if (planes.empty()) return sort_with(0, nullptr, nullptr);
  const ColumnPair& first = planes.front();
  if (planes.size() == 1 && (first.width == 4 || first.width == 8) && first.is_words()) {
    return sort_with(first.width, first.to, first.to);
  }
  const Output numbers = take_row_numbers(call, extent.most);
  sort_with(numbers.width, nullptr, numbers.data);
  follow_numbers(call, numbers, planes, extent);
}

void sort_in_place(const ContextRef& context, const char* name, const Output& keys, const std::vector<Output>& columns,
                   const SortOptions& options) {
  Call call(context, name, options.check);
  auto planes = planes_to_sort(Arguments(call), "keys", keys, columns);
  if (keys.type == Type::fixed_string) {
    const Output numbers = take_row_numbers(call, keys.size);
    order_strings(call, keys, numbers, options);
    if (keys.width > 0) planes.push_back({keys.as<char>(), keys.as<char>(), keys.width});
    if (!planes.empty()) follow_numbers(call, numbers, planes, {keys.size});
    return;
  }
  const KeyOrder order = order_for(call, keys.type, options);
  sort_with_planes(call, order, keys.data, planes, extent_of(call, options.size, keys.size));
  call.conclude();
}

/// `rows` are the keys, or else what `maker` makes them of.
void find_order(Call& call, const Input& rows, const KeyMaker* maker, const Output& order, const SortOptions& options) {
  call.require_indices("order", order);
  call.require_to_hold("order", order, rows.size - 1);
  Arguments arguments(call);
  arguments.read({maker != nullptr ? "values" : "keys"}, rows);
  arguments.write({"order"}, order);
  arguments.finish();

  const Extent extent = extent_within(call, options.size, rows.size, {"order"}, order.size);
  if (maker == nullptr && rows.type == Type::fixed_string) return order_strings(call, rows, order, options);
  const KeyOrder key_order = order_for(call, maker != nullptr ? maker->type : rows.type, options);
  void* sorted = call.take<char>(extent.most * key_order.width);
  if (maker != nullptr) maker->make(launch_of(call, "trommel::make_keys"), extent, sorted);
  void* keys = maker != nullptr ? sorted : const_cast<void*>(rows.data);
  sort_rows(call, {key_order, static_cast<int>(order.width), extent, {keys, nullptr}, {sorted, order.data}});
  call.conclude();
}

Column make_order(const ContextRef& context, const Input& rows, const KeyMaker* maker, const SortOptions& options) {
  Call call(context, "trommel::argsort", options.check);
  Column order = call.make_column("order", Type::int64, rows.size);
  find_order(call, rows, maker, order, options);
  return order;
}

template <class Word>
struct CheckCells {
  /// A thread for each row would keep a GPU waiting for threads, and the host from using vectors.
  static constexpr Index rows_per_thread = 8;

  const Word* cells;
  Extent extent;
  Word greatest;
  bool has_cells;
  Alarm out_of_range;

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Index first = thread * rows_per_thread;
    const Index rows = min_of(Index{rows_per_thread}, extent.size() - first);
    if (rows == rows_per_thread) {
      Word most = 0;
      for (Index k = 0; k < rows_per_thread; ++k) most = max_of(most, cells[first + k]);
      if (is_cell(most)) return;
    }
    for (Index row = first; row < first + rows; ++row) {
      if (!is_cell(cells[row])) return out_of_range.raise<KokkosAtomics>(row);
    }
  }

  [[nodiscard]] KOKKOS_FUNCTION bool is_cell(Word word) const { return has_cells && word <= greatest; }
};

void require_cell_count(const Call& call, Index cell_count) {
  if (cell_count < 0 || cell_count == unbounded) call.fail("cell_count is ", cell_count, ", which is out of range");
}

void bin(Call& call, const Output& cells, Index cell_count, const std::vector<Output>& columns, const Output& offsets,
         const std::optional<Input>& size) {
  if (!is_integer(cells.type)) call.fail("cells must hold integers, not ", name_of(cells.type));
  call.require_indices("offsets", offsets);
  call.require_to_hold("offsets", offsets, cells.size);
  require_room(call, {"offsets"}, offsets.size, cell_count + 1);
  Arguments arguments(call);
  arguments.write({"offsets"}, offsets);
  const auto planes = planes_to_sort(arguments, "cells", cells, columns);

  Extent extent = extent_of(call, size, cells.size);
  const Alarm out_of_range =
      call.alarm_for_range("cells", cells, [cell_count] { return concat("cell_count is ", cell_count); });
  // As an unsigned word, a negative cell is above this.
  const auto greatest = std::min<std::uint64_t>(std::max<Index>(cell_count - 1, 0), greatest_of(cells.type));
  with_unsigned_type(cells.width, [&]<class Word>(std::type_identity<Word>) {
    const CheckCells<Word> check{cells.as<Word>(), extent, static_cast<Word>(greatest), cell_count > 0, out_of_range};
    for_each(call, "trommel::check_cells", ceil_div(extent.most, check.rows_per_thread), check);
  });
  extent = unless_raised(call, extent, out_of_range);

  const KeyOrder order{.width = static_cast<int>(cells.width), .bits = static_cast<int>(std::bit_width(greatest))};
  sort_with_planes(call, order, cells.data, planes, extent);
  find_offsets(call, order, cells.data, extent, {cell_count}, offsets);
  call.conclude();
}

struct CheckOffset {
  Segments segments;
  std::uint64_t rows;
  Index* last;
  Alarm out_of_order;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const std::uint64_t offset = segments.offsets[i];
    const bool is_valid = i == 0 ? offset == 0 : offset >= segments.offsets[i - 1] && offset <= rows;
    if (!is_valid) out_of_order.raise<KokkosAtomics>(i);
    if (i == segments.count) *last = static_cast<Index>(offset);
  }
};

}  // namespace

void sort(const ContextRef& context, Output keys, const SortOptions& options) {
  sort_in_place(context, "trommel::sort", keys, {}, options);
}

void sort_by_key(const ContextRef& context, Output keys, const std::vector<Output>& columns,
                 const SortOptions& options) {
  sort_in_place(context, "trommel::sort_by_key", keys, columns, options);
}

void detail::sort_by_made_keys(const ContextRef& context, const KeyMaker& maker, Output values,
                               const std::vector<Output>& columns, const SortOptions& options) {
  Call call(context, columns.empty() ? "trommel::sort" : "trommel::sort_by_key", options.check);
  const KeyOrder order = order_for(call, maker.type, options);
  auto planes = planes_to_sort(Arguments(call), "values", values, columns);
  planes.push_back({values.as<char>(), values.as<char>(), values.width});

  const Extent extent = extent_of(call, options.size, values.size);
  void* keys = call.take<char>(extent.most * order.width);
  maker.make(launch_of(call, "trommel::make_keys"), extent, keys);
  sort_with_planes(call, order, keys, planes, extent);
  call.conclude();
}

void argsort(const ContextRef& context, Input keys, Output order, const SortOptions& options) {
  Call call(context, "trommel::argsort", options.check);
  find_order(call, keys, nullptr, order, options);
}

Column argsort(const ContextRef& context, Input keys, const SortOptions& options) {
  return make_order(context, keys, nullptr, options);
}

void detail::argsort_by_made_keys(const ContextRef& context, const KeyMaker& maker, Input values, Output order,
                                  const SortOptions& options) {
  Call call(context, "trommel::argsort", options.check);
  find_order(call, values, &maker, order, options);
}

Column detail::argsort_by_made_keys(const ContextRef& context, const KeyMaker& maker, Input values,
                                    const SortOptions& options) {
  return make_order(context, values, &maker, options);
}

void bin_by(const ContextRef& context, Output cells, Index cell_count, const std::vector<Output>& columns,
            Output offsets, const RowOptions& options) {
  Call call(context, "trommel::bin_by", options.check);
  require_cell_count(call, cell_count);
  bin(call, cells, cell_count, columns, offsets, options.size);
}

Column bin_by(const ContextRef& context, Output cells, Index cell_count, const std::vector<Output>& columns,
              const RowOptions& options) {
  Call call(context, "trommel::bin_by", options.check);
  require_cell_count(call, cell_count);
  Column offsets = call.make_column("offsets", Type::int64, cell_count + 1);
  bin(call, cells, cell_count, columns, offsets, options.size);
  return offsets;
}

void segmented_sort(const ContextRef& context, Input offsets, Output keys, const std::vector<Output>& columns,
                    const SegmentedSortOptions& options) {
  Call call(context, "trommel::segmented_sort", options.check);
  const KeyOrder order = order_for(call, keys.type, options);
  call.require_indices("offsets", offsets);
  require_room(call, {"offsets"}, offsets.size, 1);
  Arguments arguments(call);
  arguments.read({"offsets"}, offsets);
  const auto planes = planes_to_sort(arguments, "keys", keys, columns);

  const Alarm out_of_order = call.alarm_for_range("offsets", offsets, [rows = keys.size] {
    return "offsets must start at 0 and never fall, and keys has " + counted(rows, "row");
  });
  const Segments segments{as_integers(offsets), offsets.size - 1};
  auto* last = call.take<Index>(1);
  for_each(call, "trommel::check_offsets", offsets.size,
           CheckOffset{segments, static_cast<std::uint64_t>(keys.size), last, out_of_order});
  sort_with_planes(call, order, keys.data, planes, unless_raised(call, {keys.size, last}, out_of_order), segments);
  call.conclude();
}

Index sort_scratch_bytes(Index rows, Index key_width, Index widest_column) {
  constexpr Index bytes_per_host_thread = simd::own_bytes_for(simd::most_cached_rows);
  const bool is_key_width = key_width == 1 || key_width == 2 || key_width == 4 || key_width == 8;
  if (!is_key_width) throw Error(concat("trommel::sort_scratch_bytes: key_width is ", key_width, ", not 1, 2, 4 or 8"));
  if (rows < 0 || widest_column < 0 || rows > unbounded / 4 / std::max<Index>(widest_column, 64)) {
    throw Error(concat("trommel::sort_scratch_bytes: no call has ", rows, " rows of ", widest_column, " bytes"));
  }
  // The most is held by a sort with a functor: its keys and row numbers, and then a copy of both or of a column.
  const Index held = rows * (key_width + row_number_width(rows));
  return held + std::max(held + rows * 4, rows * widest_column) + 2 * fixed_scratch_bytes +
         bytes_per_host_thread * Kokkos::DefaultHostExecutionSpace().concurrency();
}

}  // namespace trommel
