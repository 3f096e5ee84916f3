// Generated columns start as ids, which say which rows are equal. A spelling then turns each id into a value.
#pragma once

#include <trommel/table.hpp>

namespace trommel::perf {

struct Draw {
  enum class Order : std::uint8_t { shuffled, ascending, uniform, zipf };

  Order order = Order::shuffled;  // the first two take each id equally often
  Index limit = 0;                // that the ids stay below; 0 for the number of rows
  Index hot_rows = 0;             // so many scattered rows have id 0 instead
  int null_percent = 0;           // so many have -1
  int seed = 0;                   // for uniform and zipf ids and for nulls
};

/// A column of int32, the same on every space. By default, a random permutation.
Column draw_ids(Context& context, Index rows, const Draw& draw);

}  // namespace trommel::perf
