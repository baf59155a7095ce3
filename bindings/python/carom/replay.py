"""A recorded run, simulated again."""

import os
from collections.abc import Iterator
from typing import Optional

from ._native import Error
from .state import State
from .world import Path, World


class Replay(State):
    """Reads like a world, at the tick that `step` and `seek` have brought it to.

    A state that differs from the recorded hash raises `Error`. A cut file opens, with a `problem`.
    """

    first_tick: int
    last_tick: int
    metadata: dict[str, str]
    result: str
    problem: Optional[str]

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._open(os.fsencode(path))
        self.first_tick, self.last_tick, self.metadata, self.result, self.problem = self._about()

    def seek(self, tick: int) -> None:
        if not self.first_tick <= tick <= self.last_tick:
            raise Error(f"tick: must be from {self.first_tick} to {self.last_tick}, not {tick}")
        self._seek(tick)

    def play(self) -> Iterator[int]:
        """Steps to the end, and yields the tick after each step."""
        while self.step():
            yield self.tick

    def verify(self) -> None:
        """Checks the whole file as `carom verify` does, and raises `Error` with what is wrong."""
        self._verify()

    def branch(self) -> World:
        """A world in the present state, to play on differently."""
        world = World()
        world._branch(self)
        return world
