// A table as the writer's kernels see it, and the text of each of its cells.
#pragma once

#include "common/date_text.hpp"
#include "common/float_text.hpp"
#include "common/string_text.hpp"
#include "core/number_types.hpp"

namespace trommel::detail {

struct WrittenColumn {
  Type type;
  const void* values;
  const Index* offsets;           // of strings of variable width
  Index stride;                   // of those of fixed width
  const std::uint32_t* validity;  // null without nulls

  [[nodiscard]] KOKKOS_FUNCTION bool is_text() const { return type == Type::string || type == Type::fixed_string; }
  [[nodiscard]] KOKKOS_FUNCTION bool has(Index row) const { return validity == nullptr || test_bit(validity, row); }

  template <class T>
  [[nodiscard]] KOKKOS_FUNCTION T value(Index row) const {
    return static_cast<const T*>(values)[row];
  }

  [[nodiscard]] KOKKOS_FUNCTION spell::String string(Index row) const {
    const char* bytes = static_cast<const char*>(values);
    if (type == Type::string) return {bytes + offsets[row], bytes + offsets[row + 1]};
    return {bytes + row * stride, bytes + (row + 1) * stride, true};
  }
};

struct WrittenCell {
  Index row;
  Index column;
};

struct WrittenTable {
  /// The most that spell_piece gives, with room to spare for other types than strings.
  static constexpr Index longest_value = 32;
  static constexpr Index longest_string_piece = 2 * spell::Piece::string_bytes + 3;

  const WrittenColumn* columns;
  Index column_count;
  Index marked_column;  // holds "" in a row of nulls, which would otherwise read as an empty line
  char delimiter;
  const PowerOfFive* powers;

  [[nodiscard]] KOKKOS_FUNCTION Index piece_count(WrittenCell cell) const {
    const WrittenColumn& column = columns[cell.column];
    return column.is_text() && column.has(cell.row) ? column.string(cell.row).piece_count() : 1;
  }

  /// A cell's last piece ends with the delimiter or the line feed. Returns false if the value has no spelling.
  template <class Sink>
  KOKKOS_FUNCTION bool spell_piece(Sink& out, WrittenCell cell, spell::Piece piece) const {
    const WrittenColumn& column = columns[cell.column];
    if (column.has(cell.row)) {
      if (!spell_value(out, column, cell.row, piece)) return false;
    } else if (cell.column == marked_column && is_all_null(cell.row)) {
      spell::literal(out, "\"\"");
    }
    if (piece.is_last()) out.put(cell.column == column_count - 1 ? '\n' : delimiter);
    return true;
  }

 private:
  [[nodiscard]] KOKKOS_FUNCTION bool is_all_null(Index row) const {
    for (Index c = 0; c < column_count; ++c) {
      if (columns[c].has(row)) return false;
    }
    return true;
  }

  template <class Sink>
  KOKKOS_FUNCTION bool spell_value(Sink& out, const WrittenColumn& column, Index row, spell::Piece piece) const {
    if (column.is_text()) return spell::string(out, column.string(row), piece, delimiter);
    if (column.type == Type::date) return spell::date(out, column.value<std::int32_t>(row));
    if (column.type == Type::timestamp) return spell::timestamp(out, column.value<std::int64_t>(row));
    with_number_type(column.type, [&](auto zero) { spell_number(out, column.value<decltype(zero)>(row)); });
    return true;
  }

  template <class Sink, class T>
  KOKKOS_FUNCTION void spell_number(Sink& out, T value) const {
    if constexpr (std::is_same_v<T, bool>) {
      spell::literal(out, value ? "true" : "false");
    } else if constexpr (std::is_floating_point_v<T>) {
      spell::floating(out, value, powers);
    } else if constexpr (std::is_signed_v<T>) {
      spell::signed_integer(out, value);
    } else {
      spell::unsigned_integer(out, value);
    }
  }
};

}  // namespace trommel::detail
