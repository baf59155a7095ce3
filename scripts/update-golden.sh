#!/usr/bin/env bash
# Rewrites every committed file that holds a hash or a snapshot. Run it only after a change of rules that was
# meant: see docs/determinism.md.
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:-release}
bin=build/bin
[[ $preset == release ]] || bin=build/$preset/bin
cmake --preset "$preset" --log-level=WARNING -DCAROM_BUILD_TESTS=ON
build() { cmake --build --preset "$preset" --target "$@"; }

build carom_golden carom_golden_record
"$bin/carom_golden_record" tests/golden
"$bin/carom_golden" write tests/golden

build match_test
CAROM_UPDATE_GOLDEN=1 "$bin/match_test" --gtest_brief=1 --gtest_filter='Golden.*'
build replay_test
"$bin/replay_test" --gtest_also_run_disabled_tests --gtest_filter=ReplaySamples.DISABLED_Write

build carom
"$bin/carom" run examples/property-checks/table.json --until-rest --record examples/property-checks/replays/opening.carom
