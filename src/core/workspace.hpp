#pragma once

#include <typeindex>
#include <unordered_map>

#include "core/alarms.hpp"
#include "core/scratch.hpp"

namespace trommel::detail {

/// All that a Context keeps from one call to the next.
struct Workspace {
  Scratch scratch;
  Alarms alarms;
  Buffer staging;
  Index staging_bytes = 0;
  /// Objects that are slow to make, such as a pool of threads; one of each type.
  std::unordered_map<std::type_index, std::shared_ptr<void>> helpers;
};

}  // namespace trommel::detail
