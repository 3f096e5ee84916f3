// Exact checks that run on the context's space and use nothing of what they check. Columns hold int32, int64, doubles
// or strings. In a column of row numbers, -1 or a null stands for no row.
#pragma once

#include <trommel/join.hpp>
#include <trommel/table_rows.hpp>

namespace trommel::perf {

bool is_gathered(Context& context, const Column& rows, const Column& from, const Column& to);

/// Whether `order` is that of a stable sort by up to three keys, with nulls last.
bool is_sorted_order(Context& context, const Column& order, const Table& table, const std::vector<SortKey>& by);

bool is_encoded(Context& context, const Column& keys, const Column& dictionary, const Column& codes);

/// Rows match if their ids are equal. Those of the shorter side are below its length.
struct JoinIds {
  Column left;
  Column right;
};

Index count_matches(Context& context, const JoinIds& ids);

/// For inner and left joins.
bool is_joined(Context& context, const JoinIds& ids, const RowPairs& pairs, Join how = Join::inner);

}  // namespace trommel::perf
