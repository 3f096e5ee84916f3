#!/usr/bin/env bash
# Compiles all device code with nvcc, on a machine with neither a GPU nor a CUDA Kokkos.
# Debian's Kokkos ships the CUDA headers, and an overlay of its configuration turns them on. Nothing can be linked.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/common.sh

unset Kokkos_ROOT
configure trommel_tests

overlay=build/cuda-overlay
mkdir -p "$overlay"
cp "$kokkos"/include/kokkos/KokkosCore_{config.h,Config_*.hpp} "$overlay"
printf '#define %s\n' KOKKOS_ENABLE_{CUDA,SERIAL,CUDA_CONSTEXPR} KOKKOS_ARCH_HOPPER{,90} \
  'KOKKOS_IMPL_ARCH_NVIDIA_GPU 90' >>"$overlay/KokkosCore_config.h"
printf '#include <fwd/Kokkos_Fwd_%s.hpp>\n' CUDA SERIAL >>"$overlay/KokkosCore_Config_FwdBackend.hpp"
printf '#include <decl/Kokkos_Declare_%s.hpp>\n' CUDA SERIAL >>"$overlay/KokkosCore_Config_DeclareBackend.hpp"
echo '#include <setup/Kokkos_Setup_Cuda.hpp>' >>"$overlay/KokkosCore_Config_SetupBackend.hpp"

# shellcheck disable=SC2054 # the commas are nvcc's
compile=(xargs -t -P "$jobs" -I{} nvcc {} -o /dev/null -std=c++20 -arch=sm_90 --Werror=all-warnings -Iinclude -Ibackends
  -Xcompiler=-Wall,-Wextra,-Werror,-Wno-restrict)
sources cu | "${compile[@]}" -c -DTHRUST_CUB_WRAPPED_NAMESPACE=trommel_cccl
# The files of src that see Kokkos, and so nvcc, and those elsewhere that have kernels of their own. The host build has
# compiled these, so nvcc only checks their host code, in a third of the time.
{
  sed -n 's|.*"command".*-DKOKKOS_DEPENDENCE.* -c .*/\(src/.*\)",$|\1|p' "$build/compile_commands.json"
  grep -rlE --include='*.cpp' 'KOKKOS_(FUNCTION|LAMBDA)' tests perf
  ls examples/*.cpp
} |
  "${compile[@]}" -cubin -x cu --extended-lambda --expt-relaxed-constexpr -Xcompiler=-fopenmp -DDESUL_ATOMICS_ENABLE_CUDA \
    -DTROMMEL_HAS_SIMD=1 -DTROMMEL_HAS_COMPRESSION=1 \
    -I"$build/include" -Isrc -Itests -Iperf -isystem "$overlay" -isystem "$kokkos/include/kokkos" \
    -isystem "$deps/catch2/usr/include"
