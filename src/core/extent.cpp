#include "core/extent.hpp"

#include "core/atomics.hpp"
#include "core/steps.hpp"

namespace trommel::detail {
namespace {

/// The copy lets a call overwrite the View that its size came from.
struct TakeSize {
  const Index* given;
  Index most;
  Index* taken;
  Alarm out_of_range;

  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    const Index size = *given;
    const bool is_valid = size >= 0 && size <= most;
    if (!is_valid) out_of_range.raise<KokkosAtomics>(max_of<Index>(size, 0));
    *taken = is_valid ? size : 0;
  }
};

struct SizeUnlessFound {
  Extent extent;
  const FirstFault* fault;
  Index* size;

  KOKKOS_FUNCTION void operator()(Index /*only*/) const { *size = fault->found() ? 0 : extent.size(); }
};

std::string too_short(Argument output, Index room, Index needed) {
  return concat(output, " has ", counted(room, "row"), ", but needs ", needed);
}

}  // namespace

void require_one_index(const Call& call, std::string_view argument, const Input& array) {
  call.require_accessible(argument, array.memory);
  if (!is_integer(array.type) || array.width != sizeof(Index) || array.size != 1) {
    call.fail(argument, " must be a View of one 64-bit integer");
  }
  if (array.data == nullptr) call.fail(argument, " is a View that is not allocated");
}

void require_room(const Call& call, Argument output, Index room, Index needed) {
  if (room < needed) call.fail(too_short(output, room, needed));
}

Extent extent_of(Call& call, const std::optional<Input>& size, Index most) {
  return extent_within(call, size, most, {"the output"}, most);
}

Extent extent_within(Call& call, const std::optional<Input>& size, Index most, Argument output, Index room) {
  if (!size) {
    require_room(call, output, room, most);
    return {most};
  }
  require_one_index(call, "size", *size);
  const Alarm out_of_range = call.alarm([=](Index given) {
    if (given == 0) return std::string("size is negative");
    return given <= most ? too_short(output, room, given)
                         : concat("size is ", given, ", but the arrays have ", counted(most, "row"));
  });
  auto* taken = call.take<Index>(1);
  for_each(call, "trommel::take_size", 1, TakeSize{size->as<Index>(), std::min(most, room), taken, out_of_range});
  return {std::min(most, room), taken};
}

Extent unless_raised(Call& call, Extent extent, Alarm alarm) {
  if (alarm.first == nullptr) return extent;
  auto* size = call.take<Index>(1);
  for_each(call, "trommel::heed_alarm", 1, SizeUnlessFound{extent, alarm.first, size});
  return {extent.most, size};
}

Alarm alarm_for_room(Call& call, Argument output, Index room) {
  return call.alarm([=](Index needed) { return too_short(output, room, needed); });
}

}  // namespace trommel::detail
