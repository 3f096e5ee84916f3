// Strings between fixed width, variable width and the host's std::string.
#include "strings/convert.hpp"

#include <trommel/strings.hpp>

#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/reduce.hpp"
#include "scan/scan.hpp"
#include "strings/gather.hpp"

namespace trommel {

using namespace detail;

namespace {

/// Finds where each row of fixed width ends, a segment to a thread, so that a few wide rows are shared out too.
struct MeasureRows {
  static constexpr Index segment_bytes = 512;

  KeyColumn strings;
  Divisor segments;  // of a row
  Index* lengths;    // zero at first, if there are several

  KOKKOS_FUNCTION void operator()(Index item) const {
    const Index row = segments.quotient(item);
    // The last segment goes first, since what it finds spares the others.
    const Index begin = ((row + 1) * segments.value - 1 - item) * segment_bytes;
    if (segments.value == 1) {
      lengths[row] = end_within(row, begin);
    } else if (KokkosAtomics::load(lengths + row) <= begin) {
      if (const Index end = end_within(row, begin); end > 0) Kokkos::atomic_max(lengths + row, end);
    }
  }

  /// Just after the segment's last byte that is not zero, or else 0.
  [[nodiscard]] KOKKOS_FUNCTION Index end_within(Index row, Index begin) const {
    const Text text = strings.text(row);
    const Index end = round_up(min_of(text.size, begin + segment_bytes), piece_bytes);
    for (Index at = end - piece_bytes; at >= begin; at -= piece_bytes) {
      const Piece piece = text.piece(at);
      if (piece.high != 0) return at + 16 - leading_zeros(piece.high) / 8;
      if (piece.low != 0) return at + 8 - leading_zeros(piece.low) / 8;
    }
    return 0;
  }
};

void measure_rows(const Call& call, const KeyColumn& strings, Index* lengths) {
  const Index segments = std::max<Index>(ceil_div(strings.width, MeasureRows::segment_bytes), 1);
  if (segments > 1) fill(call.space(), lengths, 0, strings.rows * Index{sizeof(Index)});
  for_each(call, "trommel::measure_rows", strings.rows * segments, MeasureRows{strings, Divisor(segments), lengths});
}

struct ListStarts {
  Index width;
  Index* starts;

  KOKKOS_FUNCTION void operator()(Index row) const { starts[row] = row * width; }
};

struct Survey {
  Index longest;
  Index first_misfit;
};

/// Finds the longest value, and the first that is longer than `width` or ends in NUL.
struct SurveyValues {
  using value_type = Survey;
  static constexpr Index none = std::numeric_limits<Index>::max();

  KeyColumn strings;
  const Index* lengths;  // for fixed width only
  Index width;

  KOKKOS_FUNCTION static void init(Survey& survey) { survey = {0, none}; }
  KOKKOS_FUNCTION static void join(Survey& survey, const Survey& other) {
    survey = {max_of(survey.longest, other.longest), min_of(survey.first_misfit, other.first_misfit)};
  }
  KOKKOS_FUNCTION void operator()(Index row, Survey& survey) const {
    const bool is_variable = strings.offsets != nullptr;
    const Index length = is_variable ? strings.offsets[row + 1] - strings.offsets[row] : lengths[row];
    const bool ends_in_nul = is_variable && length > 0 && strings.values[strings.offsets[row + 1] - 1] == 0;
    join(survey, {length, length > width || ends_in_nul ? row : Index{none}});
  }
};

/// Checks that rows of `width` can hold the values, and returns the longest one's length. Waits.
Index require_to_fit(Call& call, const Column& column, const KeyColumn& strings, Index width) {
  const auto frame = call.frame();
  Index* lengths = nullptr;
  if (strings.offsets == nullptr) {
    lengths = call.take<Index>(strings.rows);
    measure_rows(call, strings, lengths);
  }
  Survey survey{};
  reduce(call, "trommel::survey_strings", strings.rows, SurveyValues{strings, lengths, width}, survey);
  const Index row = survey.first_misfit;
  if (row == SurveyValues::none) return survey.longest;

  const Index length = lengths != nullptr ? call.fetch(lengths + row)
                                          : call.fetch(strings.offsets + row + 1) - call.fetch(strings.offsets + row);
  const std::string value = concat("row ", row, " of ", describe(column, "strings"));
  if (length > width) call.fail(value, " has ", counted(length, "byte"), ", but the width is ", width);
  call.fail(value, " ends in NUL, which the filling of a fixed width would hide");
}

/// A thread makes an aligned piece of the output, from the rows that it spans.
struct PadRows {
  KeyColumn strings;
  Divisor width;
  char* to;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Index offset = number * piece_bytes - place_in_piece(to);
    const auto begin = static_cast<int>(max_of<Index>(-offset, 0));
    const auto end = static_cast<int>(min_of<Index>(strings.rows * width.value - offset, piece_bytes));
    if (begin >= end) return;
    Piece piece{};
    for (Index row = width.quotient(offset + begin); row * width.value - offset < end; ++row) {
      const Text text = strings.text(row);
      const Index start = row * width.value - offset;  // of the row, in the piece
      const auto stop = min_of<Index>(start + min_of(text.size, width.value), end);
      const auto first = static_cast<int>(max_of<Index>(start, begin));
      if (stop <= first) continue;
      const auto last = static_cast<int>(stop);
      piece = spliced(piece, first, load_piece(text.array, text.start - start, first, last));
      if (last < piece_bytes) piece = spliced(piece, last, {});
    }
    store_piece(to, offset, piece, begin, end);
  }
};

/// Waits.
void pad_rows(const Call& call, const KeyColumn& strings, Index width, char* to) {
  if (width == 0) return;
  for_each(call, "trommel::pad_rows", pieces_for(strings.rows * width), PadRows{strings, Divisor(width), to});
  call.wait();
}

KeyColumn require_strings(const Call& call, const Column& column) {
  if (!is_text(column.type)) call.fail(describe(column), " must hold strings, not ", name_of(column.type));
  return as_key(call, column);
}

/// Bytes that the host has written, in the call's memory. Waits.
Buffer uploaded(Call& call, Buffer on_host, Index bytes) {
  if (call.memory() == Memory::host) return on_host;
  Buffer buffer = make_buffer(call, Storage::own, bytes);
  copy_from_host(call.space(), buffer.get(), on_host.get(), bytes);
  call.wait();
  return buffer;
}

}  // namespace

