// Converting strings, for the other calls and families.
#pragma once

#include "core/storage.hpp"

namespace trommel::detail {

/// Strings of fixed width without their trailing zeros, with the same name and nulls. Any other column is returned as
/// it is. Waits for the size, but not for the bytes.
Column variable_width(Call& call, const Column& column, Storage storage = Storage::own);

}  // namespace trommel::detail
