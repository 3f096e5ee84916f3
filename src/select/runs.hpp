// The frames of the calls by key, for any operator.
#pragma once

#include <trommel/custom_scan.hpp>

#include "rows/columns.hpp"

namespace trommel::detail {

void scan_runs(Call& call, const RunScanner& scanner, const Input& keys, const Input& in, const Output& out,
               const std::optional<Input>& size);

/// `arguments` has the columns to be reduced, and those for their totals, which `scanner` fills.
Index reduce_runs(Call& call, const RunScanner& scanner, const Input& keys, const Output& unique_keys,
                  Arguments& arguments, const SelectOptions& options);

}  // namespace trommel::detail
