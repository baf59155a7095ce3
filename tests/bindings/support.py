"""What the Python tests share. CTest sets CAROM_BUILD_DIR."""

import os
import re
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["CAROM_BUILD_DIR"])
PROGRAM = BUILD / "bin/carom"
POOL = SOURCE / "scenes/pool.json"

# The shot of examples/c/break.c.
BREAK = {"disk": "cue", "direction": [1, 0.01], "speed": 8}


def run(*command, status=0, **options):
    """Returns standard output or, when a failure is expected, standard error."""
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stderr if status else done.stdout


def code_blocks(page, language):
    blocks = re.findall(rf"^```{language}\n(.*?)^```", (SOURCE / "docs" / page).read_text(), re.M | re.S)
    assert blocks
    return blocks
