#include "common/sums.hpp"

#include <cmath>
#include <iomanip>
#include <trommel/custom_scan.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/number_types.hpp"
#include "core/steps.hpp"
#include "scan/arrays.hpp"

namespace trommel {
namespace detail {
namespace {

const char* call_for(Scan kind) {
  return kind == Scan::exclusive ? "trommel::exclusive_scan" : "trommel::inclusive_scan";
}

/// Checks the arguments, runs `scanner`, and brings the total to its place.
void run_scan(Call& call, const Scanner& scanner, const Input& in, const Output& out, const Total& total,
              const std::optional<Input>& size) {
  require_scan_arrays(call, in, out);
  const Extent extent = extent_within(call, size, in.size, {"out"}, out.size);
  void* total_in_space = nullptr;
  if (const auto& place = total.place) {
    if (place->size != 1 || place->width != out.width || place->type != out.type) {
      call.fail("total must be one element of the type that out holds, ", name_of(out.type));
    }
    if (place->memory == Memory::device) call.require_accessible("total", place->memory);
    call.require_apart("total", *place, "in", {in.data, extent.most, in.width, in.type, in.memory});
    call.require_apart("total", *place, "out", {out.data, extent.most, out.width, out.type, out.memory});
    total_in_space = can_access(call.memory(), place->memory) ? place->data : call.take<char>(out.width);
  }
  scanner(launch_of(call, call.name()), extent, total_in_space);
  if (total.place && total.place->data != total_in_space) {
    call.fetch(static_cast<const char*>(total_in_space), std::span(total.place->as<char>(), out.width));
  }
  call.conclude();
}

template <class In, class Out>
struct ArraySum : Sum<Out> {
  const In* in;
  Out* out;
  Out start;
  Scan kind;

  [[nodiscard]] KOKKOS_FUNCTION const In* input() const { return in; }
  [[nodiscard]] KOKKOS_FUNCTION Maybe<Out> initial() const { return {start, true}; }
  [[nodiscard]] KOKKOS_FUNCTION Out load(Index i) const { return in[i]; }
  KOKKOS_FUNCTION void store(Index i, Out before, Out through) const {
    out[i] = kind == Scan::exclusive ? before : through;
  }
};

/// `In` and `Out` are unsigned, whatever the arrays hold.
template <class In, class Out>
struct IntegerSum : ArraySum<In, Out> {
  Signs<Out> signs;
  Extent extent;
  bool needs_total;
  Alarm too_large;

  [[nodiscard]] KOKKOS_FUNCTION Out load(Index i) const { return signs.widen(this->in[i]); }

  KOKKOS_FUNCTION void store(Index i, Out before, Out through) const {
    ArraySum<In, Out>::store(i, before, through);
    if (__builtin_expect(static_cast<std::make_signed_t<Out>>(signs.overflow(before, through)) < 0, 0)) {
      if (needs_total || i + 1 < extent.size()) too_large.raise<KokkosAtomics>(i);
    }
  }
};

struct Range {
  long double least;
  long double greatest;

  explicit Range(Type type)
      : least(is_signed_integer(type) ? -std::ldexp(1.0L, 8 * width_of(type) - 1) : 0),
        greatest(type == Type::boolean ? 1 : least + std::ldexp(1.0L, 8 * width_of(type)) - 1) {}

  [[nodiscard]] bool holds(long double value) const { return value >= least && value <= greatest; }
};

class Summer {
 public:
  Summer(Call& call, Scan kind, const Input& in, const Output& out, const SumOptions& options)
      : call_(call), kind_(kind), in_(in), out_(out), options_(options), initial_(options.initial.value) {
    require_summable(call, {"in"}, in.type, {"out"}, out.type);
    if (is_integer(out.type) && (!Range(out.type).holds(initial_) || initial_ != std::floor(initial_))) {
      call.fail("initial is ", std::setprecision(20), initial_, ", which ", name_of(out.type), " cannot hold");
    }
  }

  void operator()(const Launch& launch, Extent extent, void* total) const {
    const auto run = [&]<class Scan>(const Scan& scan) {
      scan_in_order(launch, scan, extent, static_cast<typename Scan::Value*>(total));
    };
    if (out_.type == Type::float32) return run(float_sum<float, float>());
    if (in_.type == Type::float32) return run(float_sum<float, double>());
    if (in_.type == Type::float64) return run(float_sum<double, double>());
    with_unsigned_type(in_.width, [&]<class In>(std::type_identity<In>) {
      with_unsigned_type(out_.width, [&]<class Out>(std::type_identity<Out>) {
        if constexpr (sizeof(In) <= sizeof(Out)) run(integer_sum<In, Out>(extent));
      });
    });
  }

 private:
  template <class In, class Out>
  [[nodiscard]] ArraySum<In, Out> float_sum() const {
    return {{}, in_.as<In>(), out_.as<Out>(), static_cast<Out>(initial_), kind_};
  }

  template <class In, class Out>
  [[nodiscard]] IntegerSum<In, Out> integer_sum(Extent extent) const {
    const auto sign = [](Type type, Index width) {
      return static_cast<Out>(std::uint64_t{is_signed_integer(type)} << (8 * width - 1));
    };
    const Out start = initial_ < 0 ? static_cast<Out>(static_cast<Index>(initial_)) : static_cast<Out>(initial_);
    return {{{}, in_.as<In>(), out_.as<Out>(), start, kind_},
            {sign(in_.type, in_.width), sign(in_.type, out_.width), sign(out_.type, out_.width)},
            extent,
            kind_ == Scan::inclusive || options_.total.place,
            alarm_unless_safe(extent)};
  }

  [[nodiscard]] Alarm alarm_unless_safe(Extent extent) const {
    const Range each(in_.type);
    const Range sums(out_.type);
    if (sums.holds(initial_ + extent.most * each.least) && sums.holds(initial_ + extent.most * each.greatest))
      return {};
    return call_.alarm([type = out_.type](Index i) {
      return concat("the sum through in[", i, "] does not fit ", name_of(type), "; give out a type that holds it");
    });
  }

  Call& call_;
  Scan kind_;
  const Input& in_;
  const Output& out_;
  const SumOptions& options_;
  long double initial_;
};

void sum(const ContextRef& context, Scan kind, const Input& in, const Output& out, const SumOptions& options) {
  Call call(context, call_for(kind), options.check);
  const Summer summer(call, kind, in, out, options);
  run_scan(call, std::cref(summer), in, out, options.total, options.size);
}

}  // namespace

void scan_with(const ContextRef& context, Scan kind, const Scanner& scanner, Input in, Output out,
               const ScanOptions& options) {
  Call call(context, call_for(kind), options.check);
  run_scan(call, scanner, in, out, options.total, options.size);
}

}  // namespace detail

void exclusive_scan(const ContextRef& context, Input in, Output out, const SumOptions& options) {
  detail::sum(context, Scan::exclusive, in, out, options);
}

void inclusive_scan(const ContextRef& context, Input in, Output out, const SumOptions& options) {
  detail::sum(context, Scan::inclusive, in, out, options);
}

}  // namespace trommel
