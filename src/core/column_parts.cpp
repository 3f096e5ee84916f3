#include "core/column_parts.hpp"

#include "core/number_types.hpp"
#include "core/reduce.hpp"

namespace trommel::detail {
namespace {

struct CountValid {
  const std::uint64_t* words;
  Index rows;

  KOKKOS_FUNCTION void operator()(Index word, Index& valid) const {
    valid += count_ones(words[word] & low_bits(rows - 64 * word));
  }
};

KeyColumn::Kind kind_of(Type type) {
  using enum KeyColumn::Kind;
  if (is_text(type)) return text;
  if (is_floating(type)) return floating;
  return is_signed_integer(stored_as(type)) ? signed_integer : unsigned_integer;
}

}  // namespace

KeyColumn as_key(const Call& call, const Column& column) {
  call.require_accessible(describe(column), column.memory);
  if (column.type == Type::opaque) call.fail(describe(column), " must hold numbers or strings to be a key");
  return {values_of(column),   column.type == Type::string ? offsets_of(column) : nullptr,
          validity_of(column), column.size,
          column.width(),      kind_of(column.type)};
}

std::string describe(const Column& column, std::string_view unnamed) {
  return column.name.empty() ? std::string(unnamed) : "the column " + in_quotes(column.name);
}

void count_nulls(const Call& call, Column& column) {
  const CountValid count{static_cast<const std::uint64_t*>(column.validity.get()), column.size};
  Index valid = 0;
  reduce(call, "trommel::count_nulls", ceil_div(column.size, 64), count, valid);
  column.null_count = column.size - valid;
  if (column.null_count == 0) column.validity.reset();
}

}  // namespace trommel::detail
