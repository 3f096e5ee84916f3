// Row movement for the other families.
#pragma once

#include "core/call.hpp"

namespace trommel::detail {

/// Checks that columns pair up by type, can be reached, and that no output overlaps another array of the call.
void require_column_pairs(const Call& call, std::string_view selector_name, const Input& selector,
                          const std::vector<Input>& from, const std::vector<Output>& to);

/// trommel::gather, on columns that pair up. Returns where the verdict on the indices will be, without waiting for it.
const FirstFault* gather_rows(Call& call, const Input& indices, const std::vector<Input>& from,
                              const std::vector<Output>& to);

}  // namespace trommel::detail
