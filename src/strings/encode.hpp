// The encoders for keys that `encode` has checked.
#pragma once

#include <trommel/strings.hpp>

#include "core/call.hpp"

namespace trommel::detail {

/// For integers of 32 or 64 bits.
Encoded encode_integers(Call& call, const std::vector<Input>& keys);

/// For any keys but strings, with their nulls.
Encoded encode_numbers(Call& call, std::span<const Column> keys);

/// Uninitialised, and just wide enough.
inline Column make_codes(const Call& call, const Column& dictionary, Index rows) {
  const bool is_narrow = dictionary.size <= std::numeric_limits<std::int32_t>::max();
  return call.make_column("code", is_narrow ? Type::int32 : Type::int64, rows);
}

}  // namespace trommel::detail
