"""Builds the wheel's native module with CMake. CAROM_BUILD_DIR names a configured build tree to reuse."""

import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

ROOT = Path(__file__).resolve().parent


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


class BuildWithCMake(build_ext):
    def build_extension(self, ext: Extension) -> None:
        tree = os.environ.get("CAROM_BUILD_DIR")
        if tree is None:
            tree = self.build_temp
            pybind11 = find_spec("pybind11")
            cmake(
                "-S",
                ROOT,
                "-B",
                tree,
                f"-DPython_EXECUTABLE={sys.executable}",
                "-DCMAKE_BUILD_TYPE=Release",
                "-DCAROM_BUILD_PYTHON=ON",
                "-DCAROM_BUILD_SERVER=OFF",
                "-DCAROM_BUILD_TESTS=OFF",
                "-DCAROM_WARNINGS_AS_ERRORS=OFF",
                *(
                    [f"-Dpybind11_ROOT={Path(pybind11.origin).parent}"]
                    if pybind11 and pybind11.origin
                    else []
                ),
            )
            cmake("--build", tree, "--target", "carom_python", "--parallel", os.cpu_count() or 1)
        cmake(
            "--install", tree, "--component", "python", "--strip", "--prefix", Path(self.build_lib).resolve()
        )


setup(
    version=re.findall(r"project\(carom VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("carom._native", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
)
