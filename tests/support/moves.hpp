// Every call that moves a list of columns, behind one signature, so that what they have in common is tested once.
#pragma once

#include "support/cargo.hpp"

namespace trommel::test {

struct Load {
  std::vector<Input> from;
  std::vector<Output> to;  ///< the columns of a call that works in place
  Index rows;
  std::optional<Index> size{};  ///< goes in the option of that name; the indices and masks beyond it are garbage
  Check check = Check::now;
};

struct Move {
  std::string call;
  std::string variant;
  bool is_in_place;
  /// Makes the call with random indices, mask or destinations, and returns what the oracle makes of them.
  std::function<Sources(Context&, const Load&)> run;
};

std::vector<Move> moves();

/// Runs `move` on new columns of those shapes.
Verdict moves_rightly(Context& context, const Move& move, const std::vector<Shape>& shapes, Index rows,
                      std::optional<Index> size = {});

}  // namespace trommel::test
