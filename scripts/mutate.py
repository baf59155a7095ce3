#!/usr/bin/env python3
"""Shows that the tests can fail: mutate.py [FAULT...].

Puts each fault of scripts/faults.json into a copy of the kernel, alone, and names the first test that
catches it. Exits 1 if one survives. The packages of `./dev unit` must be installed.
"""

import filecmp
import json
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "build" / "mutate"
TIMEOUT_SECONDS = 300

# The golden hashes come last: they notice any change at all, and say least about what is wrong.
SUITES: dict[str, list[str]] = {
    "carom_proofs": [],
    "law_test": ["--gtest_fail_fast", "--gtest_filter=-CollideCommand.*"],
    "kernel_tests": ["--gtest_fail_fast"],
    "carom_golden": ["check", "tests/golden"],
}


@dataclass
class Fault:
    name: str
    file: str  # Within kernel/.
    old: str
    new: str
    suite: str  # The one to try first.

    def applied_to(self, text: str) -> str:
        if text.count(self.old) != 1:
            sys.exit(f"{self.name}: kernel/{self.file} has {text.count(self.old)} of {self.old!r}, not 1")
        return text.replace(self.old, self.new)


def copy_project() -> None:
    """Leaves unchanged files alone, so that a second run builds little."""
    listing = subprocess.run(["git", "ls-files"], cwd=ROOT, check=True, capture_output=True, text=True)
    for name in listing.stdout.splitlines():
        source, target = ROOT / name, COPY / name
        if not target.exists() or not filecmp.cmp(source, target, shallow=False):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
    configure = ["cmake", "--preset", "debug", "-DCAROM_WARNINGS_AS_ERRORS=OFF"]
    subprocess.run(configure, cwd=COPY, check=True, stdout=subprocess.DEVNULL)


def first_failure(suite: str) -> str | None:
    """Builds and runs one suite. A fault that does not compile shows nothing, so that ends the script."""
    build = ["cmake", "--build", "--preset", "debug", "--target", suite]
    built = subprocess.run(build, cwd=COPY, capture_output=True, text=True)
    if built.returncode != 0:
        sys.exit(f"{built.stdout}{built.stderr}\n{suite} does not build")
    command = [f"build/debug/bin/{suite}", *SUITES[suite]]
    environment = {**os.environ, "RC_PARAMS": "seed=1 noshrink=1"}
    try:
        run = subprocess.run(
            command, cwd=COPY, env=environment, capture_output=True, text=True, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        return f"{suite} never ends"
    if run.returncode == 0:
        return None
    last_test_begun = re.findall(r"\[ RUN +\] (\S+)", run.stdout)[-1:]  # For one that crashes.
    names = re.findall(r"FAILED  (?:\] )?([\w./]+)", run.stdout) or last_test_begun
    return f"{suite}: {names[0] if names else run.stderr.strip()}"


def catcher_of(fault: Fault) -> str | None:
    path = COPY / "kernel" / fault.file
    original = path.read_text()
    path.write_text(fault.applied_to(original))
    try:
        suites = sorted(SUITES, key=lambda suite: suite != fault.suite)
        return next(filter(None, map(first_failure, suites)), None)
    finally:
        path.write_text(original)


def main(wanted: list[str]) -> int:
    faults = [Fault(**entry) for entry in json.loads((ROOT / "scripts" / "faults.json").read_text())]
    if unknown := set(wanted) - {fault.name for fault in faults}:
        sys.exit(f"scripts/faults.json has no fault called {', '.join(sorted(unknown))}")
    faults = [fault for fault in faults if fault.name in wanted or not wanted]
    for fault in faults:
        fault.applied_to((ROOT / "kernel" / fault.file).read_text())

    copy_project()
    for suite in SUITES:
        if failure := first_failure(suite):
            sys.exit(f"This fails without any fault: {failure}")
    survivors = 0
    for fault in faults:
        catcher = catcher_of(fault)
        survivors += catcher is None
        print(f"{fault.name:34} {catcher or 'SURVIVED'}", flush=True)
    print(f"{len(faults) - survivors} of {len(faults)} faults caught.")
    return 1 if survivors else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
