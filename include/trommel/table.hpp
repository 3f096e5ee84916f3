#pragma once

#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <trommel/array.hpp>
#include <trommel/context.hpp>
#include <vector>

namespace trommel {

/// Memory with shared ownership. Release it before Kokkos::finalize, as you would a View.
using Buffer = std::shared_ptr<void>;

/// Named values of one type, in Arrow's layout. Like a View, a copy shares the data.
struct Column {
  std::string name;
  Type type = Type::int64;
  Memory memory = Memory::host;
  Index size = 0;
  Index null_count = 0;
  Index stride = 0;  ///< fixed-width strings only: the bytes of a row
  Buffer values;     ///< the values, zero where null; for strings, their bytes end to end
  Buffer offsets;    ///< strings only: where each starts in `values`, and the last ends (size + 1 of int64)
  Buffer validity;   ///< with nulls only: a bit for each row, lowest first, clear where null

  /// The bytes of one value; 0 for strings of variable width.
  [[nodiscard]] Index width() const { return type == Type::fixed_string ? stride : width_of(type); }

  /// These throw for strings of variable width, and for a column with nulls.
  operator Input() const;
  operator Output() const;

  /// Single rows, of a column in host memory (see to_host). Fixed-width text ends before its trailing zeros.
  [[nodiscard]] bool is_null(Index row) const;
  [[nodiscard]] std::string_view text(Index row) const;
  template <class T>
  [[nodiscard]] T value(Index row) const {
    require_host_row(row, type_of<T>());
    return static_cast<const T*>(values.get())[row];
  }

 private:
  void require_host_row(Index row, Type wanted) const;
};

/// Columns of equal length.
class Table {
 public:
  Table() = default;
  explicit Table(std::vector<Column> columns);

  [[nodiscard]] Index rows() const { return columns_.empty() ? 0 : columns_.front().size; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

  /// The column of that name, or else the only one that has it when case is ignored. A miss lists the names.
  const Column& operator[](std::string_view name) const;

 private:
  std::vector<Column> columns_;
};

/// An uninitialised fixed-width column in the context's memory.
Column make_column(const ContextRef& context, std::string name, Type type, Index size);

/// A copy in host memory of the first `max_rows` rows. Waits for the instance.
Table to_host(const ContextRef& context, const Table& table, Index max_rows = std::numeric_limits<Index>::max());

namespace detail {
void* viewable_data(const Column& column, Type wanted, Memory reader);
}

/// The column's values as a View, without a copy; valid while the column lives.
/// Dates are viewed as int32_t, timestamps as int64_t, and fixed-width strings as char*, which gives a View<char**>.
/// Throws if the type or the memory space differs, or if the column has nulls.
template <class T, ExecutionSpace Space>
auto view(const Space& /*exec*/, const Column& column) {
  using MemorySpace = typename Space::memory_space;
  constexpr Type type = std::is_same_v<T, char*> || std::is_same_v<T, const char*> ? Type::fixed_string : type_of<T>();
  static_assert(type != Type::opaque, "trommel::view: T must be an integer type, bool, float, double or char*");
  void* data = detail::viewable_data(column, type, detail::memory_of<MemorySpace>());
  if constexpr (type == Type::fixed_string) {
    return Kokkos::View<T*, Kokkos::LayoutRight, MemorySpace>(static_cast<T>(data), column.size, column.stride);
  } else {
    return Kokkos::View<T*, MemorySpace>(static_cast<T*>(data), column.size);
  }
}

}  // namespace trommel
