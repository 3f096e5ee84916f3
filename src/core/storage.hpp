// Columns that a call returns, and those that are only a step on its way.
#pragma once

#include "core/column_parts.hpp"

namespace trommel::detail {

enum class Storage : std::uint8_t {
  own,     ///< allocated, for a result
  scratch  ///< valid until the innermost frame ends, so that a warm context allocates nothing for it
};

inline Buffer unowned(const void* data) { return {Buffer(), const_cast<void*>(data)}; }

/// Refuses a result, which `what` describes, of more bytes than are free in the space's memory or than `most`.
/// The size may be beyond any integer's range.
void require_memory(const Call& call, double bytes, const std::function<std::string()>& what,
                    std::optional<Index> most = {});

/// Whether that would pass.
bool has_memory(const Call& call, double bytes, std::optional<Index> most = {});

/// Uninitialised. Refuses more than is free, before it is allocated.
Buffer make_buffer(Call& call, Storage storage, Index bytes);

/// Uninitialised, and without nulls. Strings of variable width get room for their offsets, and not yet for their bytes.
Column make_column(Call& call, Storage storage, std::string name, Type type, Index rows, Index stride = 0);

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
