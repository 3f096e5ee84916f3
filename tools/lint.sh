#!/usr/bin/env bash
# Formatting and static analysis of all code. With --fix, reformats the files first.
set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."
source tools/common.sh

# Recent enough to parse CUDA 13's headers.
llvm=22
install_packages "clang-format-$llvm" "clang-tidy-$llvm" shellcheck python3-venv

python_tools=$deps/python
if [[ ! -e $python_tools/complete ]]; then
  python3 -m venv "$python_tools"
  "$python_tools/bin/pip" install --quiet 'ruff~=0.14' 'mypy~=1.18' numpy polars scipy-stubs
  touch "$python_tools/complete"
fi

mapfile -t code < <(sources cpp hpp cu cuh)
mapfile -t python < <(sources py)
if [[ ${1:-} == --fix ]]; then
  "clang-format-$llvm" -i "${code[@]}"
  "$python_tools/bin/ruff" format --no-cache --line-length 120 "${python[@]}"
fi
"clang-format-$llvm" --dry-run --Werror "${code[@]}"
shellcheck --external-sources run .ci/run tools/*.sh
"$python_tools/bin/ruff" format --no-cache --line-length 120 --check "${python[@]}"
"$python_tools/bin/ruff" check --no-cache --line-length 120 --extend-select ANN,B,I,UP "${python[@]}"
"$python_tools/bin/mypy" --strict --cache-dir build/mypy "${python[@]}"

# Clang cannot read nvcc_wrapper's command lines, so this uses the host build.
unset Kokkos_ROOT
configure trommel_tests
tidy=(xargs -P "$jobs" -I{} "clang-tidy-$llvm" --quiet {})
# Clang's own omp.h is in a package that would displace the system's.
mkdir -p build/lint
ln -sf "$(g++ -print-file-name=include/omp.h)" build/lint/
sources cpp | "${tidy[@]}" -p "$build" --extra-arg=-isystem"$PWD/build/lint" --extra-arg=-Wno-unknown-warning-option

if command -v nvcc >/dev/null; then
  cuda=$(dirname "$(dirname "$(realpath "$(command -v nvcc)")")")
  # Clang's CUDA headers lack the streaming load and store.
  echo 'template <class T> __device__ T __ldcs(const T*); template <class T> __device__ void __stcs(T*, T);' \
    >build/lint/streaming.h
  sources cu | "${tidy[@]}" -- -x cuda --cuda-host-only --cuda-path="$cuda" -Wno-unknown-cuda-version -nocudalib \
    -std=c++20 -Iinclude -Ibackends -isystem "$cuda/include/cccl" -include build/lint/streaming.h \
    -DTHRUST_CUB_WRAPPED_NAMESPACE=trommel_cccl
else
  note "there is no nvcc, so backends/cuda was not analysed"
fi
