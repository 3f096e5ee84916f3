// Putting columns end to end, for the other calls.
#pragma once

#include "core/storage.hpp"

namespace trommel::detail {

/// Checks that the space can reach two columns, and that their rows go together: they have one type, or are strings.
void require_alike(const Call& call, Argument argument, const Column& column, Argument other_argument,
                   const Column& other);

/// The same for each pair of columns, which also have one name.
void require_alike(const Call& call, Argument argument, const Table& table, Argument other_argument,
                   const Table& other);

/// Of one or more parts that are alike. Waits for the sizes of strings, but not for the copy.
Column concatenate_columns(Call& call, std::span<const Column> parts, Storage storage);

}  // namespace trommel::detail
