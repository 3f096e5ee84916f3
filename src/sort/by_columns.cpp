// All rows start as one tie. A round gives each tied row a key of 64 bits, sorts every tie by those, and splits it
// where they differ. A row that stands alone, or has nothing left to compare, takes its place; the others form the ties
// of the next round. So later columns, and later bytes of strings, are read only where they matter.
#include "sort/by_columns.hpp"

#include <trommel/detail/kernels.hpp>

#include "common/tie_keys.hpp"
#include "core/look_ahead.hpp"
#include "rows/move.hpp"
#include "sort/sort_rows.hpp"

namespace trommel::detail {
namespace {

template <class Row>
struct alignas(16) Tie {
  Index depth;
  int level;
  Row placed_before;  // rows, which are no longer listed

  [[nodiscard]] KOKKOS_FUNCTION Progress progress() const { return {depth, level}; }
};

/// The rows that are tied, listed tie by tie.
template <class Row>
struct Ties {
  Row* rows;
  Row* tie_of;  // each entry of the list
  Row* offsets;
  Tie<Row>* ties;

  Ties(Call& call, Index size)
      : rows(call.take<Row>(size)),
        tie_of(call.take<Row>(size)),
        offsets(call.take<Row>(size / 2 + 2)),
        ties(call.take<Tie<Row>>(size / 2 + 1)) {}
};

template <class Row>
struct TieAll {
  Ties<Row> tied;
  Row size;

  KOKKOS_FUNCTION void operator()(Index row) const {
    tied.rows[row] = static_cast<Row>(row);
    tied.tie_of[row] = 0;
    if (row > 0) return;
    tied.offsets[0] = 0;
    tied.offsets[1] = size;
    tied.ties[0] = {};
  }
};

template <class Row>
struct MakeKeys {
  static constexpr int hops = 2;

  struct Entry {
    const Level* level;
    Index depth;
    Row row;
    Row tie;
  };

  const Level* levels;
  Ties<Row> tied;
  std::uint64_t* keys;

  [[nodiscard]] KOKKOS_FUNCTION Entry begin(Index i) const {
    const Row tie = tied.tie_of[i];
    return {levels + tied.ties[tie].level, tied.ties[tie].depth, tied.rows[i], tie};
  }

  void prefetch(int hop, const Entry& entry) const {
    const KeyColumn& column = entry.level->column;
    if (hop == 0) return column.prefetch_entry(entry.row);
    if (entry.level->reads_text()) trommel::prefetch(column.text(entry.row).after(entry.depth));
  }

  KOKKOS_FUNCTION void finish(Index i, const Entry& entry) const {
    // From the middle, since a list that is in order would make an end the worst choice.
    const Row pivot = tied.rows[(Index{tied.offsets[entry.tie]} + tied.offsets[entry.tie + 1]) / 2];
    keys[i] = entry.level->key(entry.row, pivot, entry.depth);
  }
};

template <class Row>
struct alignas(2 * sizeof(Row)) TieCount {
  Row rows;
  Row ties;

  KOKKOS_FUNCTION TieCount operator+(const TieCount& other) const { return {rows + other.rows, ties + other.ties}; }
};

template <class Row>
struct SplitTies : Sum<TieCount<Row>> {
  const Level* levels;
  int level_count;
  Ties<Row> tied;
  Index size;
  const std::uint64_t* keys;
  Ties<Row> next;
  void* order;
  bool is_order_wide;

  [[nodiscard]] KOKKOS_FUNCTION TieCount<Row> load(Index i) const {
    const bool is_first = i == 0 || differs_from_next(i - 1);
    const bool is_last = i + 1 == size || differs_from_next(i);
    const bool stays = !(is_first && is_last) && progress_of(i).level < level_count;
    return {stays ? 1 : 0, stays && is_first ? 1 : 0};
  }

