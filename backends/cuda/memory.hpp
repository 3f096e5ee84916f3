#pragma once

#include <trommel/types.hpp>

namespace trommel::cuda {

Index free_bytes(int device);

}  // namespace trommel::cuda
