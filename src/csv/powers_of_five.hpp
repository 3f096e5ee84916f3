#pragma once

#include <vector>

#include "common/nearest_float.hpp"

namespace trommel::detail {

/// The table that reading and writing floating-point numbers need, in host memory.
const std::vector<PowerOfFive>& powers_of_five();

class Call;

/// The same in the call's memory, where its Context keeps it.
const PowerOfFive* powers_of_five(Call& call);

}  // namespace trommel::detail
