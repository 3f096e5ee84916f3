#pragma once

#include "common/gather.hpp"
#include "cuda/queue.hpp"

namespace trommel::cuda {

/// For words of 1, 4 and 8 bytes.
template <class Word>
void gather_words(const Queue& queue, const Gather<Word>& gather, Index words);

}  // namespace trommel::cuda
