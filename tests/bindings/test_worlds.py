import json
import math
import os
import signal
import sys
import threading
from fractions import Fraction

import numpy as np
import pytest
from support import BREAK, POOL, PROGRAM, SOURCE, code_blocks, run

import carom

PAIR = {
    "disks": [
        {"name": "a", "position": (0, 0), "velocity": (120, 0), "radius": 1, "tag": 2**64 - 1},
        {"name": "b", "position": (2.5, 0), "radius": 1},
    ]
}


def gas():
    return carom.World.load(SOURCE / "scenes/gas.json")


def test_a_scene_gives_the_programs_hash_from_a_file_and_from_a_dict(tmp_path):
    scene = {**carom.World.load(POOL).scene(), "commands": [{"tick": 3, **BREAK}]}
    path = tmp_path / "break.json"
    path.write_text(json.dumps(scene))
    expected = json.loads(run(PROGRAM, "run", path, "--until-rest", "--json"))
    for world in carom.World.load(path), carom.World.parse(path.read_text()), carom.World(scene):
        assert world.step_until_rest() == expected["tick"] > 100
        assert f"{world.hash:016x}" == expected["hash"]
        assert world.impacts == expected["impacts"]
        assert world.positions == pytest.approx(
            np.array([d["position"] for d in expected["disks"]]), abs=1e-9
        )


def test_state_and_events_of_an_impact():
    world = carom.World(PAIR)
    assert world.step() == 1
    assert world.events == [carom.Event("impact", 0, "disk", 1, 0.5, (0.5, 0), (-1, 0), (-120, 0))]
    assert world.positions.tolist() == [[0.5, 0], [3, 0]]
    assert world.raw("velocity").tolist() == [[0, 0], [120 * 10**9, 0]]
    assert (world.momentum, world.energy) == ((120, 0), Fraction(7200))
    assert (world.disk("b").velocity, world.disk(0).tag, world.names) == (
        (120, 0),
        2**64 - 1,
        {0: "a", 1: "b"},
    )


def test_adding_changing_and_removing():
    world = carom.World()
    assert world.add_disk((0, 0), Fraction(1, 3), mass=2) == 0
    assert world.add_disks([(5, 0), (10, 0)], [1, 2], velocities=(0, 1), masses=3).tolist() == [1, 2]
    world.remove_disk(np.int64(1))
    world.apply(disk=0, spin=4)
    assert world.velocities.tolist() == [[0, 0], [0, 1]]
    world.set_velocities(np.array([[1, 2], [3, 4]]))
    assert (world.ids.tolist(), world.velocities.tolist()) == ([0, 2], [[1, 2], [3, 4]])
    assert (world.radii.tolist(), world.masses.tolist(), world.spins.tolist()) == (
        [0.333333333, 2],
        [2, 3],
        [4, 0],
    )


def test_numpy_values_read_as_plain_ones():
    plain = carom.World(
        walls=[{"points": [(1, 0), (0, 1)], "closed": False, "friction": 0.5}], deceleration=2
    )
    wall = {"points": np.eye(2), "closed": np.False_, "friction": np.float32(0.5)}
    assert carom.World(walls=[wall], deceleration=np.array(2)).hash == plain.hash


def test_queries():
    world = carom.World(PAIR)
    assert world.cast((0, 0), (2, 0), 0.5, ignore="a") == carom.Hit("disk", 1, 0.5, (1, 0), (-1, 0))
    assert world.cast((0, 5), (9, 5)) is None
    assert (world.disks_in_circle((4, 0), 1), world.disks_in_box((-9, -9), (9, 9))) == ([1], [0, 1])


def test_snapshots_copies_and_threads_have_the_same_future():
    world = gas()
    world.step(50)
    others = [world.copy(), carom.World.from_snapshot(world.snapshot()), carom.World()]
    others[1].set_threads(2)
    others[2].restore(bytearray(world.snapshot()))
    world.step(50)
    for other in others:
        assert other.hash != world.hash
        other.step(50)
        assert other.hash == world.hash


