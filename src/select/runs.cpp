#include "select/runs.hpp"

#include "core/extent.hpp"
#include "core/steps.hpp"
#include "scan/arrays.hpp"
#include "select/selection.hpp"

namespace trommel {
namespace detail {
namespace {

template <class Key>
struct StartsRun {
  const Key* keys;
  KOKKOS_FUNCTION bool operator()(Index row) const { return (keys[row] != keys[row > 0 ? row - 1 : 0]) || row == 0; }
};

/// For keys of several parts.
template <class Part>
struct StartsRunOfParts {
  const Part* keys;
  Index parts;  // of a row, in one plane
  Index planes;
  Index plane_stride;

  KOKKOS_FUNCTION bool operator()(Index row) const {
    for (Index plane = 0; plane < planes && row > 0; ++plane) {
      const Part* key = keys + plane * plane_stride + row * parts;
      for (Index part = 0; part < parts; ++part) {
        if (key[part] != key[part - parts]) return true;
      }
    }
    return row == 0;
  }
};

/// Calls `body` with the type in which keys are compared.
template <class Body>
void with_part_type(const Input& keys, Body body) {
  if (keys.component == Type::float32) return body(std::type_identity<float>());
  if (keys.component == Type::float64) return body(std::type_identity<double>());
  const std::uint64_t sizes = reinterpret_cast<std::uintptr_t>(keys.data) | keys.width | keys.plane_stride | 8;
  with_unsigned_type(lowest_bit(sizes), body);
}

Marker marker_of_heads(const Input& keys) {
  return [&keys](const Launch& launch, Extent extent, std::uint64_t* bits) {
    with_part_type(keys, [&]<class Part>(std::type_identity<Part>) {
      constexpr Index size = sizeof(Part);
      const auto mark = [&](const auto& starts_run) { marker_of<Context>(starts_run)(launch, extent, bits); };
      if (keys.width == size && keys.planes == 1) return mark(StartsRun<Part>{keys.as<Part>()});
      mark(StartsRunOfParts<Part>{keys.as<Part>(), keys.width / size, keys.planes, keys.plane_stride / size});
    });
  };
}

/// Copies the first row of each run, and then calls `more` with the extent, the runs and their tally.
template <class More>
Index keep_heads(Call& call, const Input& keys, Arguments& arguments, const SelectOptions& options, More more) {
  arguments.read({"keys"}, keys);
  arguments.require_rows_of("keys", keys);
  arguments.write_count(options.count);
  const Columns columns = arguments.finish();
  const Extent extent = extent_of(call, options.size, keys.size);
  const Tally tally(call, options.count, keys.size, columns.shortest, columns.to_rows);
  Compaction heads = select_rows(call, marker_of_heads(keys), extent, &tally);
  more(extent, heads, tally, columns.pairs);
  return tally.conclude();
}

struct MeasureRun {
  const Index* firsts;
  Extent runs;
  Extent rows;
  void* lengths;
  bool is_wide;

  KOKKOS_FUNCTION void operator()(Index run) const {
    if (run < runs.size()) {
      store_integer(lengths, is_wide, run, (run + 1 < runs.size() ? firsts[run + 1] : rows.size()) - firsts[run]);
    }
  }
};

}  // namespace

void scan_runs(Call& call, const RunScanner& scanner, const Input& keys, const Input& in, const Output& out,
               const std::optional<Input>& size) {
  call.require_accessible("keys", keys.memory);
  require_scan_arrays(call, in, out);
  if (keys.size != in.size) call.fail("keys has ", counted(keys.size, "row"), ", but in has ", in.size);
  const Extent extent = extent_within(call, size, in.size, {"out"}, out.size);
  const RowSet heads = select_rows(call, marker_of_heads(keys), extent).selection;
  scanner(launch_of(call, call.name()), extent, heads);
  call.conclude();
}

Index reduce_runs(Call& call, const RunScanner& scanner, const Input& keys, const Output& unique_keys,
                  Arguments& arguments, const SelectOptions& options) {
  arguments.move({"keys"}, keys, {"unique_keys"}, unique_keys);
  return keep_heads(
      call, keys, arguments, options, [&](Extent extent, Compaction& heads, const Tally& tally, const auto& columns) {
        move_kept(call, heads, columns);
        scanner(launch_of(call, call.name()), unless_raised(call, extent, tally.record().too_short), heads.selection);
      });
}

void scan_by_key_with(const ContextRef& context, const RunScanner& scanner, Input keys, Input in, Output out,
                      const RowOptions& options) {
  Call call(context, "trommel::scan_by_key", options.check);
  scan_runs(call, scanner, keys, in, out, options.size);
}

Index reduce_by_key_with(const ContextRef& context, const RunScanner& scanner, Input keys, Output unique_keys, Input in,
                         Output out, const SelectOptions& options) {
  Call call(context, "trommel::reduce_by_key", options.check);
  Arguments arguments(call);
  arguments.reduce({"in"}, in, {"out"}, out);
  return reduce_runs(call, scanner, keys, unique_keys, arguments, options);
}

}  // namespace detail

using namespace detail;

Index unique(const ContextRef& context, Input keys, const std::vector<Input>& from, const std::vector<Output>& to,
             const SelectOptions& options) {
  Call call(context, "trommel::unique", options.check);
  Arguments arguments(call);
  arguments.move(from, to);
  return keep_heads(call, keys, arguments, options, [&](Extent, Compaction& heads, const Tally&, const auto& columns) {
    move_kept(call, heads, columns);
  });
}

Index run_lengths(const ContextRef& context, Input keys, Output unique_keys, Output lengths,
                  const SelectOptions& options) {
  Call call(context, "trommel::run_lengths", options.check);
  call.require_indices("lengths", lengths);
  call.require_to_hold("lengths", lengths, keys.size);
  Arguments arguments(call);
  arguments.move({"keys"}, keys, {"unique_keys"}, unique_keys);
  arguments.reduce({"keys"}, keys, {"lengths"}, lengths);
  return keep_heads(call, keys, arguments, options,
                    [&](Extent extent, Compaction& heads, const Tally&, const auto& columns) {
                      auto* firsts = call.take<Index>(heads.kept.most);
                      heads.list = firsts;
                      move_kept(call, heads, columns);
                      for_each(call, "trommel::measure_runs", heads.kept.most,
                               MeasureRun{firsts, heads.kept, extent, lengths.data, lengths.width == 8});
                    });
}

}  // namespace trommel
