#pragma once

#include <Kokkos_Core.hpp>
#include <trommel/error.hpp>
#include <trommel/types.hpp>

namespace trommel {
namespace detail {

template <class MemorySpace>
constexpr Memory memory_of() {
  if (!Kokkos::SpaceAccessibility<Kokkos::DefaultHostExecutionSpace, MemorySpace>::accessible) return Memory::device;
  const bool has_device = !std::is_same_v<Kokkos::DefaultExecutionSpace::memory_space, Kokkos::HostSpace>;
  const bool on_device = Kokkos::SpaceAccessibility<Kokkos::DefaultExecutionSpace, MemorySpace>::accessible;
  return has_device && on_device ? Memory::shared : Memory::host;
}

/// A View with its type erased, which is what lets the library be compiled. It does not own the data.
/// Its rows lie end to end in one plane, or in LayoutLeft are split over a plane for each component.
template <class Void>
struct Array {
  Void* data;
  Index size;   // in rows
  Index width;  // of a row in one plane, in bytes
  Type type;    // of a whole row
  Memory memory;
  Type component = type;
  Index planes = 1;
  Index plane_stride = 0;  // in bytes

  Array(Void* data, Index size, Index width, Type type, Memory memory)
      : data(data), size(size), width(width), type(type), memory(memory) {}

  template <class Other>
    requires(std::is_const_v<Void> && !std::is_const_v<Other>)
  Array(const Array<Other>& other) : Array(other.data, other.size, other.width, other.type, other.memory) {
    component = other.component;
    planes = other.planes;
    plane_stride = other.plane_stride;
  }

  template <class T, class... Properties>
  Array(const Kokkos::View<T, Properties...>& view)
      : Array(const_cast<void*>(static_cast<const void*>(view.data())), static_cast<Index>(view.extent(0)),
              sizeof(*view.data()), type_of<typename Kokkos::View<T, Properties...>::value_type>(),
              memory_of<typename Kokkos::View<T, Properties...>::memory_space>()) {
    using View = Kokkos::View<T, Properties...>;
    static_assert(View::rank() <= 2, "trommel: pass a View of rank 1 or 2");
    static_assert(std::is_trivially_copyable_v<typename View::value_type>,
                  "trommel: a View's elements must be trivially copyable");
    static_assert(std::is_const_v<Void> || !std::is_const_v<typename View::value_type>,
                  "trommel: an output cannot be a View of const");
    Index row_stride = 1;
    if constexpr (View::rank() == 2) row_stride = take_components(view);
    if constexpr (View::rank() > 0) {
      if (size > 1 && view.size() > 0 && static_cast<Index>(view.stride(0)) != row_stride) fail_as_strided(view);
    }
  }

  template <class T>
  [[nodiscard]] auto* as() const {
    return static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(data);
  }

  [[nodiscard]] auto* plane(Index number) const { return as<char>() + number * plane_stride; }

 private:
  /// Returns the stride that the rows must have.
  template <class View>
  Index take_components(const View& view) {
    const auto components = static_cast<Index>(view.extent(1));
    const auto stride = static_cast<Index>(view.stride(1));
    const bool is_left = std::is_same_v<typename View::array_layout, Kokkos::LayoutLeft> || stride > 1;
    if (components != 1 && is_left) {
      planes = components;
      plane_stride = stride * width;
      type = Type::opaque;
      return 1;
    }
    width *= components;
    if (std::is_same_v<typename View::non_const_value_type, char>) {
      type = component = Type::fixed_string;
    } else if (components != 1) {
      type = Type::opaque;
    }
    return components;
  }

  template <class View>
  [[noreturn]] static void fail_as_strided(const View& view) {
    throw Error("trommel: the View \"" + view.label() + "\" is strided; copy it into a contiguous one");
  }
};

}  // namespace detail

/// An array that a call reads: a contiguous View or a range of its rows, or a fixed-width Column without nulls.
/// A View of rank 2, in either layout, is an array of rows; one of rank 0 has one element.
using Input = detail::Array<const void>;

/// An array that a call writes.
using Output = detail::Array<void>;

}  // namespace trommel
