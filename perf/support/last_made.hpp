#pragma once

#include <memory>
#include <string>

namespace trommel::perf {

/// A T made from `name`. The last one is kept, since the benchmarks of one input follow each other.
template <class T>
std::shared_ptr<const T> last_made(const std::string& name) {
  static std::string last_name;
  static std::shared_ptr<const T> last;
  if (!last || name != last_name) {
    last.reset();
    last = std::make_shared<const T>(name);
    last_name = name;
  }
  return last;
}

}  // namespace trommel::perf
