#include "support/checks.hpp"

#include "support/columns.hpp"

namespace trommel::perf {
namespace {

template <class T>
KOKKOS_FUNCTION int three_way(T a, T b) {
  return static_cast<int>(a > b) - static_cast<int>(a < b);
}

/// A Column that a kernel can read.
struct Cells {
  Type type{};
  Index size = 0;
  Index stride = 0;
  const void* values = nullptr;
  const Index* offsets = nullptr;
  const std::uint8_t* validity = nullptr;

  [[nodiscard]] KOKKOS_FUNCTION bool has(Index row) const { return row >= 0 && row < size; }

  [[nodiscard]] KOKKOS_FUNCTION bool is_null(Index row) const {
    return validity != nullptr && (validity[row / 8] >> row % 8 & 1) == 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION Index integer(Index row) const {
    if (is_null(row)) return -1;
    return type == Type::int32 ? as<int>()[row] : as<Index>()[row];
  }

  /// Of two values that are not null.
  [[nodiscard]] KOKKOS_FUNCTION int compare(Index row, const Cells& other, Index its_row) const {
    if (type == Type::float64) return three_way(as<double>()[row], other.as<double>()[its_row]);
    if (type == Type::int32 || type == Type::int64) return three_way(integer(row), other.integer(its_row));
    const std::uint8_t* text = as<std::uint8_t>() + start(row);
    const std::uint8_t* its_text = other.as<std::uint8_t>() + other.start(its_row);
    const Index length = start(row + 1) - start(row);
    const Index its_length = other.start(its_row + 1) - other.start(its_row);
    for (Index at = 0; at < Kokkos::min(length, its_length); ++at) {
      if (text[at] != its_text[at]) return three_way(text[at], its_text[at]);
    }
    return three_way(length, its_length);
  }

  [[nodiscard]] KOKKOS_FUNCTION Index start(Index row) const {
    return offsets != nullptr ? offsets[row] : row * stride;
  }

  template <class T>
  [[nodiscard]] KOKKOS_FUNCTION const T* as() const {
    return static_cast<const T*>(values);
  }
};

Cells cells_of(const Column& column) {
  return {column.type,
          column.size,
          column.stride,
          column.values.get(),
          data_of<Index>(column.offsets),
          data_of<std::uint8_t>(column.validity)};
}

struct IsGathered {
  Cells rows;
  Cells from;
  Cells to;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    const Index row = rows.integer(i);
    if (row != -1 && !from.has(row)) return false;
    if (row == -1 || from.is_null(row)) return to.is_null(i);
    return !to.is_null(i) && from.compare(row, to, i) == 0;
  }
};

/// Ties go by row number, so an order that rises everywhere names no row twice.
struct IsInOrder {
  Cells order;
  Kokkos::Array<Cells, 3> keys{};
  Kokkos::Array<bool, 3> descends{};
  int key_count = 0;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    const Index row = order.integer(i);
    if (i == 0 || !order.has(row)) return order.has(row);
    const Index before = order.integer(i - 1);
    if (!order.has(before)) return false;
    for (int k = 0; k < key_count; ++k) {
      const Cells& key = keys[k];
      if (key.is_null(before) != key.is_null(row)) return key.is_null(row);
      const int sign = key.is_null(row) ? 0 : key.compare(row, key, before);
      if (sign != 0) return (sign < 0) == descends[k];
    }
    return before < row;
  }
};

struct IsPair {
  Cells left_ids;
  Cells right_ids;
  Cells left;
  Cells right;
  bool keeps_left;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    const Index row = left.integer(i);
    const Index match = right.integer(i);
    const Index before = i == 0 ? -1 : left.integer(i - 1);
    if (!left_ids.has(row) || row < before) return false;
    if (row == before && (right.integer(i - 1) == -1 || match <= right.integer(i - 1))) return false;
    if (keeps_left && (row > before + 1 || (i == left.size - 1 && row != left_ids.size - 1))) return false;
    if (match == -1) return keeps_left;
    return right_ids.has(match) && left_ids.integer(row) == right_ids.integer(match);
  }
};

struct IsRow {
  Cells rows;

  KOKKOS_FUNCTION bool operator()(Index i) const { return rows.integer(i) >= 0; }
};

struct IsUsedEntry {
  Cells dictionary;
  const int* uses;

  KOKKOS_FUNCTION bool operator()(Index i) const {
    return uses[i] > 0 && (i == 0 || dictionary.compare(i - 1, dictionary, i) < 0);
  }
};

struct Tally {
  Cells ids;
  int* counts;

  KOKKOS_FUNCTION void operator()(Index row) const { Kokkos::atomic_inc(counts + ids.integer(row)); }
};

struct AddMatches {
  Cells ids;
  Cells counts;

  KOKKOS_FUNCTION void operator()(Index row, Index& sum) const {
    if (counts.has(ids.integer(row))) sum += counts.integer(ids.integer(row));
  }
};

/// How often each id occurs. All are below `limit`.
Column occurrences(Context& context, const Column& ids, Index limit) {
  Column counts = make_column(context, "counts", Type::int32, limit);
  std::visit([&](const auto& exec) { Kokkos::deep_copy(exec, view<int>(exec, counts), 0); }, context.space());
  for_each_row(context, ids.size, Tally{cells_of(ids), data_of<int>(counts.values)});
  return counts;
}

}  // namespace

bool is_gathered(Context& context, const Column& rows, const Column& from, const Column& to) {
  return to.size == rows.size && to.type == from.type &&
         holds_for_rows(context, rows.size, IsGathered{cells_of(rows), cells_of(from), cells_of(to)});
}

bool is_sorted_order(Context& context, const Column& order, const Table& table, const std::vector<SortKey>& by) {
  IsInOrder is_in_order{cells_of(order)};
  for (const SortKey& key : by) {
    is_in_order.keys[is_in_order.key_count] = cells_of(table[key.column]);
    is_in_order.descends[is_in_order.key_count++] = key.direction == Direction::descending;
  }
  return order.size == table.rows() && holds_for_rows(context, order.size, is_in_order);
}

bool is_encoded(Context& context, const Column& keys, const Column& dictionary, const Column& codes) {
  if (!is_gathered(context, codes, dictionary, keys)) return false;
  const Column uses = occurrences(context, codes, dictionary.size);
  return holds_for_rows(context, dictionary.size, IsUsedEntry{cells_of(dictionary), data_of<int>(uses.values)});
}

Index count_matches(Context& context, const JoinIds& ids) {
  const bool is_left_shorter = ids.left.size < ids.right.size;
  const Column& shorter = is_left_shorter ? ids.left : ids.right;
  const Column& longer = is_left_shorter ? ids.right : ids.left;
  const Column counts = occurrences(context, shorter, shorter.size);
  return sum_of_rows(context, longer.size, AddMatches{cells_of(longer), cells_of(counts)});
}

bool is_joined(Context& context, const JoinIds& ids, const RowPairs& pairs, Join how) {
  // Pairs that rise are distinct, so if all match and there are enough, none is missing.
  const IsPair is_pair{cells_of(ids.left), cells_of(ids.right), cells_of(pairs.left), cells_of(pairs.right),
                       how == Join::left};
  return pairs.left.size == pairs.right.size && holds_for_rows(context, pairs.left.size, is_pair) &&
         count_rows(context, pairs.right.size, IsRow{is_pair.right}) == count_matches(context, ids);
}

}  // namespace trommel::perf
