#!/usr/bin/env bash
# fuzz.sh FUZZER [SEED_FOLDER...] runs a fuzzer briefly from a fixed seed or, given CAROM_FUZZ_SECONDS, for that
# long from a fresh one. A long run keeps its corpus beside the fuzzer, and any run leaves a crash there.
set -euo pipefail
fuzzer=$1
shift

if [[ -n ${CAROM_FUZZ_SECONDS:-} ]]; then
  corpus=$fuzzer-corpus
  mkdir -p "$corpus"
  effort=(-max_total_time="$CAROM_FUZZ_SECONDS")
else
  corpus=$(mktemp -d)
  trap 'rm -r "$corpus"' EXIT
  effort=(-seed=1 -runs=5000 -max_total_time=5)
fi
"$fuzzer" "${effort[@]}" -max_len=16384 -len_control=0 -malloc_limit_mb=256 -timeout=60 -artifact_prefix="$fuzzer-" "$corpus" "$@"
