// Up to 1,024 ways take one digit pass over all columns. More take two over the destinations and the row numbers, which
// the columns then follow.
#include <trommel/select.hpp>

#include "common/bisect.hpp"
#include "core/atomics.hpp"
#include "core/extent.hpp"
#include "core/steps.hpp"
#include "rows/digit_pass.hpp"
#include "rows/move.hpp"

namespace trommel {

using namespace detail;

namespace {

struct Offsets {
  void* data;
  bool is_wide;
  Index ways;
  Index room;
  Alarm too_short;

  /// If the rows do not fit, none moves, and every group is empty.
  KOKKOS_FUNCTION void set(Index way, Index offset, Index total) const {
    store_integer(data, is_wide, way, total <= room ? offset : 0);
    if (way == ways && total > room) too_short.raise<KokkosAtomics>(total);
  }
};

struct CopyOffset {
  DigitPass pass;
  Offsets offsets;

  KOKKOS_FUNCTION void operator()(Index way) const { offsets.set(way, pass.start(way, 0), pass.total()); }
};

struct FindOffset {
  Digits sorted;
  Extent extent;
  Offsets offsets;

  KOKKOS_FUNCTION void operator()(Index way) const {
    sorted.with_keys([&](const auto* keys) {
      const Index begin = first_where(extent.size(), [&](Index row) { return static_cast<Index>(keys[row]) >= way; });
      offsets.set(way, begin, extent.size());
    });
  }
};

void partition_at_once(Call& call, const Digits& digits, Extent extent, const Columns& columns,
                       const Offsets& offsets) {
  const DigitPass pass = count_digits(call, digits, extent, columns.to_rows);
  for_each(call, "trommel::copy_offsets", offsets.ways + 1, CopyOffset{pass, offsets});
  move_by_digit(call, pass, columns.pairs);
}

template <class Number>
void partition_in_passes(Call& call, Digits digits, Extent extent, const Columns& columns, const Offsets& offsets) {
  const int digit_bits = (std::bit_width(digits.count - 1) + 1) / 2;
  auto* order = call.take<Number>(extent.most);
  number_rows(call, order, sizeof *order, extent.most);
  for (const int shift : {0, digit_bits}) {
    digits.shift = shift;
    digits.count = 1U << digit_bits;
    digits.mask = digits.count - 1;
    char* keys = call.take<char>(extent.most * digits.key_width);
    auto* rows = call.take<Number>(extent.most);
    const DigitPass pass = count_digits(call, digits, extent, extent.most);
    move_by_digit(
        call, pass,
        std::array{ColumnPair{static_cast<const char*>(digits.keys), keys, digits.key_width}, pair_of(order, rows)});
    digits.keys = keys;
    order = rows;
    extent = moved_by(pass);
  }
  for_each(call, "trommel::find_offsets", offsets.ways + 1, FindOffset{digits, extent, offsets});
  gather_rows(call, indices_into(extent.most, order), unless_raised(call, extent, offsets.too_short), columns.pairs);
}

void require_ways(const Call& call, Index ways) {
  if (ways < 1 || ways > most_partitions) call.fail("ways is ", ways, ", but must be from 1 to ", most_partitions);
}

void partition(Call& call, const Input& destinations, Index ways, const std::vector<Input>& from,
               const std::vector<Output>& to, const Output& offsets, const std::optional<Input>& size) {
  if (destinations.type != Type::boolean && !is_integer(destinations.type)) {
    call.fail("destinations must hold integers, not ", name_of(destinations.type));
  }
  call.require_indices("offsets", offsets);
  call.require_to_hold("offsets", offsets, destinations.size);
  require_room(call, {"offsets"}, offsets.size, ways + 1);
  Arguments arguments(call);
  arguments.read({"destinations"}, destinations);
  arguments.move(from, to);
  arguments.require_rows_of("destinations", destinations);
  arguments.write({"offsets"}, offsets);
  const Columns columns = arguments.finish();

  const Extent extent = extent_of(call, size, destinations.size);
  const Alarm out_of_range =
      call.alarm_for_range("destinations", destinations, [ways] { return concat("ways is ", ways); });
  const Alarm too_short =
      columns.to_rows < extent.most ? alarm_for_room(call, columns.shortest, columns.to_rows) : Alarm{};
  const Digits digits =
      digits_below(ways, destinations.data, destinations.width, is_signed_integer(destinations.type), out_of_range);
  const Offsets result{offsets.data, offsets.width == 8, ways, columns.to_rows, too_short};
  if (ways <= most_digits) return partition_at_once(call, digits, extent, columns, result);
  with_row_number(extent.most,
                  [&]<class Number>(Number) { partition_in_passes<Number>(call, digits, extent, columns, result); });
}

}  // namespace

void partition_by(const ContextRef& context, Input destinations, Index ways, const std::vector<Input>& from,
                  const std::vector<Output>& to, Output offsets, const RowOptions& options) {
  Call call(context, "trommel::partition_by", options.check);
  require_ways(call, ways);
  partition(call, destinations, ways, from, to, offsets, options.size);
  call.conclude();
}

std::vector<Index> partition_by(const ContextRef& context, Input destinations, Index ways,
                                const std::vector<Input>& from, const std::vector<Output>& to,
                                const RowOptions& options) {
  Call call(context, "trommel::partition_by", options.check);
  require_ways(call, ways);
  auto* offsets = call.take<Index>(ways + 1);
  partition(call, destinations, ways, from, to, {offsets, ways + 1, sizeof(Index), Type::int64, call.memory()},
            options.size);
  std::vector<Index> fetched(ways + 1);
  call.fetch<Index>(offsets, fetched);
  call.conclude();
  return fetched;
}

}  // namespace trommel
