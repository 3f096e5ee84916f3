// Columns that a call returns, and those that are only a step on its way.
#pragma once

#include "core/column_parts.hpp"

namespace trommel::detail {

enum class Storage : std::uint8_t {
  own,     ///< allocated, for a result
  scratch  ///< valid until the innermost frame ends, so that a warm context allocates nothing for it
};

inline Buffer unowned(const void* data) { return {Buffer(), const_cast<void*>(data)}; }

/// Uninitialised. Refuses more than is free, before it is allocated.
inline Buffer make_buffer(Call& call, Storage storage, Index bytes) {
  if (storage == Storage::scratch) return unowned(call.take<char>(bytes));
  require_memory(call, static_cast<double>(bytes), [] { return "the result"; });
  return allocate(call.space(), "trommel::column", bytes);
}

/// For a result that has its nulls where the input has.
inline void share_nulls(const Column& from, Column& to) {
  to.null_count = from.null_count;
  to.validity = from.validity;
}

/// Whether the values are all that there is to move.
inline bool is_plain(const Column& column) { return column.type != Type::string && column.null_count == 0; }

/// The values of a fixed-width column, even one with nulls.
inline Input array_of(const Column& column) {
  return {column.values.get(), column.size, column.width(), column.type, column.memory};
}

/// The bytes in `values`. Waits, for strings of variable width.
inline Index value_bytes(const Call& call, const Column& column) {
  return column.type == Type::string ? call.fetch(offsets_of(column) + column.size) : column.size * column.width();
}

}  // namespace trommel::detail
