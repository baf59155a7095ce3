"""Deterministic 2D physics for disks and billiard balls.

Every number that goes in becomes the multiple of 1e-9 nearest to its exact value, halves away from zero. NaN,
infinities and all other bad input raise `Error`.
"""

from ._native import Error, rules_version
from ._native import version as __version__
from .law import collide, collide_at_angle, collide_on_line, reflect
from .replay import Replay
from .state import Disk, Event, Hit, State
from .world import Shots, World

__all__ = [
    "Disk",
    "Error",
    "Event",
    "Hit",
    "Replay",
    "Shots",
    "State",
    "World",
    "__version__",
    "collide",
    "collide_at_angle",
    "collide_on_line",
    "reflect",
    "rules_version",
]
