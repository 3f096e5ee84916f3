// Plain columns are copied and then written to. For the others, row numbers are scattered, and the rows then gathered.
#include "rows/scatter.hpp"

#include <trommel/table_rows.hpp>

#include "rows/move.hpp"
#include "strings/concatenate.hpp"
#include "strings/gather.hpp"

namespace trommel::detail {
namespace {

bool moves_directly(const Column& from, const Column& onto) {
  return is_plain(from) && is_plain(onto) && from.width() == onto.width();
}

std::vector<Column> scatter_onto(Call& call, const Input& targets, std::span<const Column> from,
                                 std::span<const Column> onto) {
  call.require_indices("targets", targets);
  if (onto.empty()) return {};
  const Index rows = onto.front().size;
  if (targets.size != from.front().size) {
    call.fail("targets has ", counted(targets.size, "row"), ", but from has ", from.front().size);
  }

  std::vector<Column> results(onto.size());
  std::vector<ColumnPair> pairs;
  for (std::size_t c = 0; c < onto.size(); ++c) {
    if (!moves_directly(from[c], onto[c])) continue;
    results[c] = concatenate_columns(call, onto.subspan(c, 1), Storage::own);
    if (onto[c].width() > 0) pairs.push_back({values_of(from[c]), values_of(results[c]), onto[c].width()});
  }
  // The rows of `from` are numbered after those of `onto`.
  RowIndices sources{};
  if (pairs.size() < onto.size()) {
    with_row_number(rows + targets.size, [&]<class Row>(Row) {
      auto* numbers = call.take<Row>(rows + targets.size);
      number_rows(call, numbers, sizeof(Row), rows + targets.size);
      pairs.push_back(pair_of(numbers + rows, numbers));
      sources = indices_into(rows + targets.size, numbers);
    });
  }
  {
    const auto frame = call.frame();
    const Alarm out_of_range =
        call.alarm_for_range("targets", targets, [rows] { return "onto has " + counted(rows, "row"); });
    scatter_columns(call, {as_integers(targets), rows, out_of_range}, {targets.size}, pairs);
    call.conclude();
  }

  for (std::size_t c = 0; c < onto.size(); ++c) {
    if (moves_directly(from[c], onto[c])) continue;
    const auto frame = call.frame();
    const std::vector parts{onto[c], from[c]};
    const Column both = concatenate_columns(call, parts, Storage::scratch);
    results[c] = gather_columns(call, {sources, rows, false}, {&both, 1}).front();
  }
  return results;
}

}  // namespace

Column scattered(const ContextRef& context, Input targets, const Column& from, const Column& onto) {
  Call call(context, "trommel::scatter");
  require_alike(call, {"from"}, from, {"onto"}, onto);
  return scatter_onto(call, targets, {&from, 1}, {&onto, 1}).front();
}

Table scattered(const ContextRef& context, Input targets, const Table& from, const Table& onto) {
  Call call(context, "trommel::scatter");
  require_alike(call, {"from"}, from, {"onto"}, onto);
  return Table(scatter_onto(call, targets, from.columns(), onto.columns()));
}

}  // namespace trommel::detail
