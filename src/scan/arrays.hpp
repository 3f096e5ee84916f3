// What the scans, with keys and without, ask of their arrays.
#pragma once

#include "core/call.hpp"

namespace trommel::detail {

/// Both can be reached, and `out` is either apart from `in` or the very same elements.
void require_scan_arrays(const Call& call, const Input& in, const Output& out);

/// Integers and bool sum into integers at least as wide, and floats into floats at least as wide.
void require_summable(const Call& call, Argument in_name, Type in, Argument out_name, Type out);

}  // namespace trommel::detail
