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
template <class Void>
struct Array {
  Void* data;
  Index size;
  Index width;
  Type type;
  Memory memory;

  Array(Void* data, Index size, Index width, Type type, Memory memory)
      : data(data), size(size), width(width), type(type), memory(memory) {}

  template <class T, class... Properties>
  Array(const Kokkos::View<T, Properties...>& view)
      : Array(const_cast<void*>(static_cast<const void*>(view.data())), static_cast<Index>(view.size()),
              sizeof(*view.data()), type_of<typename Kokkos::View<T, Properties...>::value_type>(),
              memory_of<typename Kokkos::View<T, Properties...>::memory_space>()) {
    using View = Kokkos::View<T, Properties...>;
    static_assert(View::rank() == 1, "trommel: pass a View of rank 1");
    static_assert(std::is_trivially_copyable_v<typename View::value_type>,
                  "trommel: a View's elements must be trivially copyable");
    static_assert(std::is_const_v<Void> || !std::is_const_v<typename View::value_type>,
                  "trommel: an output cannot be a View of const");
    if (view.size() > 1 && !view.span_is_contiguous()) {
      throw Error("trommel: the View \"" + view.label() + "\" is strided; copy it into a contiguous one");
    }
  }

  template <class T>
  [[nodiscard]] auto* as() const {
    return static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(data);
  }
};

}  // namespace detail

/// An array that a call reads: a contiguous View of rank 1, or a fixed-width Column without nulls.
using Input = detail::Array<const void>;

/// An array that a call writes.
using Output = detail::Array<void>;

}  // namespace trommel
