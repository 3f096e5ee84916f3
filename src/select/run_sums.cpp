// Sums by key. Types are chosen at run time, and only the accumulator at compile time, which keeps the kernels few.
#include "core/atomics.hpp"
#include "core/number_types.hpp"
#include "core/steps.hpp"
#include "scan/arrays.hpp"
#include "select/runs.hpp"

namespace trommel {

using namespace detail;

namespace {

/// One number of each row.
template <class Byte>
struct Component {
  Byte* first;
  Index stride;
  Type type;
};

Index components_of(const Input& array) { return array.planes * array.width / width_of(array.component); }

template <class Void>
auto component_of(const Array<Void>& array, Index number) {
  const Index size = width_of(array.component);
  auto* first = array.planes > 1 ? array.plane(number) : array.plane(0) + number * size;
  return Component<std::remove_pointer_t<decltype(first)>>{first, array.width, array.component};
}

/// An integer `Total` is wide enough never to overflow, so only the sums that are stored need a check.
template <class Total>
struct ComponentSum : Sum<Total> {
  Component<const char> in;
  Component<char> out;
  Scan kind;
  Alarm too_large;
  Index column;  // an alarm's position is row * columns + column
  Index columns;
  Total least = static_cast<Total>(least_of(out.type));
  Total greatest =
      static_cast<Total>(std::min<std::uint64_t>(greatest_of(out.type), sizeof(Total) > 8 ? UINT64_MAX : INT64_MAX));

  [[nodiscard]] KOKKOS_FUNCTION Total load(Index row) const {
    const char* from = in.first + row * in.stride;
    if constexpr (std::is_floating_point_v<Total>) {
      return in.type == Type::float32 ? load_aligned<float>(from) : load_aligned<Total>(from);
    } else {
      Total value{};
      with_number_type(in.type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) value = load_aligned<T>(from);  // NOLINT(bugprone-signed-char-misuse)
      });
      return value;
    }
  }

  KOKKOS_FUNCTION void store(Index row, Total before, Total through) const {
    const Total sum = kind == Scan::exclusive ? before : through;
    char* to = out.first + row * out.stride;
    if constexpr (std::is_floating_point_v<Total>) {
      store_aligned(to, sum);
    } else {
      with_number_type(out.type, [&]<class T>(T) {
        if constexpr (std::is_integral_v<T>) store_aligned(to, static_cast<T>(sum));
      });
      if (sum < least || sum > greatest) too_large.raise<KokkosAtomics>(row * columns + column);
    }
  }
};

/// Calls `run` with the scan of each component of each column.
template <class Run>
void for_each_sum(std::span<const Input> from, std::span<const Output> to, Scan kind, Alarm too_large, Run run) {
  for (Index c = 0; c < std::ssize(from); ++c) {
    for (Index number = 0; number < components_of(from[c]); ++number) {
      const auto sum_in = [&]<class Total>(Total) {
        run(ComponentSum<Total>{
            {}, component_of(from[c], number), component_of(to[c], number), kind, too_large, c, std::ssize(from)});
      };
      if (to[c].component == Type::float32) {
        sum_in(float{});
      } else if (to[c].component == Type::float64) {
        sum_in(double{});
      } else if (width_of(from[c].component) <= 4 && from[c].size < Index{1} << 31) {
        sum_in(Index{});
      } else {
        sum_in(__int128_t{});
      }
    }
  }
}

void require_sums(const Call& call, Argument in_argument, const Input& in, Argument out_argument, const Output& out) {
  require_summable(call, in_argument, in.component, out_argument, out.component);
  if (components_of(in) != components_of(out)) {
    call.fail(in_argument, " has ", counted(components_of(in), "component"), ", but ", out_argument, " has ",
              components_of(out));
  }
}

}  // namespace

void scan_by_key(const ContextRef& context, Input keys, Input in, Output out, Scan kind, const RowOptions& options) {
  Call call(context, "trommel::scan_by_key", options.check);
  require_sums(call, {"in"}, in, {"out"}, out);
  const auto scanner = [&](const Launch& launch, Extent extent, const RowSet& heads) {
    const auto describe = [type = out.component](Index row) {
      return concat("the sum for out[", row, "] does not fit ", name_of(type));
    };
    for_each_sum({&in, 1}, {&out, 1}, kind, is_integer(out.component) ? call.alarm(describe) : Alarm{},
                 [&](const auto& sum) {
                   const auto frame = call.frame();
                   scan_in_order(launch, within_runs(sum, heads), extent);
                 });
  };
  scan_runs(call, scanner, keys, in, out, options.size);
}

Index reduce_by_key(const ContextRef& context, Input keys, Output unique_keys, const std::vector<Input>& from,
                    const std::vector<Output>& sums, const SelectOptions& options) {
  Call call(context, "trommel::reduce_by_key", options.check);
  if (from.size() != sums.size()) {
    call.fail("from has ", counted(std::ssize(from), "column"), ", but sums has ", sums.size());
  }
  Arguments arguments(call);
  std::vector<Type> types;
  for (Index c = 0; c < std::ssize(from); ++c) {
    require_sums(call, {"from", c}, from[c], {"sums", c}, sums[c]);
    arguments.reduce({"from", c}, from[c], {"sums", c}, sums[c]);
    types.push_back(sums[c].component);
  }
  const auto scanner = [&](const Launch& launch, Extent extent, const RowSet& heads) {
    const auto describe = [types](Index position) {
      const auto [run, c] = std::div(position, std::ssize(types));
      return concat("the sum of run ", run, " in from[", c, "] does not fit ", name_of(types[c]));
    };
    for_each_sum(from, sums, Scan::inclusive, std::ranges::any_of(types, is_integer) ? call.alarm(describe) : Alarm{},
                 [&](const auto& sum) {
                   const auto frame = call.frame();
                   scan_in_order(launch, totals_of_runs(sum, heads, extent), extent);
                 });
  };
  return reduce_runs(call, scanner, keys, unique_keys, arguments, options);
}

}  // namespace trommel
