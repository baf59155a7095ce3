#!/usr/bin/env bash
# Formatters, linters and type checkers over every tracked file. --fix reformats instead.
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t native < <(git ls-files '*.cpp' '*.hpp' '*.c' '*.h')
if [[ ${1:-} == --fix ]]; then
  exec clang-format-22 -i "${native[@]}"
fi

clang-format-22 --dry-run --Werror "${native[@]}"
git ls-files '*.sh' dev .ci/run | xargs shellcheck --external-sources
mypy --strict scripts/mutate.py
git ls-files '*.py' '*.pyi' | xargs --no-run-if-empty flake8 --max-line-length 110
mypy bindings/python/carom examples/python/pool_break.py bench/step_from_python.py
npx eslint
npx tsc --project apps/viewer

# clang-tidy reads the sanitizer build's unity files, so that each target's headers are parsed once.
cmake --preset sanitize --log-level=WARNING -DCAROM_BUILD_TESTS=ON
cmake --build --preset sanitize --parallel "$(getconf _NPROCESSORS_ONLN)"
# Left to itself it may read the standard library of an older GCC.
gcc_folder=$(dirname "$(g++ -print-libgcc-file-name)")
run-clang-tidy-22 -quiet -p build/sanitize -extra-arg=-fno-sanitize=all -extra-arg=--gcc-install-dir="$gcc_folder" \
  '^(?!.*\.capnp\.c\+\+$)'
echo "Lint passed."
