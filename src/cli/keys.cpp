#include "keys.hpp"

#include <Kokkos_StdAlgorithms.hpp>
#include <trommel/trommel.hpp>

#include "messages.hpp"

namespace trommel::cli {
namespace {

struct IsAtLeast {
  double magnitude;
  KOKKOS_FUNCTION bool operator()(double id) const { return Kokkos::abs(id) >= magnitude && Kokkos::isfinite(id); }
};

template <class Real>
void require_unrounded_as(Context& context, const Key& key) {
  constexpr int digits = std::numeric_limits<Real>::digits;
  Column column = key.column;
  column.null_count = 0;  // their values are zero
  const bool may_be_rounded = std::visit(
      [&](const auto& exec) {
        return Kokkos::Experimental::any_of(exec, view<Real>(exec, column), IsAtLeast{std::ldexp(1.0, digits)});
      },
      context.space());
  if (!may_be_rounded) return;
  key.file.fail(how_read(column) + " and has ids of magnitude 2^" + std::to_string(digits) +
                " or more, which may have been rounded; --type " + in_quotes(column.name + "=int64") +
                ", or uint64 or string, reads their digits exactly");
}

/// Cuts the text on both sides of each string's core, which becomes piece 2 * row + 1.
struct CutAroundCores {
  const char* text;
  const Index* offsets;
  const std::uint8_t* validity;  // null if every row is valid
  Index* cuts;
  Index* cores;  // each row's piece, or -1 for a null

  KOKKOS_FUNCTION bool is_blank(Index at) const { return text[at] == ' ' || text[at] == '\t'; }

  KOKKOS_FUNCTION void operator()(Index row) const {
    Index begin = offsets[row];
    Index end = offsets[row + 1];
    while (begin < end && is_blank(begin)) ++begin;
    while (begin < end && is_blank(end - 1)) --end;
    if (row == 0) cuts[0] = 0;
    cuts[2 * row + 1] = begin;
    cuts[2 * row + 2] = end;
    const bool is_valid = validity == nullptr || ((validity[row / 8] >> (row % 8)) & 1) != 0;
    cores[row] = is_valid && begin < end ? 2 * row + 1 : -1;
  }
};

template <class T>
T* data_of(const Buffer& buffer) {
  return static_cast<T*>(buffer.get());
}

/// With the nulls of `original`, whose NA and the like are mere text in `strings`.
Column trimmed(Context& context, const Column& strings, const Column& original) {
  if (strings.size == 0) return strings;
  Column pieces = strings;
  pieces.size = 2 * strings.size;
  pieces.null_count = 0;
  pieces.validity.reset();
  pieces.offsets = make_column(context, "cuts", Type::int64, pieces.size + 1).values;
  const Column cores = make_column(context, "cores", Type::int64, strings.size);
  const CutAroundCores cut{data_of<char>(strings.values), data_of<Index>(strings.offsets),
                           original.null_count > 0 ? data_of<std::uint8_t>(original.validity) : nullptr,
                           data_of<Index>(pieces.offsets), data_of<Index>(cores.values)};
  std::visit(
      [&](const auto& exec) {
        using Policy = Kokkos::RangePolicy<std::decay_t<decltype(exec)>, Kokkos::IndexType<Index>>;
        Kokkos::parallel_for("trommel::cut_around_cores", Policy(exec, 0, strings.size), cut);
      },
      context.space());
  Column result = gather(context, cores, pieces);
  context.fence();  // before the pieces are freed
  return result;
}

}  // namespace

std::string how_read(const Column& column) {
  return "the column " + in_quotes(column.name) + " is read as " + std::string(name_of(column.type));
}

void require_unrounded(Context& context, const Key& key) {
  if (key.column.type == Type::float32) require_unrounded_as<float>(context, key);
  if (key.column.type == Type::float64) require_unrounded_as<double>(context, key);
}

Column as_integers(Context& context, const Key& key, const std::string& demand) {
  if (is_integer(key.column.type)) return key.column;
  require_unrounded(context, key);
  try {
    return cast<std::int64_t>(context, key.column);
  } catch (const Error& error) {
    key.file.fail(demand + ", but " + std::string(message_of(error)));
  }
}

Column as_trimmed_text(Context& context, const Key& key) {
  const Column& column = key.column;
  return trimmed(context,
                 is_text(column.type) ? to_variable_width(context, column) : key.file.read_as_text(context, column),
                 column);
}

}  // namespace trommel::cli
