// Plain columns in a context's memory, and the comparison of whole results with them.
#pragma once

#include "support/drawn_columns.hpp"
#include "support/guarded.hpp"

namespace trommel::test {

/// Built buffer by buffer, without the calls on strings.
Column placed(Context& context, const PlainColumn& column);
Table placed(Context& context, const PlainTable& table);
std::vector<ColumnRef> placed_keys(Context& context, const PlainTable& keys);

/// Compares name, type, memory, nulls and their count, and every byte, so also that a null is zero or empty.
Verdict holds(Context& context, const Column& found, const PlainColumn& expected);
Verdict holds(Context& context, const Table& found, const PlainTable& expected);

/// The same, for a result whose name is not specified.
Verdict holds_values(Context& context, Column found, const PlainColumn& expected);

}  // namespace trommel::test
