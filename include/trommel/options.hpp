// Options of the calls that scan, select and move rows. With them, a chain of such calls never waits for its instance.
#pragma once

#include <optional>
#include <trommel/array.hpp>

namespace trommel {

/// When a call reports a fault that only its kernels can find, such as an index out of range.
enum class Check : std::uint8_t {
  now,   ///< it waits, and throws
  later  ///< it returns at once, and Context::check throws, without the offending value; needs a Context
};

struct RowOptions {
  /// A View of one Index, in the space's memory: only that many rows, from the first, take part. The call checks it.
  std::optional<Input> size{};
  Check check = Check::now;
};

/// For calls that keep some of the rows.
struct SelectOptions {
  std::optional<Input> size{};
  /// A View of one Index, in the space's memory, which may be `size`. It gets the number of rows kept, and the call
  /// returns `count_not_fetched` instead of waiting for it.
  std::optional<Output> count{};
  Check check = Check::now;
};

constexpr Index count_not_fetched = -1;

/// Where a scan leaves its total: a View of one element, or a variable. It waits if the space cannot write there.
struct Total {
  std::optional<Output> place{};

  Total() = default;
  Total(const Output& array) : place(array) {}

  template <class... Properties>
  Total(const Kokkos::View<Properties...>& view) : place(view) {}

  template <class T>
    requires(std::is_trivially_copyable_v<T> && !std::is_const_v<T> && !std::is_convertible_v<T, Output> &&
             !std::is_same_v<T, Total>)
  Total(T& variable) : place(Output(&variable, 1, sizeof(T), type_of<T>(), Memory::host)) {}
};

struct ScanOptions {
  Total total{};  ///< the initial value and all elements, combined
  std::optional<Input> size{};
  Check check = Check::now;
};

}  // namespace trommel
