// Strings move in three steps: find where each is, scan their sizes, and copy their bytes.
#include "strings/gather.hpp"

#include <trommel/table_rows.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/look_ahead.hpp"
#include "core/storage.hpp"
#include "rows/move.hpp"
#include "scan/scan.hpp"
#include "strings/spans.hpp"

namespace trommel {

using namespace detail;

namespace {

struct LocateStrings {
  static constexpr int hops = 1;

  RowIndices sources;
  const Index* offsets;
  Index* starts;
  Index* sizes;

  [[nodiscard]] KOKKOS_FUNCTION Index begin(Index i) const { return sources.at<KokkosAtomics>(i); }

  void prefetch(int /*hop*/, Index row) const {
    if (row != no_row) prefetch_line(offsets + row);
  }

  KOKKOS_FUNCTION void finish(Index i, Index row) const {
    const Index start = row == no_row ? 0 : offsets[row];
    sizes[i] = row == no_row ? 0 : offsets[row + 1] - start;
    starts[i] = start;
  }
};

struct AddSize {
  RowIndices sources;
  const Index* offsets;

  KOKKOS_FUNCTION void operator()(Index i, Index& bytes) const {
    const Index row = sources.at<KokkosAtomics>(i);
    if (row != no_row) bytes += offsets[row + 1] - offsets[row];
  }
};

struct IsGathered {
  RowIndices sources;
  const std::uint32_t* validity;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    const Index row = sources.at<KokkosAtomics>(i);
    return row != no_row && (validity == nullptr || test_bit(validity, row));
  }
};

/// Writes `offsets`, and then the bytes to where `make_room` says, which also returns their number.
template <class MakeRoom>
Index move_strings(Call& call, const Selection& selection, const Column& from, Index from_bytes, Index* offsets,
                   MakeRoom make_room) {
  const auto frame = call.frame();
  auto* starts = call.take<Index>(selection.size);
  for_each_looking_ahead(call, "trommel::locate_strings", selection.size,
                         LocateStrings{selection.sources, offsets_of(from), starts, offsets});
  exclusive_sum(call, offsets, selection.size);
  const std::span<char> to = make_room();
  copy_strings(call, {values_of(from), from_bytes}, starts, offsets, selection.size, std::ssize(to), to.data());
  return std::ssize(to);
}

Column gather_values(Call& call, const Selection& selection, const Column& from) {
  if (from.type == Type::string) {
    Column to = begin_strings(call, from.name, selection.size);
    move_strings(call, selection, from, value_bytes(call, from), offsets_of(to), [&] {
      const Index bytes = allocate_chars(call, to);
      return std::span(values_of(to), bytes);
    });
    return to;
  }
  Column to = call.make_column(from.name, from.type, selection.size, from.stride);
  const ColumnPair pair{values_of(from), values_of(to), from.width()};
  if (selection.size > 0) gather_rows(call, selection.sources, {selection.size}, {&pair, 1});
  return to;
}

Selection checked_selection(Call& call, const Input& indices, Index rows) {
  call.require_indices("indices", indices);
  const Alarm out_of_range =
      call.alarm_for_range("indices", indices, [rows] { return "from has " + counted(rows, "row"); });
  return {{as_integers(indices), rows, out_of_range}, indices.size, is_signed_integer(indices.type)};
}

}  // namespace

void detail::copy_strings(Call& call, Bytes from, const Index* starts, const Index* offsets, Index rows, Index total,
                          char* to) {
  fill_spans(call, "trommel::copy_strings", CopyBytes{starts, from, to}, offsets, rows, total);
}

double detail::fixed_bytes_per_row(std::span<const Column> columns) {
  Index bytes = 0;
  for (const Column& column : columns) bytes += column.type == Type::string ? Index{sizeof(Index)} : column.width();
  return static_cast<double>(bytes);
}

double detail::gathered_chars(const Call& call, const Selection& selection, std::span<const Column> columns) {
  double all = 0;
  for (const Column& column : columns) {
    if (column.type != Type::string) continue;
    Index bytes = 0;
    std::visit(
        [&](const auto& exec) {
          Kokkos::parallel_reduce("trommel::measure_strings", range(exec, selection.size),
                                  AddSize{selection.sources, offsets_of(column)}, bytes);
        },
        call.space());
    all += static_cast<double>(bytes);
  }
  return all;
}

std::vector<Column> detail::gather_columns(Call& call, const Selection& selection, std::span<const Column> columns) {
  for (const Column& column : columns) call.require_accessible(describe(column), column.memory);
  require_memory(call, fixed_bytes_per_row(columns) * static_cast<double>(selection.size),
                 [&] { return "a result of " + counted(selection.size, "row"); });
  std::vector<Column> result;
  std::optional<Column> first_without_nulls;  // all such columns miss the same rows
  for (const Column& from : columns) {
    Column& to = result.emplace_back(gather_values(call, selection, from));
    if (from.null_count == 0 && first_without_nulls) {
      to.validity = first_without_nulls->validity;
      to.null_count = first_without_nulls->null_count;
    } else if (from.null_count > 0 || selection.may_miss) {
      set_validity(call, to, IsGathered{selection.sources, validity_of(from)});
      if (from.null_count == 0) first_without_nulls = to;
    }
  }
  return result;
}

Table gather(const ContextRef& context, Input indices, const Table& from) {
  Call call(context, "trommel::gather");
  Table result(gather_columns(call, checked_selection(call, indices, from.rows()), from.columns()));
  call.conclude();
  return result;
}

Column gather(const ContextRef& context, Input indices, const Column& from) {
  return gather(context, indices, Table({from})).columns().front();
}

Index gather_strings(const ContextRef& context, Input indices, const Column& from, Output offsets, Output chars) {
  Call call(context, "trommel::gather_strings");
  call.require_accessible("from", from.memory);
  if (from.type != Type::string) call.fail("from must hold strings of variable width, not ", name_of(from.type));
  if (from.null_count > 0) call.fail("from has ", counted(from.null_count, "null"), ", which only a Column can hold");
  if (offsets.type != Type::int64) call.fail("offsets must hold int64, not ", name_of(offsets.type));
  if (chars.width != 1 || chars.planes != 1) call.fail("chars must hold single bytes");
  require_room(call, {"offsets"}, offsets.size, indices.size + 1);
  const Selection selection = checked_selection(call, indices, from.size);
  const Index from_bytes = value_bytes(call, from);
  Arguments arguments(call);
  arguments.read({"indices"}, indices);
  arguments.read({"from"}, {offsets_of(from), from.size + 1, sizeof(Index), Type::int64, from.memory});
  arguments.read({"from"}, {values_of(from), from_bytes, 1, Type::uint8, from.memory});
  arguments.write({"offsets"}, offsets);
  arguments.write({"chars"}, chars);
  arguments.finish();

  return move_strings(call, selection, from, from_bytes, offsets.as<Index>(), [&] {
    const Index bytes = call.fetch(offsets.as<Index>() + indices.size);
    call.conclude();
    require_room(call, {"chars"}, chars.size, bytes);
    return std::span(chars.as<char>(), bytes);
  });
}

}  // namespace trommel
