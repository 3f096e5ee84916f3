#include <trommel/column_ref.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/steps.hpp"
#include "core/storage.hpp"

namespace trommel {

using namespace detail;

namespace {

struct CheckStart {
  const Index* offsets;
  Index chars;
  Alarm out_of_order;

  KOKKOS_FUNCTION void operator()(Index i) const {
    const bool is_valid = i == 0 ? offsets[i] == 0 : offsets[i] >= offsets[i - 1] && offsets[i] <= chars;
    if (!is_valid) out_of_order.raise<KokkosAtomics>(i);
  }
};

}  // namespace

ColumnRef::ColumnRef(const Input& array) {
  if (array.planes != 1) throw Error("trommel: a View of rank 2 is a column only if it holds char, in LayoutRight");
  if (array.type == Type::opaque || array.type == Type::string) {
    throw Error(concat("trommel: a column holds numbers or fixed-width strings, not ", name_of(array.type), " rows of ",
                       counted(array.width, "byte")));
  }
  type = array.type;
  memory = array.memory;
  size = array.size;
  stride = type == Type::fixed_string ? array.width : 0;
  values = unowned(array.data);
}

Column detail::as_strings(const ContextRef& context, std::string name, Input offsets, Input chars) {
  Call call(context, "trommel::as_strings");
  call.require_accessible("offsets", offsets.memory);
  call.require_accessible("chars", chars.memory);
  if (offsets.type != Type::int64) call.fail("offsets must hold int64, not ", name_of(offsets.type));
  if (chars.width * chars.planes != 1) {
    call.fail("chars must hold single bytes, not ", name_of(chars.type), " of ", chars.width * chars.planes);
  }
  require_room(call, {"offsets"}, offsets.size, 1);

  const Alarm out_of_order = call.alarm_for_range("offsets", offsets, [bytes = chars.size] {
    return "offsets must start at 0 and never fall, and chars has " + counted(bytes, "byte");
  });
  for_each(call, "trommel::check_offsets", offsets.size, CheckStart{offsets.as<Index>(), chars.size, out_of_order});
  call.conclude();

  Column column;
  column.name = std::move(name);
  column.type = Type::string;
  column.memory = offsets.memory == Memory::shared ? chars.memory : offsets.memory;
  column.size = offsets.size - 1;
  column.values = unowned(chars.data);
  column.offsets = unowned(offsets.data);
  return column;
}

}  // namespace trommel
