"""Uses each package from outside the checkout, with the code that docs/install.md shows."""

import json
import os
import re
import shutil
import sys

import pytest
from support import BREAK, BUILD, POOL, SOURCE, code_blocks, run

import carom

FIND_PACKAGE, FETCH_CONTENT = code_blocks("install.md", "cmake")
PROJECT = "cmake_minimum_required(VERSION 4.4)\nproject(game {})\n"
HIDDEN = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in "CapnProto CLI11 fmt GTest OpenSSL spdlog".split()
]


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after installing, so that no path of the build's can be what makes it work."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def break_hash():
    world = carom.World.load(POOL)
    world.apply(**BREAK)
    world.step_until_rest()
    return f"{world.hash:016x}"


def build_project(folder, lists, *options, languages="CXX"):
    (folder / "CMakeLists.txt").write_text(PROJECT.format(languages) + lists)
    (folder / "main.cpp").write_text(code_blocks("install.md", "cpp")[0])
    run("cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *options)
    run("cmake", "--build", folder / "build")
    return folder / "build/game"


def pkg_config(prefix, module):
    folder = next(prefix.rglob("pkgconfig"))
    flags = run("pkg-config", "--cflags", "--libs", module, env={**os.environ, "PKG_CONFIG_PATH": folder})
    return [*flags.split(), f"-Wl,-rpath,{folder.parent}"]


def test_the_kernel_alone_needs_no_other_dependency(prefix, tmp_path):
    assert run(build_project(tmp_path, FIND_PACKAGE, f"-DCMAKE_PREFIX_PATH={prefix}", *HIDDEN)) == "-1\n"


def test_a_missing_dependency_is_named(prefix, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(PROJECT.format("CXX") + "find_package(carom REQUIRED replay)")
    error = run("cmake", "-S", tmp_path, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}", *HIDDEN, status=1)
    assert "CapnProto" in error


def test_every_library_links(prefix, tmp_path):
    libraries = [
        re.sub(r"carom-(.*)-targets", r"carom::\1", p.stem) for p in prefix.rglob("carom-*-targets.cmake")
    ]
    assert {"carom::c", "carom::cli", "carom::service", "carom::testing"} < set(libraries)
    (tmp_path / "use.cpp").write_text(
        """
        #include <carom/games/stock.hpp>
        #include <carom/replay_commands.hpp>
        #include <carom/service/network_client.hpp>
        void use(carom::cli::Program& program) {
          add_replay_commands(program, carom::stock_games());
          carom::NetworkClient::join({}).value().poll();
        }"""
    )
    lists = f"""
        find_package(carom REQUIRED)
        add_executable(game main.cpp use.cpp)
        target_link_libraries(game PRIVATE {" ".join(libraries)})"""
    assert run(build_project(tmp_path, lists, f"-DCMAKE_PREFIX_PATH={prefix}")) == "-1\n"


def test_the_property_checks_example(prefix, tmp_path):
    shutil.copytree(SOURCE / "examples/property-checks", tmp_path / "source")
    run("cmake", "-S", tmp_path / "source", "-B", tmp_path, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    run(
        "ctest",
        "--no-tests=error",
        "--output-on-failure",
        cwd=tmp_path,
        env={**os.environ, "RC_PARAMS": "seed=1"},
    )


def test_c_python_and_the_program_give_one_hash(prefix, tmp_path, break_hash):
    source = shutil.copy(SOURCE / "examples/c/break.c", tmp_path)
    strict = "cc", "-pedantic", "-Wall", "-Werror"
    run(*strict, "-std=c99", "-fsyntax-only", prefix / "include/carom.h")
    run(*strict, "-std=c23", source, *pkg_config(prefix, "carom"), cwd=tmp_path)
    assert break_hash in run(
        tmp_path / "a.out", prefix / "share/carom/scenes/pool.json", tmp_path / "c.carom"
    )
    assert (
        json.loads(run(prefix / "bin/carom", "verify", tmp_path / "c.carom", "--json"))["hash"] == break_hash
    )


def test_a_c_project_finds_the_package(prefix, tmp_path):
    (tmp_path / "main.c").write_text(code_blocks("bindings.md", "c")[0])
    lists = "find_package(carom REQUIRED)\nadd_executable(game main.c)\ntarget_link_libraries(game carom::c)"
    assert (
        run(build_project(tmp_path, lists, f"-DCMAKE_PREFIX_PATH={prefix}", *HIDDEN, languages="C"))
        == "1.5\n"
    )


def test_the_c_library_exports_its_header_and_nothing_else(prefix):
    declared = set(re.findall(r"^\w.*?\b(carom_\w+)\(", (prefix / "include/carom.h").read_text(), re.M))
    symbols = run("nm", "--dynamic", "--defined-only", next(prefix.rglob("libcarom.so")))
    assert set(re.findall(r" [^A] (\w+)", symbols)) == declared


def test_pkg_config_links_the_cpp_libraries(prefix, tmp_path):
    (tmp_path / "main.cpp").write_text(
        """
        #include <carom/scene_run.hpp>
        int main() { return carom::SceneRun::create(*carom::parse_scene("{}"))->step() ? 0 : 1; }"""
    )
    run("c++", "-std=c++23", "main.cpp", *pkg_config(prefix, "carom-replay"), cwd=tmp_path)
    run(tmp_path / "a.out")


def test_fetch_content_builds_the_kernel_from_git(tmp_path):
    repository = tmp_path / "carom"
    for part in "kernel", "cmake":
        shutil.copytree(SOURCE / part, repository / part)
    shutil.copy(SOURCE / "CMakeLists.txt", repository)
    run("git", "init", "--initial-branch=main", cwd=repository)
    run("git", "add", ".", cwd=repository)
    run("git", "-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "Copy", cwd=repository)
    options = (
        f"-DCAROM_URL={repository.as_uri()}",
        "-DCMAKE_UNITY_BUILD=ON",
        "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0",
    )
    assert run(build_project(tmp_path, FETCH_CONTENT, *options, *HIDDEN)) == "-1\n"


def test_the_deb_has_everything_and_its_demo_plays(tmp_path):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (deb,) = tmp_path.glob("carom_*.deb")
    assert "libzstd1" in run("dpkg-deb", "--field", deb, "Depends")
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    names = {path.name for path in (tmp_path / "root").rglob("*")}
    assert names >= {
        "carom.h",
        "world.hpp",
        "libcarom.so.1",
        "libcarom_kernel.a",
        "carom-config.cmake",
        "carom.pc",
        "replay.capnp",
        "protocol.capnp",
        "scene.schema.json",
        "pool.json",
        "copyright",
    }
    program = tmp_path / "root/usr/bin/carom"
    assert "verifie" in run(program, "demo", cwd=tmp_path).lower()

    commands = re.findall(r"^  ([a-z]+)  ", run(program, "--help"), re.M)
    assert {"run", "serve", "view", "render"} < set(commands)
    for command in commands:
        assert re.search(rf"Example:\s+carom {command}\b", run(program, command, "--help"))


def test_the_wheel_installs(tmp_path, break_hash):
    source = tmp_path / "source"
    shutil.copytree(SOURCE / "bindings/python", source / "bindings/python")
    for name in "CMakeLists.txt", "LICENSE", "pyproject.toml", "setup.py":
        shutil.copy(SOURCE / name, source)
    offline = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    pip = sys.executable, "-m", "pip", "--disable-pip-version-check"
    run(*pip, "wheel", "--no-index", "--no-deps", "--no-build-isolation", source, cwd=tmp_path, env=offline)
    (wheel,) = tmp_path.glob(f"carom-{carom.__version__}-cp*.whl")
    run(*pip, "install", "--no-index", "--no-deps", "--target", tmp_path / "site", wheel, env=offline)
    assert all((tmp_path / "site/carom" / name).exists() for name in ("py.typed", "_native.pyi"))
    script = f"import carom; w = carom.World.load({str(POOL)!r}); w.apply(**{BREAK}); w.step_until_rest()"
    script += "; print(w)"
    assert break_hash in run(sys.executable, "-c", script, cwd=tmp_path / "site", env=offline)
