// CUB and Thrust, with their scratch memory ready-made. Defined only in a build with CUDA.
#pragma once

#include <array>
#include <cstdint>
#include <functional>

struct CUstream_st;

namespace trommel::perf::cccl {

using Run = std::function<void()>;

Run exclusive_sum(CUstream_st* stream, const std::uint32_t* in, std::uint32_t* out, std::int64_t size);

/// These two fetch their count, as Trommel's calls do.
Run copy_odd(CUstream_st* stream, const std::uint32_t* from, std::uint32_t* to, std::int64_t size);

struct Particles {
  double* values[10];
  int* ids;
};
Run compact(CUstream_st* stream, const int* mask, Particles from, Particles to, std::int64_t size);

/// Thrust needs the width at compile time; it is one of these.
inline constexpr std::array widths{8, 16, 25, 50, 101, 255, 1023};
Run move_rows(CUstream_st* stream, bool scatters, const int* indices, const char* from, char* to, std::int64_t size,
              int width);

}  // namespace trommel::perf::cccl