Column detail::variable_width(Call& call, const Column& column, Storage storage) {
  if (column.type != Type::fixed_string) return column;
  const KeyColumn strings = as_key(call, column);
  Column result = make_column(call, storage, column.name, Type::string, column.size);
  share_nulls(column, result);
  measure_rows(call, strings, offsets_of(result));
  exclusive_sum(call, offsets_of(result), column.size);
  const Index total = value_bytes(call, result);
  result.values = make_buffer(call, storage, total);

  const auto frame = call.frame();
  auto* starts = call.take<Index>(column.size);
  for_each(call, "trommel::list_starts", column.size, ListStarts{column.stride, starts});
  copy_strings(call, {strings.values, column.size * column.stride}, starts, offsets_of(result), column.size, total,
               values_of(result));
  return result;
}

Column make_strings(const ContextRef& context, std::string name, const std::vector<std::string>& values) {
  Call call(context, "trommel::make_strings");
  Column column;
  column.name = std::move(name);
  column.type = Type::string;
  column.memory = call.memory();
  column.size = std::ssize(values);

  const Index offset_bytes = (column.size + 1) * Index{sizeof(Index)};
  Buffer offsets = allocate(call.space(), "trommel::column", offset_bytes, Place::host);
  auto* starts = static_cast<Index*>(offsets.get());
  starts[0] = 0;
  for (Index row = 0; row < column.size; ++row) starts[row + 1] = starts[row] + std::ssize(values[row]);
  const Index total = starts[column.size];
  Buffer chars = allocate(call.space(), "trommel::column", total, Place::host);
  for (Index row = 0; row < column.size; ++row) {
    std::ranges::copy(values[row], static_cast<char*>(chars.get()) + starts[row]);
  }
  column.offsets = uploaded(call, std::move(offsets), offset_bytes);
  column.values = uploaded(call, std::move(chars), total);
  return column;
}

std::vector<std::string> to_strings(const ContextRef& context, const ColumnRef& strings,
                                    const std::optional<std::string>& for_null) {
  const Call call(context, "trommel::to_strings");
  require_strings(call, strings);
  call.wait();
  const Column on_host =
      strings.memory == Memory::host ? Column(strings) : to_host(context, Table({strings})).columns()[0];
  std::vector<std::string> values;
  values.reserve(on_host.size);
  for (Index row = 0; row < on_host.size; ++row) {
    if (!on_host.is_null(row)) {
      values.emplace_back(on_host.text(row));
    } else if (for_null) {
      values.push_back(*for_null);
    } else {
      call.fail("row ", row, " of ", describe(strings, "strings"), " is null, and for_null is not given");
    }
  }
  return values;
}

Column to_fixed_width(const ContextRef& context, const ColumnRef& strings, std::optional<Index> width) {
  Call call(context, "trommel::to_fixed_width");
  const KeyColumn values = require_strings(call, strings);
  if (width && *width < 1) call.fail("width is ", *width, ", but must be at least 1");
  const Index longest = require_to_fit(call, strings, values, width.value_or(std::numeric_limits<Index>::max()));
  const Index stride = width.value_or(std::max<Index>(longest, 1));
  require_memory(call, static_cast<double>(strings.size) * static_cast<double>(stride), [&] {
    return concat("the result of ", counted(strings.size, "row"), " of ", counted(stride, "byte"));
  });
  Column result = make_column(call, Storage::own, strings.name, Type::fixed_string, strings.size, stride);
  share_nulls(strings, result);
  pad_rows(call, values, stride, values_of(result));
  return result;
}

void to_fixed_width(const ContextRef& context, const ColumnRef& strings, Output to) {
  Call call(context, "trommel::to_fixed_width");
  const KeyColumn values = require_strings(call, strings);
  if (strings.null_count > 0) {
    call.fail(describe(strings), " has ", counted(strings.null_count, "null"), ", which an array cannot hold");
  }
  call.require_accessible("to", to.memory);
  if (to.type != Type::fixed_string) call.fail("to must hold rows of char in LayoutRight, not ", name_of(to.type));
  require_room(call, {"to"}, to.size, strings.size);
  const auto require_apart = [&](const void* data, Index bytes) {
    call.require_apart("to", to, "strings", {data, bytes, 1, Type::uint8, strings.memory});
  };
  require_apart(values.values, value_bytes(call, strings));
  if (values.offsets != nullptr) require_apart(values.offsets, (strings.size + 1) * Index{sizeof(Index)});
  require_to_fit(call, strings, values, to.width);
  pad_rows(call, values, to.width, to.as<char>());
}

Column to_variable_width(const ContextRef& context, const ColumnRef& strings) {
  Call call(context, "trommel::to_variable_width");
  require_strings(call, strings);
  Column result = variable_width(call, strings);
  call.wait();
  return result;
}

}  // namespace trommel
