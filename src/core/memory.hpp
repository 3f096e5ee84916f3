// Allocation and copying on an instance of any space, so that code which only manages memory need not be a template.
#pragma once

#include <trommel/table.hpp>

namespace trommel::detail {

enum class Place : std::uint8_t {
  own,     ///< the space's own memory
  host,    ///< ordinary host memory
  staging  ///< host memory that the space copies from and to quickly: pinned, for a GPU
};

constexpr Index huge_page_bytes = Index{2} << 20;

/// Throws Error when memory runs out. `label` must outlive the buffer.
Buffer allocate(const AnySpace& space, const char* label, Index bytes, Place place = Place::own);

void wait_for(const AnySpace& space);

/// These are ordered on the instance, and do not wait. The source must stay as it is until they have run.
void copy(const AnySpace& space, void* to, const void* from, Index bytes);
void copy_to_host(const AnySpace& space, void* to, const void* from, Index bytes);
void copy_from_host(const AnySpace& space, void* to, const void* from, Index bytes);
void fill(const AnySpace& space, void* to, unsigned char value, Index bytes);

constexpr bool can_access(Memory reader, Memory memory) {
  return memory == Memory::shared || reader == Memory::shared || memory == reader;
}

constexpr const char* name_of(Memory memory) { return memory == Memory::device ? "device memory" : "host memory"; }
using trommel::name_of;

/// A validity bitmap's size, padded so that kernels can use whole words.
constexpr Index validity_bytes(Index rows) { return (rows + 63) / 64 * 8; }

}  // namespace trommel::detail
