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
  Buffer values;    ///< the values, zero where null; for strings, their bytes end to end
  Buffer offsets;   ///< strings only: where each starts in `values`, and the last ends (size + 1 of int64)
  Buffer validity;  ///< with nulls only: a bit for each row, lowest first, clear where null

  /// These throw for strings, and for a column with nulls.
  operator Input() const;
  operator Output() const;

  /// Single rows, of a column in host memory (see to_host).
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
/// Throws if the type or the memory space differs, or if the column has nulls.
template <class T, ExecutionSpace Space>
auto view(const Space& /*exec*/, const Column& column) {
  static_assert(type_of<T>() != Type::opaque, "trommel::view: T must be an integer type, bool, float or double");
  using MemorySpace = typename Space::memory_space;
  void* data = detail::viewable_data(column, type_of<T>(), detail::memory_of<MemorySpace>());
  return Kokkos::View<T*, MemorySpace>(static_cast<T*>(data), column.size);
}

}  // namespace trommel
