#pragma once

#include <trommel/array.hpp>
#include <trommel/context.hpp>
#include <vector>

namespace trommel {

/// to[c][i] = from[c][indices[i]], for each column c. Indices are integers of 32 or 64 bits. A signed index of -1
/// gathers zeros, and any other out of range is an error. Waits for that verdict. Needs no scratch to speak of.
void gather(const ContextRef& context, Input indices, const std::vector<Input>& from, const std::vector<Output>& to);

}  // namespace trommel
