// Strings move in three steps: find where each is, scan their sizes, and copy their bytes.
#include "strings/gather.hpp"

#include <trommel/detail/kernels.hpp>
#include <trommel/table_rows.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "rows/move.hpp"
#include "scan/scan.hpp"
#include "strings/result_size.hpp"
#include "strings/spans.hpp"

namespace trommel {

using namespace detail;

namespace {

/// Writes a string's start, and takes its size for an element of a sum.
struct LocateStrings : Sum<Index> {
  StringSources strings;

  [[nodiscard]] KOKKOS_FUNCTION Index load(Index i) const {
    const auto [start, size] = strings.locate(strings.sources.at<KokkosAtomics>(i));
    strings.starts[i] = start;
    return size;
  }
  KOKKOS_FUNCTION void store(Index i, Index before, Index /*through*/) const { strings.offsets[i] = before; }
  KOKKOS_FUNCTION void operator()(Index i) const { strings.offsets[i] = load(i); }
};

/// The portable scan loads each element twice, so the sizes are written down for it. The tuned steps keep them at hand.
template <class Space>
struct PortableGather : Steps<Space> {
  void locate(const StringSources& strings) const {
    for_each(this->exec, "trommel::locate_strings", strings.count, LocateStrings{{}, strings});
    exclusive_sum(this->call, strings.offsets, strings.count);
  }
};

template <class Space>
struct CudaGather : PortableGather<Space> {
  void locate(const StringSources& strings) const {
    const auto frame = this->call.frame();
    scan_in_order<Space>(launch_of(this->call, "trommel::locate_strings"), LocateStrings{{}, strings}, {strings.count},
                         strings.offsets + strings.count);
  }
};

template <class Space>
struct SimdGather : PortableGather<Space> {
  void locate(const StringSources& strings) const {
    this->call.wait();
    Relay<Index> relay({0, true});
    relay.run(this->exec, "trommel::locate_strings", ceil_div(strings.count, simd::located_at_once),
              [&](Index block, Index /*worker*/) {
                simd::locate_strings(strings, block,
                                     [&](Index bytes) { return relay.pass(block, Sum<Index>(), bytes).value; });
              });
    strings.offsets[strings.count] = relay.total();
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

/// Writes `offsets`, and then the bytes to the room that `make_room` returns for so many. Returns their number.
Index move_strings(Call& call, const Selection& selection, const Column& from, Index from_bytes, Index* offsets,
                   Index* starts, const std::function<char*(Index)>& make_room) {
  const StringSources strings{selection.sources, selection.size, offsets_of(from), starts, offsets};
  with_steps<PortableGather, CudaGather, SimdGather>(call, [&](const auto& steps) { steps.locate(strings); });
  const Index bytes = call.fetch(offsets + selection.size);
  copy_strings(call, {values_of(from), from_bytes}, starts, offsets, selection.size, bytes, make_room(bytes));
  return bytes;
}

Column gather_values(Call& call, const Selection& selection, const Column& from, Storage storage, Index* starts) {
  Column to = make_column(call, storage, from.name, from.type, selection.size, from.stride);
  if (from.type == Type::string) {
    move_strings(call, selection, from, value_bytes(call, from), offsets_of(to), starts, [&](Index bytes) {
      to.values = make_buffer(call, storage, bytes);
      return values_of(to);
    });
  } else if (selection.size > 0 && from.width() > 0) {
    gather_rows(call, selection.sources, {selection.size},
                std::array{ColumnPair{values_of(from), values_of(to), from.width()}});
  }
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

std::vector<Column> detail::gather_columns(Call& call, std::initializer_list<SelectedColumns> parts, Storage storage,
                                           std::optional<Index> max_bytes) {
  bool has_strings = false;
  for (const SelectedColumns& part : parts) {
    for (const Column& column : part.columns) {
      call.require_accessible(describe(column), column.memory);
      has_strings = has_strings || column.type == Type::string;
    }
  }
  require_result_to_fit(call, parts, max_bytes);
  Index* starts = has_strings ? call.take<Index>(parts.begin()->selection.size) : nullptr;

  std::vector<Column> result;
  for (const auto& [selection, columns] : parts) {
    std::optional<Column> first_without_nulls;  // all such columns miss the same rows
    for (const Column& from : columns) {
      Column& to = result.emplace_back(gather_values(call, selection, from, storage, starts));
      if (from.null_count == 0 && first_without_nulls) {
        share_nulls(*first_without_nulls, to);
      } else if (from.null_count > 0 || selection.may_miss) {
        set_validity(call, to, IsGathered{selection.sources, validity_of(from)});
        if (from.null_count == 0) first_without_nulls = to;
      }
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

  auto* starts = call.take<Index>(indices.size);
  return move_strings(call, selection, from, from_bytes, offsets.as<Index>(), starts, [&](Index bytes) {
    call.conclude();
    require_room(call, {"chars"}, chars.size, bytes);
    return chars.as<char>();
  });
}

}  // namespace trommel
