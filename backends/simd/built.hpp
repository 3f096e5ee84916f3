#pragma once

namespace trommel::simd {

/// If not, nothing of this back end may be called.
constexpr bool is_built = TROMMEL_HAS_SIMD;

}  // namespace trommel::simd
