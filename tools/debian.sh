# shellcheck shell=bash
# Supplies what a fresh Debian machine lacks. Packages of the installed release go into the system.
# Those of other releases are unpacked into $deps, so that they cannot disturb it.

deps=$PWD/build/deps

is_debian() { grep -qsx 'ID=debian' /etc/os-release; }

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

install_packages() {
  is_debian || return 0
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  note "installing ${missing[*]}"
  as_root apt-get -qq update >&2
  as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >&2
}

# The mirror that this machine already takes Debian from.
debian_mirror() {
  # shellcheck disable=SC2016 # apt expands the format
  local query=(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian')
  [[ -n $("${query[@]}") ]] || as_root apt-get -qq update >&2
  "${query[@]}" | sed -n 1p
}

# suite_apt SUITE PROGRAM ARGUMENT...: runs apt-get or apt-cache on one suite, with private state.
suite_apt() {
  local state=$deps/apt/$1 program=$2
  shift 2
  "$program" -qq -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state/cache" -o Dir::State::status=/dev/null \
    -o Acquire::Languages=none -o APT::Sandbox::User="$(id -un)" "$@"
}

open_suite() {
  local state=$deps/apt/$1
  mkdir -p "$state/lists/partial" "$state/cache"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $1 main" >"$state/sources.list"
  suite_apt "$1" apt-get update --error-on=any >&2
}

# unpack SUITE PREFIX PACKAGE...
unpack() {
  local suite=$1 prefix=$2 archives=$deps/apt/$1/archives archive
  shift 2
  note "unpacking $* from Debian $suite"
  rm -rf "$archives"
  mkdir -p "$archives" "$prefix"
  (cd "$archives" && suite_apt "$suite" apt-get download "$@" >&2)
  for archive in "$archives"/*.deb; do dpkg -x "$archive" "$prefix"; done
}

# Debian 12 has Catch2 v3 only among its backports.
supply_catch2() {
  if ! grep -qsx 'VERSION_CODENAME=bookworm' /etc/os-release; then
    install_packages libcatch2-dev
  elif [[ ! -e $deps/catch2/complete ]]; then
    open_suite bookworm-backports
    unpack bookworm-backports "$deps/catch2" libcatch2-dev
    touch "$deps/catch2/complete"
  fi
}

# Only sid packages a current Kokkos (OpenMP, shared).
supply_kokkos() {
  local prefix=$deps/kokkos runtime libdir targets
  [[ -e $prefix/complete ]] && return
  rm -rf "$prefix"
  open_suite sid
  runtime=$(suite_apt sid apt-cache depends libkokkos-dev | sed -n 's/.*Depends: \(libkokkos.*\)/\1/p')
  # shellcheck disable=SC2086 # one word a package
  unpack sid "$prefix" libkokkos-dev $runtime
  libdir=$prefix/usr/lib/$(gcc -print-multiarch)
  targets=$(find "$prefix" -name KokkosTargets.cmake)

  # The package names two empty archives that it omits, and its headers by an absolute path.
  ar rc "$libdir/libkokkosalgorithms.a"
  ar rc "$libdir/libkokkossimd.a"
  # shellcheck disable=SC2016 # CMake expands the variable
  sed -i 's|\([";]\)/usr/include/kokkos|\1${_IMPORT_PREFIX}/include/kokkos|g' "$targets"

  # It needs glibc 2.38. Programs that link it get a newer one through its own imported target.
  if dpkg --compare-versions "$(getconf GNU_LIBC_VERSION | cut -d' ' -f2)" lt 2.38; then
    open_suite trixie
    unpack trixie "$prefix" libc6 libstdc++6
    cat >>"$targets" <<CMAKE
set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS
  "LINKER:--dynamic-linker=$(echo "$libdir"/ld-linux-*),--disable-new-dtags,-rpath,$libdir,--allow-shlib-undefined")
CMAKE
  fi
  touch "$prefix/complete"
}
