"""What can be read of a world, live or replayed."""

import json
from fractions import Fraction
from typing import Any, Literal, NamedTuple, Optional, Union

import numpy as np

from ._native import Core, Error
from ._numbers import SCALE, Floats, Integers, Number, Pair

ALL_LAYERS = 0xFFFF_FFFF

Point = tuple[float, float]
PartKind = Literal["none", "disk", "wall", "arc", "bumper", "pocket", "paddle", "sensor"]
NameOrId = Union[str, int]


class Disk(NamedTuple):
    id: int
    in_play: bool
    asleep: bool
    position: Point
    velocity: Point
    radius: float
    mass: float
    restitution: float
    friction: float
    spin: float
    roll: Point
    angle: float
    damping: float
    force: Point
    layers: int
    mask: int
    tag: int


class Event(NamedTuple):
    kind: Literal["impact", "pocket", "sensor_enter", "sensor_exit", "out_of_range", "jam"]
    disk: int
    other_kind: PartKind
    other: int  # A disk's id, or a part's index in the scene.
    instant: float  # How far through the tick, from 0 to 1.
    position: Point  # Of the disk's centre then.
    normal: Point  # From the other toward the disk.
    impulse: Point  # What the disk gained.


class Hit(NamedTuple):
    kind: PartKind
    part: int
    fraction: float  # Of the way from start to end.
    position: Point
    normal: Point


class State(Core):
    """Arrays are copies, with a row for each disk in play, in the order of `ids`."""

    @property
    def ids(self) -> Integers:
        return self.raw("id")

    @property
    def positions(self) -> Floats:
        return self.raw("position") / SCALE

    @property
    def velocities(self) -> Floats:
        return self.raw("velocity") / SCALE

    @property
    def radii(self) -> Floats:
        return self.raw("radius") / SCALE

    @property
    def masses(self) -> Floats:
        return self.raw("mass") / SCALE

    @property
    def spins(self) -> Floats:
        return self.raw("spin") / SCALE

    @property
    def angles(self) -> Floats:
        return self.raw("angle") / SCALE

    def raw(self, field: str) -> Integers:
        """Any field of `Disk`, without rounding: quantities are in units of 1e-9."""
        if field not in Disk._fields:
            raise Error(f"a disk has no {field!r}, only {', '.join(Disk._fields)}")
        column = np.frombuffer(self._column(field), np.int64)
        return column.reshape(-1, 2) if Disk.__annotations__[field] is Point else column

    @property
    def names(self) -> dict[int, str]:
        return self._names()

    def id_of(self, disk: NameOrId) -> int:
        if isinstance(disk, str):
            return self._find(disk)
        if not 0 <= disk < 2**32:
            raise Error(f"there is no disk {disk}")
        return disk

    def disk(self, disk: NameOrId) -> Disk:
        """Also answers for one that is out of play."""
        return Disk(**self._disk(self.id_of(disk)))

    @property
    def events(self) -> list[Event]:
        """What the last tick did, in order of time."""
        return list(map(Event._make, self._events()))

    @property
    def momentum(self) -> tuple[Fraction, Fraction]:
        x, y = self._momentum()
        return Fraction(x), Fraction(y)

    @property
    def energy(self) -> Fraction:
        """Kinetic, rotation included."""
        return Fraction(self._energy())

    @property
    def impacts(self) -> dict[str, int]:
        """Counts since tick 0, under "disk" and "wall"."""
        return dict(zip(("disk", "wall"), self._impacts()))

    def scene(self) -> dict[str, Any]:
        """The settings, the parts and the disks in play, as in a scene file."""
        scene: dict[str, Any] = json.loads(self._scene())
        return scene

    def cast(
        self,
        start: Pair,
        end: Pair,
        radius: Number = 0,
        *,
        layers: int = ALL_LAYERS,
        ignore: Optional[NameOrId] = None,
    ) -> Optional[Hit]:
        """The first thing that a ray meets or, with a radius, that a swept disk does."""
        hit = self._cast(start, end, radius, layers, -1 if ignore is None else self.id_of(ignore))
        return None if hit is None else Hit._make(hit)

    def disks_in_circle(self, centre: Pair, radius: Number, *, layers: int = ALL_LAYERS) -> list[int]:
        return self._in_circle(centre, radius, layers)

    def disks_in_box(self, low: Pair, high: Pair, *, layers: int = ALL_LAYERS) -> list[int]:
        return self._in_box(low, high, layers)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} at tick {self.tick}: {self.disk_count} disks, hash {self.hash:016x}>"
