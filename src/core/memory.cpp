#include "core/memory.hpp"

#include <algorithm>
#include <trommel/detail/for_each.hpp>

#include "core/pages.hpp"
#include "core/text.hpp"

namespace trommel::detail {
namespace {

template <class MemorySpace, class Space>
Buffer allocate_in(const Space& exec, const char* label, Index bytes) {
  // An empty array still gets an address of its own.
  const auto size = static_cast<std::size_t>(std::max<Index>(bytes, 1));
  void* data = nullptr;
  try {
    data = MemorySpace().allocate(exec, label, size);
  } catch (const std::exception&) {
    throw Error(concat(label, ": cannot allocate ", bytes, " bytes in ", MemorySpace::name(), " memory"));
  }
  // Small pages take twice as long to fault in, and ten times as long to free.
  if (std::is_same_v<MemorySpace, Kokkos::HostSpace>) advise_huge_pages(data, size, MADV_HUGEPAGE);
  return {data, [label, size](void* pointer) { MemorySpace().deallocate(label, pointer, size); }};
}

template <class MemorySpace, class Byte>
auto bytes_in(Byte* data, Index size) {
  return Kokkos::View<Byte*, MemorySpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>>(data, size);
}

template <bool ToHost, bool FromHost>
void copy_between(const AnySpace& space, void* to, const void* from, Index bytes) {
  if (bytes == 0) return;
  std::visit(
      [&]<class Space>(const Space& exec) {
        using To = std::conditional_t<ToHost, Kokkos::HostSpace, typename Space::memory_space>;
        using From = std::conditional_t<FromHost, Kokkos::HostSpace, typename Space::memory_space>;
        Kokkos::deep_copy(exec, bytes_in<To>(static_cast<char*>(to), bytes),
                          bytes_in<From>(static_cast<const char*>(from), bytes));
      },
      space);
}

}  // namespace

Buffer allocate(const AnySpace& space, const char* label, Index bytes, Place place) {
  return std::visit(
      [&]<class Space>(const Space& exec) {
        using Staging = std::conditional_t<is_host<Space>, Kokkos::HostSpace, Kokkos::SharedHostPinnedSpace>;
        if (place == Place::host) return allocate_in<Kokkos::HostSpace>(exec, label, bytes);
        if (place == Place::staging) return allocate_in<Staging>(exec, label, bytes);
        return allocate_in<typename Space::memory_space>(exec, label, bytes);
      },
      space);
}

void wait_for(const AnySpace& space) {
  std::visit([](const auto& exec) { exec.fence("trommel::wait"); }, space);
}

void copy(const AnySpace& space, void* to, const void* from, Index bytes) {
  copy_between<false, false>(space, to, from, bytes);
}

void copy_to_host(const AnySpace& space, void* to, const void* from, Index bytes) {
  copy_between<true, false>(space, to, from, bytes);
}

void copy_from_host(const AnySpace& space, void* to, const void* from, Index bytes) {
  copy_between<false, true>(space, to, from, bytes);
}

void fill(const AnySpace& space, void* to, unsigned char value, Index bytes) {
  if (bytes == 0) return;
  std::visit(
      [&]<class Space>(const Space& exec) {
        // Whole words where it can: Kokkos gives each element a thread.
        using MemorySpace = typename Space::memory_space;
        if (bytes % 8 == 0 && reinterpret_cast<std::uintptr_t>(to) % 8 == 0) {
          const std::uint64_t word = value * 0x0101010101010101U;
          Kokkos::deep_copy(exec, bytes_in<MemorySpace>(static_cast<std::uint64_t*>(to), bytes / 8), word);
        } else {
          Kokkos::deep_copy(exec, bytes_in<MemorySpace>(static_cast<unsigned char*>(to), bytes), value);
        }
      },
      space);
}

}  // namespace trommel::detail
