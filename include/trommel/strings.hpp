#pragma once

#include <trommel/table.hpp>

namespace trommel {

struct Encoded {
  Column dictionary;          ///< the distinct keys, ascending: int64, or uint64 if any input is
  std::vector<Column> codes;  ///< for each input, every key's row in the dictionary: int32 where that fits, else int64
};

/// Numbers the distinct values of one or more arrays of 32- or 64-bit integers, which share a dictionary.
/// Waits for its size. Scratch: 2 bits for each integer between the least key and the greatest, if they span at most
/// 32 for each key; otherwise 25 MiB, or up to 200 bytes for each distinct key if that is more.
Encoded encode(const ContextRef& context, const std::vector<Input>& keys);

}  // namespace trommel