@pytest.mark.parametrize(
    "call, message",
    [
        (
            lambda w: carom.World(disks=[{"position": (0, math.nan), "radius": 1}]),
            r"^disks\[0\]\.position\[1\]: ",
        ),
        (lambda w: carom.World(disks=[{"position": (0, 0), "radius": -1}]), r"^disks\[0\]\.radius: "),
        (lambda w: carom.World(gravty=(0, 1)), "gravity"),
        (lambda w: carom.World.load("no/such.json"), "no/such.json"),
        (lambda w: w.apply(disk="c", velocity=(1, 0)), '"c"'),
        (lambda w: w.add_disks([(9, 0), (19, 0)], [1, -1]), "row 1"),
        (lambda w: w.set_velocities([(1, 0), (math.inf, 0)]), "row 1"),
        (lambda w: w.set_velocities([(1, 0)]), "shape"),
        (lambda w: w.restore(b"not a snapshot"), "snapshot"),
        (lambda w: w.disk(7), "no disk 7"),
        (lambda w: w.step(-1), "ticks"),
        (lambda w: w.try_shots("a", [(1, 0), (0, 0)], 1, ticks_max=5), "shot 1"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(call, message):
    world = carom.World(PAIR)
    with pytest.raises(carom.Error, match=message):
        call(world)
    assert world.hash == carom.World(PAIR).hash


def test_stepping_lets_other_threads_run_and_keeps_them_out():
    world = gas()
    seen = threading.Event()

    def step_until_seen():
        while not seen.is_set() and world.tick < 10_000_000:
            world.step(1000)

    stepper = threading.Thread(target=step_until_seen)
    stepper.start()
    with pytest.raises(RuntimeError, match="another thread"):
        while stepper.is_alive():
            world.tick
    seen.set()
    stepper.join()
    assert world.tick % 1000 == 0


@pytest.mark.parametrize(
    "endless",
    [lambda world: world.step(10**15), lambda world: world.try_shots(0, (1, 0), 1, ticks_max=10**15)],
)
def test_ctrl_c_stops_a_long_call(endless):
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        endless(gas())
    signal.signal(signal.SIGALRM, previous)


def test_shots_in_parallel_end_as_they_do_one_by_one():
    table = carom.World.load(POOL)
    directions = [(1, 0.01), (1, -0.02), (-1, -1)]
    shots = table.try_shots("cue", directions, [8, 6, 2], (0, 0.2), threads=2)
    assert table.tick == 0 and shots.at_rest.all()
    assert shots.first_hit.tolist() == [1, 1, -1] and shots.pockets[2].tolist() == [0] + [-1] * 15
    for row, (direction, speed) in enumerate(zip(directions, [8, 6, 2])):
        world = table.copy()
        world.strike("cue", direction, speed, (0, 0.2))
        assert (world.step_until_rest(), world.hash) == (shots.ticks[row], shots.hashes[row])
        assert np.array_equal(shots.positions[row][shots.pockets[row] < 0], world.positions)


def test_a_recording_verifies_seeks_and_branches(tmp_path):
    path = tmp_path / "break.carom"
    world = carom.World.load(POOL)
    hashes = {}
    with world.record(path):
        world.apply(**BREAK)
        while world.tick < 200:
            world.step()
            hashes[world.tick] = world.hash
    assert json.loads(run(PROGRAM, "verify", path, "--json"))["hash"] == f"{world.hash:016x}"

    replay = carom.Replay(path)
    replay.verify()
    assert (replay.first_tick, replay.last_tick, replay.problem) == (0, 200, None)
    assert {tick: replay.hash for tick in replay.play()} == hashes
    replay.seek(70)
    branch = replay.branch()
    branch.step(130)
    assert (replay.hash, branch.hash, branch.id_of("8")) == (hashes[70], world.hash, 8)

    path.write_bytes(path.read_bytes()[:-5])
    assert carom.Replay(path).problem
    with pytest.raises(carom.Error):
        carom.Replay(path).verify()


def test_the_pygame_example_sinks_a_ball():
    script = SOURCE / "examples/python/pool_break.py"
    output = run(sys.executable, script, POOL, "--speed", 50, env={**os.environ, "SDL_VIDEODRIVER": "dummy"})
    assert "sank " in output and "sank 0" not in output


def test_the_manuals_code_runs(tmp_path, monkeypatch):
    (tmp_path / "scenes").symlink_to(SOURCE / "scenes")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(code_blocks("bindings.md", "python")), {})
