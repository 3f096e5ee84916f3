#pragma once

#include <vector>

#include "common/nearest_float.hpp"

namespace trommel::detail {

/// The table that nearest_float needs, in host memory.
const std::vector<PowerOfFive>& powers_of_five();

}  // namespace trommel::detail
