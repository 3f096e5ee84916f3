#include "common/sums.hpp"

#include <cfloat>
#include <cmath>
#include <iomanip>
#include <trommel/custom_scan.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/number_types.hpp"
#include "core/steps.hpp"
#include "scan/arrays.hpp"
#include "simd/sums.hpp"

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
    if (place->data == nullptr) call.fail("total is a View that is not allocated");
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

template <class Space>
struct PortableSums : Steps<Space> {
  /// The scan has a path of its own for each space.
  template <class In, class Out>
  void sum(const Launch& launch, const Summands<In, Out>& summands, Out* total) const {
    scan_in_order<Space>(launch, ArraySum<In, Out, KokkosAtomics>{summands}, summands.extent, total);
  }
};

template <class Space>
struct CudaSums : PortableSums<Space> {};

template <class Space>
struct SimdSums : PortableSums<Space> {
  template <class In, class Out>
  void sum(const Launch& launch, const Summands<In, Out>& summands, Out* total) const {
    if constexpr (std::is_convertible_v<decltype(&summands), simd::AnySummands>) {
      const auto reduce = [&](Index begin, Index end) {
        Out sum{};
        simd::reduce_block(&summands, begin, end, &sum);
        return sum;
      };
      const auto scan = [&](Index begin, Index end, Maybe<Out> sum) {
        simd::scan_block(&summands, begin, end, &sum.value);
        return sum.value;
      };
      const Out all = relay_blocks(this->exec, launch.label, summands, summands.extent.size(), reduce, scan);
      if (total != nullptr) *total = all;
    } else {
      PortableSums<Space>::sum(launch, summands, total);
    }
  }
};

struct Range {
  long double least;
  long double greatest;

  explicit Range(Type type) : least(least_of(type)), greatest(greatest_of(type)) {}

  [[nodiscard]] bool holds(long double value) const { return value >= least && value <= greatest; }
};

class Summer {
 public:
  Summer(Call& call, Scan kind, const Input& in, const Output& out, const SumOptions& options)
      : call_(call), kind_(kind), in_(in), out_(out), options_(options), initial_(options.initial.value) {
    require_summable(call, {"in"}, in.type, {"out"}, out.type);
    const bool is_lost = is_integer(out.type)
                             ? !Range(out.type).holds(initial_) || initial_ != std::floor(initial_)
                             : out.type == Type::float32 && std::isfinite(initial_) && std::abs(initial_) > FLT_MAX;
    if (is_lost) {
      call.fail("initial is ", std::setprecision(20), initial_, ", which ", name_of(out.type), " cannot hold");
    }
  }

  void operator()(const Launch& launch, Extent extent, void* total) const {
    const auto run = [&]<class In, class Out>(const Summands<In, Out>& summands) {
      with_steps<PortableSums, CudaSums, SimdSums>(
          call_, [&](const auto& steps) { steps.sum(launch, summands, static_cast<Out*>(total)); });
    };
    if (out_.type == Type::float32) return run(summands<float, float>(extent));
    if (in_.type == Type::float32) return run(summands<float, double>(extent));
    if (in_.type == Type::float64) return run(summands<double, double>(extent));
    with_unsigned_type(in_.width, [&]<class In>(std::type_identity<In>) {
      with_unsigned_type(out_.width, [&]<class Out>(std::type_identity<Out>) {
        if constexpr (sizeof(In) <= sizeof(Out)) run(summands<In, Out>(extent));
      });
    });
  }

 private:
  template <class In, class Out>
  [[nodiscard]] Summands<In, Out> summands(Extent extent) const {
    Summands<In, Out> sum{{}, in_.as<In>(), out_.as<Out>(), {}, kind_ == Scan::exclusive, extent};
    sum.start =
        sum.is_integer && initial_ < 0 ? static_cast<Out>(static_cast<Index>(initial_)) : static_cast<Out>(initial_);
    if constexpr (std::is_integral_v<Out>) {
      const auto sign = [](Type type, Index width) {
        return static_cast<Out>(std::uint64_t{is_signed_integer(type)} << (8 * width - 1));
      };
      sum.input_sign = sign(in_.type, in_.width);
      sum.addend_sign = sign(in_.type, out_.width);
      sum.sum_sign = sign(out_.type, out_.width);
      sum.needs_total = kind_ == Scan::inclusive || options_.total.place;
      sum.too_large = alarm_unless_safe(extent);
    }
    return sum;
  }

  [[nodiscard]] Alarm alarm_unless_safe(Extent extent) const {
    const Range each(in_.type);
    const Range sums(out_.type);
    if (sums.holds(initial_ + extent.most * each.least) && sums.holds(initial_ + extent.most * each.greatest)) {
      return {};
    }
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