  KOKKOS_FUNCTION void store(Index i, TieCount<Row> before, TieCount<Row> through) const {
    const Index place = tied.ties[tied.tie_of[i]].placed_before + i;
    if (i + 1 == size) next.offsets[through.ties] = through.rows;
    if (through.rows == before.rows) return store_integer(order, is_order_wide, place, tied.rows[i]);
    next.rows[before.rows] = tied.rows[i];
    next.tie_of[before.rows] = through.ties - 1;
    if (through.ties == before.ties) return;
    const Progress progress = progress_of(i);
    next.offsets[before.ties] = before.rows;
    next.ties[before.ties] = {progress.depth, progress.level, static_cast<Row>(place - before.rows)};
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool differs_from_next(Index i) const {
    return ((keys[i] ^ keys[i + 1]) | (tied.tie_of[i] ^ tied.tie_of[i + 1])) != 0;
  }

  [[nodiscard]] KOKKOS_FUNCTION Progress progress_of(Index i) const {
    const Progress before = tied.ties[tied.tie_of[i]].progress();
    return levels[before.level].after(before, keys[i]);
  }
};

std::vector<Level> levels_of(std::span<const OrderedColumn> columns) {
  std::vector<Level> levels;
  for (const auto& [keys, descending] : columns) {
    if (keys.validity != nullptr) levels.push_back({keys, 0, true});
    levels.push_back({keys, descending ? ~std::uint64_t{0} : 0, false});
  }
  return levels;
}

template <class Row>
void break_ties(Call& call, const std::vector<Level>& all_levels, Index rows, const Output& order) {
  const Level* levels = call.upload(all_levels);
  auto* keys = call.take<std::uint64_t>(rows);
  auto* still_tied = call.take<TieCount<Row>>(1);
  Ties<Row> tied(call, rows);
  Ties<Row> next(call, rows);
  for_each(call, "trommel::tie_all", rows, TieAll<Row>{tied, static_cast<Row>(rows)});
  for (TieCount<Row> count{static_cast<Row>(rows), 1}; count.rows > 0; count = call.fetch(still_tied)) {
    const auto frame = call.frame();
    for_each_looking_ahead(call, "trommel::make_keys", count.rows, MakeKeys<Row>{levels, tied, keys});
    const KeyedRows list{keys, tied.rows};
    const Segments ties{{tied.offsets, sizeof(Row) == 8, false}, count.ties};
    sort_rows(call, {{sizeof *keys}, sizeof(Row), {count.rows}, list, list, count.ties > 1 ? ties : Segments{}});
    const SplitTies<Row> split{
        {}, levels, static_cast<int>(all_levels.size()), tied, count.rows, keys, next, order.data, order.width == 8};
    scan_in_order(launch_of(call, "trommel::split_ties"), split, {count.rows}, still_tied);
    std::swap(tied, next);
  }
}

void order_numbers(Call& call, const OrderedColumn& column, const Output& order) {
  const KeyColumn& keys = column.keys;
  const KeyOrder key_order{static_cast<int>(keys.width), keys.kind == KeyColumn::Kind::signed_integer,
                           keys.kind == KeyColumn::Kind::floating, column.descending};
  const KeyedRows source{const_cast<char*>(keys.values), nullptr};
  const KeyedRows result{call.take<char>(keys.rows * keys.width), order.data};
  sort_rows(call, {key_order, static_cast<int>(order.width), {keys.rows}, source, result});
}

}  // namespace

void order_rows(Call& call, std::span<const OrderedColumn> columns, const Output& order) {
  const Index rows = columns.front().keys.rows;
  if (rows == 0) return;
  const auto frame = call.frame();
  const std::vector<Level> levels = levels_of(columns);
  if (levels.size() == 1 && !levels.front().reads_text()) return order_numbers(call, columns.front(), order);
  with_row_number(rows, [&]<class Row>(Row) { break_ties<Row>(call, levels, rows, order); });
}

}  // namespace trommel::detail
