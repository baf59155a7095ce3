#!/usr/bin/env bash
# Builds the kernel for each target named, or for all, and compares every tick of the golden corpus with the
# stored hashes. Run it on x86-64.
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

all_targets=(gcc-fast-math clang-fast-math aarch64 s390x wasm windows boost-wide gcc-unoptimised clang-unoptimised)
root=$PWD/build/cross

# Sets `options` for CMake, `flags` for the compiler, and `runner` to what starts the program.
describe() {
  options=() flags=-O1 runner=()
  case $1 in
    gcc-unoptimised) options=(-DCMAKE_CXX_COMPILER=g++) flags=-O0 ;;
    gcc-fast-math) options=(-DCMAKE_CXX_COMPILER=g++) flags="-O2 -ffast-math -DNDEBUG" ;;
    clang-unoptimised) options=(-DCMAKE_CXX_COMPILER=clang++-22) flags=-O0 ;;
    clang-fast-math) options=(-DCMAKE_CXX_COMPILER=clang++-22) flags="-O3 -ffast-math -DNDEBUG" ;;
    boost-wide) options=(-DCMAKE_CXX_COMPILER=clang++-22) flags="-O1 -DCAROM_PORTABLE_WIDE" ;;
    aarch64 | s390x)
      options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_CXX_COMPILER="$1-linux-gnu-g++" -DCMAKE_EXE_LINKER_FLAGS=-static)
      runner=("qemu-$1")
      ;;
    wasm)
      options=(--toolchain /usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake
        -DCMAKE_EXE_LINKER_FLAGS="-sSINGLE_FILE=1 -sNODERAWFS=1 -sALLOW_MEMORY_GROWTH=1 -sEXIT_RUNTIME=1")
      flags="-O1 -fexceptions" runner=(node)
      ;;
    windows)
      options=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix
        -DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix)
      flags=-O0
      ;;
    *) echo "There is no target called $1. There are: ${all_targets[*]}" >&2 && exit 2 ;;
  esac
  [[ ${options[0]} == -DCMAKE_CXX_COMPILER=* ]] || options+=(-DCAROM_HEADERS="$root/headers")
}

check() {
  local folder=$root/$1 program
  describe "$1"
  # Each step is chained, since `set -e` does not reach into a function whose status is tested.
  cmake -S . -B "$folder" -G Ninja "${options[@]}" -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="$flags" \
    -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DCAROM_KERNEL_ONLY=ON \
    -DCAROM_WARNINGS_AS_ERRORS=OFF >"$folder.log" 2>&1 &&
    cmake --build "$folder" --parallel 1 >>"$folder.log" 2>&1 || return 1
  if [[ $1 == windows ]]; then
    echo "compiles and links; not run"
    return
  fi
  program=$folder/bin/carom_golden
  [[ $1 != wasm ]] || program+=.js
  "${runner[@]}" "$program" check tests/golden 2>>"$folder.log"
}

if [[ ${1:-} == --one ]]; then
  if result=$(check "$2"); then printf '%-18s %s\n' "$2" "$result" && exit; fi
  printf '%-18s FAILED; the end of %s:\n%s\n' "$2" "$root/$2.log" "$(tail -n 30 "$root/$2.log")"
  exit 1
fi

(($# > 0)) || set -- "${all_targets[@]}"
for target; do describe "$target"; done
need_packages cross

# The libraries' headers suit every target, but the C library's beside them in /usr/include do not.
mkdir -p "$root/headers"
ln -sf /usr/include/{boost,hwy,xxhash.h} "$root/headers"
export NODE_PATH=/usr/share/nodejs # Emscripten's own scripts need Debian's modules.
echo '{"type": "commonjs"}' >"$root/package.json" # Or Node would go by the project's own.

printf '%s\n' "$@" | xargs -n 1 -P "${JOBS:-$(getconf _NPROCESSORS_ONLN)}" scripts/cross.sh --one || exit 1
echo "All targets agree."
