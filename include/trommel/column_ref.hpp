// Views as columns, without a copy.
#pragma once

#include <trommel/table.hpp>

namespace trommel {

/// A Column, or an array taken as one without nulls: numbers, or fixed-width strings in LayoutRight. Like an Input, it
/// does not keep an array alive.
struct ColumnRef : Column {
  ColumnRef(const Column& column) : Column(column) {}
  ColumnRef(const Input& array);

  template <class... Properties>
  ColumnRef(const Kokkos::View<Properties...>& view) : ColumnRef(Input(view)) {}
};

namespace detail {
Column as_strings(const ContextRef& context, std::string name, Input offsets, Input chars);

/// The same memory, which `view` now keeps alive.
template <class View>
Buffer owned_by(const View& view, const Buffer& memory) {
  return {std::make_shared<View>(view), memory.get()};
}
}  // namespace detail

/// A column that shares a View's data, as another View would.
template <class... Properties>
Column as_column(std::string name, const Kokkos::View<Properties...>& view) {
  Column column = ColumnRef(view);
  column.name = std::move(name);
  column.values = detail::owned_by(view, column.values);
  return column;
}

/// The same for strings: string i is the bytes of `chars` from offsets[i] up to offsets[i + 1]. The offsets are of
/// Index, start at 0 and never fall. Waits for the verdict on them.
template <class Offsets, class Chars>
  requires(Kokkos::is_view_v<Offsets> && Kokkos::is_view_v<Chars>)
Column as_strings(const ContextRef& context, std::string name, const Offsets& offsets, const Chars& chars) {
  Column column = detail::as_strings(context, std::move(name), offsets, chars);
  column.offsets = detail::owned_by(offsets, column.offsets);
  column.values = detail::owned_by(chars, column.values);
  return column;
}

}  // namespace trommel
