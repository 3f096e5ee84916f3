// Values pass through the widest type of their kind, so three kernels serve all pairs of types.
#include <array>
#include <charconv>
#include <trommel/cast.hpp>
#include <trommel/detail/for_each.hpp>

#include "common/exact_cast.hpp"
#include "core/atomics.hpp"
#include "core/call.hpp"
#include "core/number_types.hpp"

namespace trommel {

using namespace detail;

namespace {

/// A host thread takes a run that is worth branching on the types for. On a GPU, neighbours take neighbouring values.
template <class Space>
constexpr Index run_length = is_host<Space> ? 128 : 1;

template <class Wide>
KOKKOS_FORCEINLINE_FUNCTION void widen(const void* from, Type type, Index first, Index count, Wide* values) {
  with_number_type(type, [&](auto zero) {
    using From = decltype(zero);
    if constexpr (std::is_same_v<Widened<From>, Wide>) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number
      for (Index i = 0; i < count; ++i) values[i] = static_cast<const From*>(from)[first + i];
    }
  });
}

template <class Wide, Index Length>
struct CastRuns {
  Input from;
  Output to;
  FirstFault* inexact;

  KOKKOS_FUNCTION void operator()(Index run) const {
    const Index first = run * Length;
    const Index count = Length == 1 ? 1 : min_of(Length, from.size - first);
    Wide values[Length];
    widen(from.data, from.type, first, count, values);
    with_number_type(to.type, [&](auto zero) {
      auto* narrow = static_cast<decltype(zero)*>(to.data) + first;
      Index i = 0;
      while (i < count && cast_exactly(values[i], narrow[i])) ++i;
      if (i < count) inexact->report<KokkosAtomics>(first + i);
    });
  }
};

template <class Wide>
std::string fetch_number(const Call& call, const Input& array, Index row) {
  alignas(Wide) std::array<char, sizeof(Wide)> bytes{};
  call.fetch(array.as<char>() + row * array.width, std::span(bytes.data(), array.width));
  Wide value{};
  widen(bytes.data(), array.type, 0, 1, &value);
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

template <class Wide>
void cast_through(Call& call, std::string_view name, const Input& from, const Output& to) {
  auto* inexact = call.take_filled<FirstFault>(1, 0xff);
  std::visit(
      [&]<class Space>(const Space& exec) {
        constexpr Index length = run_length<Space>;
        for_each(exec, "trommel::cast_runs", ceil_div(from.size, length), CastRuns<Wide, length>{from, to, inexact});
      },
      call.space());
  if (const FirstFault fault = call.fetch(inexact); fault.found()) {
    call.fail("row ", fault.index(), " of ", name, " is ", fetch_number<Wide>(call, from, fault.index()), ", which ",
              name_of(to.type), " cannot hold");
  }
}

void require_castable(const Call& call, std::string_view name, const Input& from, Type type) {
  call.require_accessible(name, from.memory);
  if (!is_number(from.type)) call.fail(name, " must hold numbers or bool, not ", name_of(from.type));
  if (!is_number(type)) call.fail("the result must hold numbers or bool, not ", name_of(type));
}

void cast_values(Call& call, std::string_view name, const Input& from, const Output& to) {
  if (from.type == to.type) {
    copy(call.space(), to.data, from.data, from.size * from.width);
    call.wait();
  } else if (is_floating(from.type)) {
    cast_through<double>(call, name, from, to);
  } else if (is_signed_integer(from.type)) {
    cast_through<std::int64_t>(call, name, from, to);
  } else {
    cast_through<std::uint64_t>(call, name, from, to);
  }
}

Column cast_to_column(Call& call, std::string_view name, const Input& from, Type type) {
  require_castable(call, name, from, type);
  Column result = call.make_column("", type, from.size);
  cast_values(call, name, from, result);
  return result;
}

}  // namespace

void cast(const ContextRef& context, Input from, Output to) {
  Call call(context, "trommel::cast");
  require_castable(call, "from", from, to.type);
  call.require_accessible("to", to.memory);
  if (to.size < from.size) call.fail("to has ", counted(to.size, "row"), ", but needs ", from.size);
  call.require_apart("to", to, "from", from);
  cast_values(call, "from", from, to);
}

Column cast(const ContextRef& context, Input from, Type type) {
  Call call(context, "trommel::cast");
  return cast_to_column(call, "from", from, type);
}

Column cast(const ContextRef& context, const Column& from, Type type) {
  Call call(context, "trommel::cast");
  // A null's value is zero, which every type holds.
  const Input values(from.values.get(), from.size, from.width(), from.type, from.memory);
  Column result = cast_to_column(call, "the column " + in_quotes(from.name), values, type);
  result.name = from.name;
  if (from.null_count > 0) {
    result.null_count = from.null_count;
    result.validity = allocate(call.space(), "trommel::column", validity_bytes(from.size));
    copy(call.space(), result.validity.get(), from.validity.get(), validity_bytes(from.size));
    call.wait();
  }
  return result;
}

}  // namespace trommel
