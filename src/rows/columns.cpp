#include "rows/columns.hpp"

namespace trommel::detail {
namespace {

std::string describe_rows(const Input& array) {
  const std::string each = concat(name_of(array.component), " of ", counted(array.width, "byte"));
  return array.planes == 1 ? each : concat(array.planes, " components in LayoutLeft, each ", each);
}

}  // namespace

void Arguments::add(Argument argument, const Input& array, bool is_written) {
  if (!can_access(call_.memory(), array.memory)) call_.require_accessible(concat(argument), array.memory);
  for (Index plane = 0; plane < array.planes && array.size * array.width > 0; ++plane) {
    const auto begin = reinterpret_cast<std::uintptr_t>(array.plane(plane));
    planes_.push_back({begin, begin + array.size * array.width, argument, is_written});
  }
}

void Arguments::add_lengths(Argument from_argument, const Input& from, Argument to_argument, const Output& to) {
  if (!first_input_) {
    first_input_ = from_argument;
    columns_.from_rows = from.size;
  } else if (from.size != columns_.from_rows) {
    call_.fail(from_argument, " has ", counted(from.size, "row"), ", but ", *first_input_, " has ", columns_.from_rows);
  }
  if (to.size < columns_.to_rows) {
    columns_.to_rows = to.size;
    columns_.shortest = to_argument;
  }
}

void Arguments::add_pairs(const Input& from, const Output& to) {
  for (Index plane = 0; plane < from.planes && from.width > 0; ++plane) {
    columns_.pairs.push_back({from.plane(plane), to.plane(plane), from.width});
  }
}

void Arguments::reduce(Argument from_argument, const Input& from, Argument to_argument, const Output& to) {
  read(from_argument, from);
  write(to_argument, to);
  add_lengths(from_argument, from, to_argument, to);
}

void Arguments::move(Argument from_argument, const Input& from, Argument to_argument, const Output& to) {
  reduce(from_argument, from, to_argument, to);
  if (stored_as(from.component) != stored_as(to.component) || from.width != to.width || from.planes != to.planes) {
    call_.fail(from_argument, " holds ", describe_rows(from), ", but ", to_argument, " holds ", describe_rows(to));
  }
  add_pairs(from, to);
}

void Arguments::move(const std::vector<Input>& from, const std::vector<Output>& to) {
  if (from.size() != to.size()) {
    call_.fail("from has ", counted(std::ssize(from), "column"), ", but to has ", to.size());
  }
  for (Index c = 0; c < std::ssize(from); ++c) move({"from", c}, from[c], {"to", c}, to[c]);
}

void Arguments::move_in_place(const std::vector<Output>& columns) {
  for (Index c = 0; c < std::ssize(columns); ++c) {
    write({"columns", c}, columns[c]);
    add_lengths({"columns", c}, columns[c], {"columns", c}, columns[c]);
    add_pairs(columns[c], columns[c]);
  }
}

void Arguments::require_rows_of(const char* argument, const Input& array) const {
  if (first_input_ && columns_.from_rows != array.size) {
    call_.fail(argument, " has ", counted(array.size, "row"), ", but ", *first_input_, " has ", columns_.from_rows);
  }
}

Columns Arguments::finish() {
  // In order of address, a plane overlaps an earlier one only if it overlaps that which ends last.
  std::ranges::sort(planes_, {}, [](const Plane& plane) { return std::pair(plane.begin, plane.argument.element); });
  const Plane* last[2] = {};  // of those read, and of those written
  for (const Plane& plane : planes_) {
    for (const Plane* other : last) {
      if (other == nullptr || other->end <= plane.begin || !(plane.is_written || other->is_written)) continue;
      const auto& [written, under] = plane.is_written ? std::pair(&plane, other) : std::pair(other, &plane);
      call_.fail(written->argument, " overlaps ", under->argument);
    }
    const Plane*& of_kind = last[plane.is_written ? 1 : 0];
    if (of_kind == nullptr || plane.end > of_kind->end) of_kind = &plane;
  }
  return std::move(columns_);
}

}  // namespace trommel::detail
