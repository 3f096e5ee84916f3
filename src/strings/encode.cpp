// Checks the keys, and encodes strings: one row leads all those with its key, and only the leaders are sorted.
#include "strings/encode.hpp"

#include "rows/move.hpp"
#include "select/selection.hpp"
#include "sort/by_columns.hpp"
#include "strings/concatenate.hpp"
#include "strings/convert.hpp"
#include "strings/gather.hpp"
#include "strings/groups.hpp"

namespace trommel {

using namespace detail;

namespace {

template <class Row>
struct IsLeader {
  const Row* leaders;

  KOKKOS_FUNCTION bool operator()(Index row) const { return leaders[row] == row; }
};

template <class Row>
struct RankKeys {
  const Row* order;
  Row* ranks;

  KOKKOS_FUNCTION void operator()(Index rank) const { ranks[order[rank]] = static_cast<Row>(rank); }
};

template <class Row>
struct LookUpLeaders {
  const Row* leaders;
  RowSet leading;
  const Row* ranks;  // of the leaders, in the order of their rows
  Output codes;

  KOKKOS_FUNCTION void operator()(Index row) const {
    const Index leader = leaders[row];
    store_integer(codes.data, codes.width == 8, row, leader == no_row ? 0 : ranks[leading.rank(leader)]);
  }
};

/// `all` holds the rows of `keys`, end to end.
template <class Row>
Encoded encode_strings(Call& call, std::span<const Column> keys, const Column& all) {
  auto* leaders = call.take<Row>(all.size);
  find_leaders(call, as_key(call, all), leaders);
  const IsLeader<Row> is_leader{leaders};
  const Compaction leading = select_counted(call, marker_of<Context>(is_leader), all.size);
  const Index count = leading.kept.most;
  auto* list = call.take<Row>(count);
  list_kept(call, leading, list);

  const auto gathered = [&](const Row* rows, const Column& from, Storage storage) {
    return gather_columns(call, {indices_into(from.size, rows), count, false}, {&from, 1}, storage).front();
  };
  const Column distinct = gathered(list, all, Storage::scratch);
  auto* order = call.take<Row>(count);
  const OrderedColumn by{as_key(call, distinct)};
  order_rows(call, {&by, 1}, {order, count, sizeof(Row), type_of<Row>(), call.memory()});
  Encoded encoded{gathered(order, variable_width(call, distinct, Storage::scratch), Storage::own), {}};
  encoded.dictionary.name = "key";

  Row* ranks = list;
  for_each(call, "trommel::rank_keys", count, RankKeys<Row>{order, ranks});
  for (const Column& column : keys) {
    Column& codes = encoded.codes.emplace_back(make_codes(call, encoded.dictionary, column.size));
    for_each(call, "trommel::look_up_leaders", column.size,
             LookUpLeaders<Row>{leaders, leading.selection, ranks, codes});
    share_nulls(column, codes);
    leaders += column.size;
  }
  return encoded;
}

Encoded encode_strings(Call& call, std::span<const Column> keys) {
  const Column all = keys.size() == 1 ? keys.front() : concatenate_columns(call, keys, Storage::scratch);
  Encoded encoded;
  with_row_number(all.size, [&]<class Row>(Row) { encoded = encode_strings<Row>(call, keys, all); });
  return encoded;
}

}  // namespace

Encoded encode(const ContextRef& context, const std::vector<ColumnRef>& keys) {
  Call call(context, "trommel::encode");
  if (keys.empty()) call.fail("keys has no column");
  const Type first = keys.front().type;
  for (Index k = 0; k < std::ssize(keys); ++k) {
    const Type type = keys[k].type;
    call.require_accessible(concat(Argument{"keys", k}), keys[k].memory);
    as_key(call, keys[k]);
    if (type != first && !(is_integer(type) && is_integer(first)) && !(is_text(type) && is_text(first))) {
      call.fail("keys[", k, "] holds ", name_of(type), ", but keys[0] holds ", name_of(first));
    }
  }
  const std::vector<Column> columns(keys.begin(), keys.end());
  Encoded encoded = is_text(first) ? encode_strings(call, columns) : encode_numbers(call, columns);
  call.wait();
  return encoded;
}

}  // namespace trommel
