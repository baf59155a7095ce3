"""`carom render`, and what can be tested of `carom view` without a browser."""

import json
import os
import re
import subprocess
from http.client import HTTPConnection
from urllib.parse import urlsplit
from xml.etree import ElementTree

import pytest
from support import POOL, PROGRAM, SOURCE, run

# At the default size, a unit is 94 pixels and the origin is at (30, 970).
BOUNCE = {
    "tick_rate": 10,
    "disks": [{"name": "<b>&\u0001\uffff", "position": [1, 1], "velocity": [7, 3.5], "radius": 1}],
    "walls": [{"points": [[0, 0], [10, 0], [10, 10], [0, 10]], "closed": True}],
}


@pytest.fixture
def bounce(tmp_path):
    path = tmp_path / "bounce.json"
    path.write_text(json.dumps(BOUNCE))
    return path


def render(*arguments):
    return ElementTree.fromstring(run(PROGRAM, "render", *arguments))


def numbers(svg, element_id, attribute):
    return [float(n) for n in re.findall(r"[\d.]+", svg.find(f".//*[@id='{element_id}']").get(attribute))]


@pytest.mark.parametrize("scene", sorted((SOURCE / "scenes").glob("*.json")), ids=lambda path: path.stem)
def test_a_tick_shows_every_disk_and_the_hash(scene):
    state = json.loads(run(PROGRAM, "run", scene, "--ticks", 20, "--json"))
    svg = render(scene, "--at", 20, "--velocities")
    assert [g.get("id") for g in svg.findall("{*}g")] == [f"disk-{disk['id']}" for disk in state["disks"]]
    assert svg[-1].text == f"tick 20, hash {state['hash']}"


def test_a_path_turns_where_the_impact_was_and_not_at_a_tick(bounce):
    assert numbers(render(bounce, "--at", 20, "--paths"), "path-0", "d") == [124, 876, 876, 500, 312, 218]
    assert numbers(render(bounce, "--flip-y"), "disk-0", "transform") == [124, 124]


def test_a_replay_is_drawn_as_its_scene_is(bounce, tmp_path):
    run(PROGRAM, "run", bounce, "--ticks", 30, "--record", tmp_path / "run.carom")
    run(PROGRAM, "render", tmp_path / "run.carom", "--from", 5, "-o", tmp_path / "run.svg")
    expected = run(PROGRAM, "render", bounce, "--from", 5, "--at", 30)
    assert (tmp_path / "run.svg").read_text().strip() == expected.strip()
    assert "0 to 30" in run(PROGRAM, "render", tmp_path / "run.carom", "--at", 31, status=2)


def test_a_break_moves_the_whole_rack():
    assert len([p for p in render(POOL, "--shot", "8,0.05").findall("{*}path") if p.get("id")]) == 16


def test_a_name_stays_text(bounce):
    assert render(bounce).find(".//{*}title").text == "<b>& \ufffd"


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["render", "missing.json"], "missing.json"),
        (["render", POOL, "--shot", "0,0"], "--shot"),
        (["render", POOL, "--shot", "1,0", "--disk", "cur"], "cur"),
        (["render", POOL, "--size", 0], "--size"),
        (["view", "missing.json"], "missing.json"),
        (["view", POOL, "--play"], "URL"),
        (["view", POOL, POOL], "pool.json"),
    ],
)
def test_bad_usage_names_the_cause(arguments, message):
    assert message in run(PROGRAM, *arguments, status=2, timeout=60)


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="stands in for xdg-open")
def test_the_address_given_to_the_browser_works_once(tmp_path):
    opener = tmp_path / "xdg-open"
    opener.write_text('#!/bin/sh\necho "$1"\n')
    opener.chmod(0o755)
    reader, terminal = os.openpty()
    with subprocess.Popen([PROGRAM, "view"], stdout=terminal, env={"PATH": tmp_path}) as view, open(
        reader
    ) as lines:
        os.close(terminal)
        try:
            printed, opened = lines.readline().strip(), urlsplit(lines.readline().strip())
            for expected in (303, printed), (404, None):
                connection = HTTPConnection(opened.netloc)
                connection.request("GET", opened.path)
                response = connection.getresponse()
                assert (response.status, response.getheader("location")) == expected
        finally:
            view.terminate()
