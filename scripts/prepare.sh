# Installs packages and builds, for ./lockstep, ./test and .ci/run. Prints only to standard error.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=${LOCKSTEP_BUILD:-$root/build}
readonly root build could_not_run=3

give_up() {
  printf 'lockstep: %s\n' "$1" >&2
  exit "$could_not_run"
}

# Installs what is missing of the named groups in packages.txt. Without dpkg, CMake says what it lacks.
install_packages() {
  command -v dpkg-query >/dev/null || return 0
  local group package installed wanted=() missing=()
  while read -r group package _; do
    if [[ " $* " == *" $group "* ]]; then wanted+=("$package"); fi
  done <"$root/scripts/packages.txt"
  installed=$(dpkg-query --show --showformat='${db:Status-Status}:${Package} ' "${wanted[@]}" \
    2>/dev/null) || true
  for package in "${wanted[@]}"; do
    if [[ " $installed" != *" installed:$package "* ]]; then missing+=("$package"); fi
  done
  ((${#missing[@]} > 0)) || return 0

  local as_root=()
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || sudo -v; }; then
      give_up "packages are missing. As root, run:
  apt-get update && apt-get install --no-install-recommends ${missing[*]}"
    fi
  fi
  printf 'lockstep: installing %s\n' "${missing[*]}" >&2
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One unreachable source fails the update, and the packages may well come from another.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install --no-install-recommends "${missing[@]}" </dev/null >/dev/null ||
    give_up "could not install ${missing[*]}"
}

# Asking the driver is slow, so each machine that shares the build directory asks once.
cuda_architectures() {
  local cards=$build/cards-of-$HOSTNAME.txt
  if [[ -z ${CUDAARCHS:-} ]] && command -v nvidia-smi >/dev/null; then
    [[ -s $cards ]] || nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
      grep -E '^[0-9]+\.[0-9]$' | tr -d . | sort -u | paste -sd ';' | grep . >"$cards" || true
    if [[ -s $cards ]]; then cat "$cards" && return; fi
  fi
  echo "${CUDAARCHS:-90}"
}

# CMake remembers its compilers, so start afresh when nvcc or the card has changed.
configure() {
  local nvcc architectures toolchain stamp=$build/toolchain.txt
  nvcc=$(command -v "${CUDACXX:-nvcc}") || [[ -z ${CUDACXX:-} ]] ||
    give_up "CUDACXX names $CUDACXX, which is not a program"
  architectures=$(cuda_architectures)
  toolchain="$root $nvcc $architectures ${CXX:-}"
  if [[ -f $stamp && -f $build/build.ninja && $(<"$stamp") == "$toolchain" ]]; then return 0; fi
  local cuda=(-DLOCKSTEP_CUDA=OFF)
  if [[ -n $nvcc ]]; then
    cuda=("-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_ARCHITECTURES=$architectures")
  fi
  cmake --fresh -S "$root" -B "$build" -G Ninja -DLOCKSTEP_TESTS=OFF "${cuda[@]}" || return
  echo "$toolchain" >"$stamp"
}

enable_tests() {
  grep -q '^LOCKSTEP_TESTS:BOOL=ON' "$build/CMakeCache.txt" || cmake -DLOCKSTEP_TESTS=ON "$build"
}

is_up_to_date() {
  [[ $(ninja -C "$build" -n "$1" 2>&1) == *"no work to do"* ]]
}

# Brings a target up to date, silently if it already is. Every target but the program needs the tests.
build_target() {
  if ! mkdir -p "$build" 2>/dev/null || [[ ! -w $build ]]; then
    is_up_to_date "$1" || give_up "cannot write $build; set LOCKSTEP_BUILD to another directory"
    return 0
  fi
  (
    flock 9
    configure || exit
    if [[ $1 != lockstep ]]; then enable_tests || exit; fi
    is_up_to_date "$1" || ninja -C "$build" -j "$(nproc)" "$1"
  ) 9>"$build/lock" </dev/null >&2 || give_up "the build failed"
}

# clang_tidy BUILD [ARGUMENT...]: with that build's own commands, less the options that only GCC knows.
clang_tidy() {
  mkdir -p "$1/lint"
  sed -E 's/ (--param=tsan-[^ ]*|-fno-extern-tls-init|-mstringop-strategy=[^ ]*)//g' \
    "$1/compile_commands.json" >"$1/lint/compile_commands.json"
  run-clang-tidy-22 -quiet -j "$(nproc)" -p "$1/lint" -config-file "$root/.clang-tidy" \
    -source-filter '.*\.cpp$' "${@:2}"
}
