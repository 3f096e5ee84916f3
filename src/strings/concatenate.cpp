#include "strings/concatenate.hpp"

#include <trommel/table_rows.hpp>

#include "strings/convert.hpp"

namespace trommel {

using namespace detail;

namespace {

struct ShiftOffsets {
  const Index* from;
  Index shift;
  Index* to;

  KOKKOS_FUNCTION void operator()(Index i) const { to[i] = from[i] + shift; }
};

/// Sets the bits of one part's valid rows, a word of the result to a thread. Parts that share a word take turns.
struct AppendValidity {
  const std::uint32_t* from;  // null without nulls
  Index rows;
  int shift;  // the part's first bit, in the first word of `to`
  std::uint32_t* to;

  /// What is left in a bitmap beyond its rows does not count.
  [[nodiscard]] KOKKOS_FUNCTION std::uint64_t word(Index number) const {
    if (number < 0 || 32 * number >= rows) return 0;
    return (from != nullptr ? from[number] : ~0U) & low_bits(rows - 32 * number);
  }

  KOKKOS_FUNCTION void operator()(Index number) const {
    to[number] |= static_cast<std::uint32_t>((word(number) << 32 | word(number - 1)) >> (32 - shift));
  }
};

void append_validity(Call& call, std::span<const Column> parts, Storage storage, Column& result) {
  result.validity = make_buffer(call, storage, validity_bytes(result.size));
  auto* words = static_cast<std::uint32_t*>(result.validity.get());
  fill(call.space(), words, 0, validity_bytes(result.size));
  Index first = 0;
  for (const Column& part : parts) {
    const auto shift = static_cast<int>(first % 32);
    for_each(call, "trommel::append_validity", ceil_div(shift + part.size, 32),
             AppendValidity{validity_of(part), part.size, shift, words + first / 32});
    first += part.size;
  }
}

/// The parts have one type and width.
Column append_parts(Call& call, std::span<const Column> parts, Storage storage) {
  Column result;
  result.name = parts.front().name;
  result.type = parts.front().type;
  result.stride = parts.front().stride;
  result.memory = call.memory();
  std::vector<Index> starts{0};
  for (const Column& part : parts) {
    result.size += part.size;
    result.null_count += part.null_count;
    starts.push_back(starts.back() + value_bytes(call, part));
  }
  result.values = make_buffer(call, storage, starts.back());
  const bool has_offsets = result.type == Type::string;
  if (has_offsets) result.offsets = make_buffer(call, storage, (result.size + 1) * Index{sizeof(Index)});

  Index first = 0;
  for (std::size_t p = 0; p < parts.size(); first += parts[p++].size) {
    copy(call.space(), values_of(result) + starts[p], values_of(parts[p]), starts[p + 1] - starts[p]);
    if (!has_offsets) continue;
    for_each(call, "trommel::shift_offsets", parts[p].size + 1,
             ShiftOffsets{offsets_of(parts[p]), starts[p], offsets_of(result) + first});
  }
  if (result.null_count > 0) append_validity(call, parts, storage, result);
  return result;
}

template <class Part>
void require_parts(const Call& call, const std::vector<Part>& parts) {
  if (parts.empty()) call.fail("parts is empty, so nothing tells the result's type");
  for (Index p = 0; p < std::ssize(parts); ++p) require_alike(call, {"parts", p}, parts[p], {"parts", 0}, parts[0]);
}

}  // namespace

void detail::require_alike(const Call& call, Argument argument, const Column& column, Argument other_argument,
                           const Column& other) {
  as_key(call, column);
  as_key(call, other);
  if (column.type == other.type || (is_text(column.type) && is_text(other.type))) return;
  call.fail(describe(column), " of ", argument, " holds ", name_of(column.type), ", but that of ", other_argument,
            " holds ", name_of(other.type));
}

void detail::require_alike(const Call& call, Argument argument, const Table& table, Argument other_argument,
                           const Table& other) {
  const Index count = std::ssize(table.columns());
  if (count != std::ssize(other.columns())) {
    call.fail(argument, " has ", counted(count, "column"), ", but ", other_argument, " has ", other.columns().size());
  }
  for (Index c = 0; c < count; ++c) {
    const Column& mine = table.columns()[c];
    const Column& theirs = other.columns()[c];
    if (mine.name != theirs.name) {
      call.fail("column ", c, " of ", argument, " is named ", in_quotes(mine.name), ", but that of ", other_argument,
                " is named ", in_quotes(theirs.name));
    }
    require_alike(call, argument, mine, other_argument, theirs);
  }
}

Column detail::concatenate_columns(Call& call, std::span<const Column> parts, Storage storage) {
  const auto is_like_first = [&](const Column& part) {
    return part.type == parts.front().type && part.width() == parts.front().width();
  };
  if (std::ranges::all_of(parts, is_like_first)) return append_parts(call, parts, storage);
  std::vector<Column> strings;
  for (const Column& part : parts) strings.push_back(variable_width(call, part, Storage::scratch));
  return append_parts(call, strings, storage);
}

Column concatenate(const ContextRef& context, const std::vector<Column>& parts) {
  Call call(context, "trommel::concatenate");
  require_parts(call, parts);
  Column result = concatenate_columns(call, parts, Storage::own);
  call.wait();
  return result;
}

Table concatenate(const ContextRef& context, const std::vector<Table>& parts) {
  Call call(context, "trommel::concatenate");
  require_parts(call, parts);
  std::vector<Column> columns;
  for (std::size_t c = 0; c < parts.front().columns().size(); ++c) {
    const auto frame = call.frame();
    std::vector<Column> pieces;
    pieces.reserve(parts.size());
    for (const Table& part : parts) pieces.push_back(part.columns()[c]);
    columns.push_back(concatenate_columns(call, pieces, Storage::own));
  }
  call.wait();
  return Table(std::move(columns));
}

}  // namespace trommel
