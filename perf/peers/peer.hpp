#pragma once

#include <functional>
#include <string>

namespace trommel::perf {

/// What a user would call otherwise, on the same arrays.
struct Peer {
  std::string name;
  std::function<void()> run;
  std::function<void()> restore = [] {};                 // its input, before each run and outside the timing
  std::function<bool()> is_right = [] { return true; };  // after a run
};

}  // namespace trommel::perf
