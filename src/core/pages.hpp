#pragma once

#include <sys/mman.h>

#include "core/memory.hpp"

namespace trommel::detail {

/// Gives Linux a hint about the whole huge pages within some host memory.
inline void advise_huge_pages(void* data, std::size_t size, int advice) {
  if (std::align(huge_page_bytes, huge_page_bytes, data, size) != nullptr) {
    madvise(data, size / huge_page_bytes * huge_page_bytes, advice);
  }
}

}  // namespace trommel::detail
