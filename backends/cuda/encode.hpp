#pragma once

#include <trommel/detail/cuda/queue.hpp>

#include "common/integers.hpp"
#include "common/key_sets.hpp"

namespace trommel::cuda {

/// `Set` is KeyBitmap or KeyTable, and `Code` an unsigned word of 32 or 64 bits.
template <class Set>
void insert_keys(const Queue& queue, const Set& set, Integers keys, Index size);

template <class Set, class Code>
void look_up_keys(const Queue& queue, const Set& set, Integers keys, Index size, Code* codes);

}  // namespace trommel::cuda
