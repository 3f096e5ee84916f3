# shellcheck shell=bash
# Finds or supplies a Kokkos, and configures the build that goes with it. Source it from the project's root.

source tools/debian.sh

jobs=${JOBS:-$(env -u OMP_NUM_THREADS nproc)}

note() { echo "run: $*" >&2; }

fail() {
  note "$*"
  exit 1
}

explain_own_kokkos() {
  cat >&2 <<TEXT
     Install Kokkos 4.7.01 or later with C++20, from Spack or as README.md shows under "With a GPU",
     and name its prefix: Kokkos_ROOT=/path/to/kokkos ./run ${command:-build}
TEXT
}

# Sets $kokkos to a prefix and $build to the build folder.
choose_kokkos() {
  build=$PWD/build/host
  if [[ -n ${Kokkos_ROOT:-} ]]; then
    kokkos=$Kokkos_ROOT
    local config
    config=$(find -L "$kokkos" -maxdepth 5 -name KokkosConfigCommon.cmake -print -quit 2>/dev/null) || true
    [[ -n $config ]] || fail "Kokkos_ROOT is $kokkos, but no Kokkos is installed there"
    if grep -q 'set(Kokkos_DEVICES .*CUDA' "$config"; then build=$PWD/build/cuda; fi
  elif is_debian; then
    supply_kokkos
    kokkos=$deps/kokkos/usr
  else
    note "Kokkos_ROOT is not set, and only on Debian can this script supply a Kokkos."
    explain_own_kokkos
    exit 1
  fi
  if [[ $build != */cuda ]] && command -v nvcc >/dev/null; then
    note "nvcc is here, but no Kokkos with CUDA is named, so this build is for the host only. To use a GPU:"
    explain_own_kokkos
  fi
}

configure() {
  install_packages g++ cmake make ninja-build libhwy-dev zlib1g-dev libzstd-dev libcli11-dev nlohmann-json3-dev \
    libbenchmark-dev libips4o-dev
  choose_kokkos
  if is_debian; then supply_catch2; fi

  local options=(-DKokkos_ROOT="$kokkos" -DCMAKE_PREFIX_PATH="$deps/catch2/usr" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    -DTROMMEL_WARNINGS_AS_ERRORS="${CI:-false}")
  # Elsewhere than on Debian, ask for the test and benchmark libraries only once they are wanted.
  if is_debian || [[ $1 == trommel_tests ]]; then options+=(-DTROMMEL_BUILD_TESTS=ON); fi
  if is_debian || [[ $1 == trommel_bench ]]; then options+=(-DTROMMEL_BUILD_BENCHMARKS=ON); fi
  if command -v ninja >/dev/null; then options+=(-G Ninja); fi
  # A cache remembers the Kokkos that it found first.
  grep -qsx "Kokkos_ROOT:[A-Z]*=$kokkos" "$build/CMakeCache.txt" || options+=(--fresh)
  cmake -S . -B "$build" --log-level=WARNING "${options[@]}" >&2
}

build_targets() {
  configure "$1"
  cmake --build "$build" --parallel "$jobs" --target "$@" >&2
}

# sources EXTENSION...: the project's files with those extensions.
sources() {
  local extension
  for extension; do find include src backends tests perf examples -name "*.$extension" | sort; done
}
