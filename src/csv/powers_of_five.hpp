#pragma once

#include <vector>

#include "common/nearest_float.hpp"

namespace trommel::detail {

/// The table that reading and writing floating-point numbers need, in host memory.
const std::vector<PowerOfFive>& powers_of_five();

}  // namespace trommel::detail
