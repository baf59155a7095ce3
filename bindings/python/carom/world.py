"""A world that can be changed and stepped."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Error
from ._numbers import SCALE, Floats, Integers, Number, Pair, table
from .state import NameOrId, State

Path = Union[str, "os.PathLike[str]"]

THREADS_MAX = 256


class Shots(NamedTuple):
    """How each candidate shot ended. Arrays have a row per shot, and `ids` names their columns."""

    ids: Integers
    positions: Floats  # (shots, disks, 2).
    pockets: Integers  # (shots, disks): the pocket that the disk dropped into, or -1.
    first_hit: Integers  # The first disk that the struck one touched, or -1.
    ticks: Integers
    at_rest: NDArray[np.bool_]  # False if the ticks ran out first.
    hashes: NDArray[np.uint64]


class World(State):
    """Takes the keys of a scene file, as a mapping or as keywords. Its commands play as it is stepped.

    One thread at a time may use it; another gets a RuntimeError.
    """

    def __init__(self, scene: Optional[Mapping[str, Any]] = None, /, **keys: Any) -> None:
        super().__init__()
        if scene is not None and not isinstance(scene, Mapping):
            raise TypeError("a scene is a mapping; World.load() reads a file, and World.parse() its text")
        if scene or keys:
            self._define({**(scene or {}), **keys})

    @staticmethod
    def load(path: Path) -> "World":
        world = World()
        world._load(os.fsencode(path))
        return world

    @staticmethod
    def parse(text: str) -> "World":
        world = World()
        world._parse(text)
        return world

    @staticmethod
    def from_snapshot(snapshot: bytes) -> "World":
        """A snapshot holds neither names nor the scene's commands."""
        world = World()
        world.restore(snapshot)
        return world

    def copy(self) -> "World":
        world = World()
        world.restore(self)
        return world

    def restore(self, saved: Union[bytes, "World"]) -> None:
        """Returns to a snapshot or, more quickly, to a copy."""
        if isinstance(saved, World):
            self._assign(saved)
        else:
            self._restore(bytes(memoryview(saved)))

    def set_threads(self, threads: int) -> None:
        """For stepping. It changes no result."""
        self._set_threads(_thread_count(threads))

    def step_until_rest(self, ticks_max: int = 100_000) -> int:
        """Returns the ticks stepped. `at_rest` tells whether they were enough."""
        return self._step_until_rest(_tick_count(ticks_max))

    def apply(self, **command: Any) -> None:
        """Takes any command of a scene file, without its tick: `apply(disk="cue", velocity=(3, 0))`."""
        self._apply(command)

    def strike(self, disk: NameOrId, direction: Pair, speed: Number, tip: Pair = (0, 0)) -> None:
        """A cue stroke. `tip` is in radii from the centre, right and up as the player sees it."""
        self.apply(disk=disk, direction=direction, speed=speed, tip=tip)

    def add_disk(self, position: Pair, radius: Number, **keys: Any) -> int:
        """Takes the keys of a scene's disk other than its name, and returns the new id."""
        self.apply(add_disk={"position": position, "radius": radius, **keys})
        return self._next_disk_id() - 1

    def add_disks(
        self, positions: ArrayLike, radii: ArrayLike, *, velocities: ArrayLike = (0, 0), masses: ArrayLike = 1
    ) -> Integers:
        """The arrays broadcast against each other. Returns the new ids."""
        first = self._next_disk_id()
        self._add_disks(
            table({"positions": positions, "velocities": velocities}, {"radii": radii, "masses": masses})
        )
        return np.arange(first, self._next_disk_id(), dtype=np.int64)

    def remove_disk(self, disk: NameOrId) -> None:
        self.apply(remove_disk=disk)

    def set_velocities(self, velocities: ArrayLike) -> None:
        """Takes an array like `velocities`."""
        rows = table({"velocities": velocities}, {})
        if rows.shape != (self.disk_count, 2):
            raise Error(f"velocities: must have the shape {(self.disk_count, 2)}, not {rows.shape}")
        self._set_velocities(rows)

    def try_shots(
        self,
        disk: NameOrId,
        directions: ArrayLike,
        speeds: ArrayLike,
        tips: ArrayLike = (0, 0),
        *,
        ticks_max: int = 10_000,
        threads: Optional[int] = None,
    ) -> Shots:
        """Plays each `strike` to rest on a copy, on all cores by default. The arrays broadcast."""
        rows = table({"directions": directions, "tips": tips}, {"speeds": speeds}).reshape(-1, 5)
        ids = self.ids
        threads = _thread_count(min(os.cpu_count() or 1, THREADS_MAX) if threads is None else threads)
        outcome_bytes, disk_bytes = self._try_shots(self.id_of(disk), rows, _tick_count(ticks_max), threads)
        first_hit, ticks, at_rest, hashes = np.frombuffer(outcome_bytes, np.int64).reshape(len(rows), 4).T
        disks = np.frombuffer(disk_bytes, np.int64).reshape(len(rows), len(ids), 3)
        return Shots(
            ids,
            disks[..., :2] / SCALE,
            disks[..., 2],
            first_hit,
            ticks,
            at_rest != 0,
            hashes.astype(np.uint64),
        )

    @contextmanager
    def record(self, path: Path) -> Iterator[None]:
        """Writes the ticks stepped inside the `with` block as a replay, even if it raises."""
        self._record(os.fsencode(path))
        try:
            yield
        finally:
            self._finish_recording()

    def __copy__(self) -> "World":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "World":
        return self.copy()


def _tick_count(ticks_max: int) -> int:
    if ticks_max < 0:
        raise Error(f"ticks_max: must not be negative, not {ticks_max}")
    return ticks_max


def _thread_count(threads: int) -> int:
    if not 1 <= threads <= THREADS_MAX:
        raise Error(f"threads: must be from 1 to {THREADS_MAX}, not {threads}")
    return threads
