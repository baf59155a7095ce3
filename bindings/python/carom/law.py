"""One impact, without a world.

Each function answers in kind. Plain pairs give tuples of floats, and pygame vectors give pygame vectors.
NumPy arrays broadcast against each other and give arrays. If any number is a `Fraction`, or with
`exact=True`, nothing is rounded and the answers are `Fraction`s.
"""

from fractions import Fraction
from typing import Any, Optional, TypeVar, Union

import numpy as np

from . import _native
from ._numbers import Floats, Number, Pair, table

Vector = TypeVar("Vector", bound=Pair)
Scalar = TypeVar("Scalar", bound=Union[Number, Floats])
Numbers = Union[Number, Floats]


def collide(
    velocity_a: Vector,
    velocity_b: Pair,
    normal: Pair = (1, 0),
    *,
    mass_a: Numbers = 1,
    mass_b: Numbers = 1,
    restitution: Numbers = 1,
    flip_y: bool = False,
    exact: bool = False,
) -> tuple[Vector, Vector]:
    """The velocities of two disks after they touch. Nothing changes unless they approach.

    `normal` points from a's centre toward b's, and has any length. `flip_y` mirrors the answer between screen
    and Cartesian axes.
    """
    pairs = {"velocity_a": velocity_a, "velocity_b": velocity_b, "normal": normal}
    numbers = {"mass_a": mass_a, "mass_b": mass_b, "restitution": restitution}
    after = _apply("collide", pairs, numbers, 4, flip_y, exact)
    return _pair(after, 0, velocity_a), _pair(after, 2, velocity_a)


def collide_at_angle(
    course_a: Vector,
    course_b: Pair,
    contact_angle: Numbers = 0,
    *,
    mass_a: Numbers = 1,
    mass_b: Numbers = 1,
    restitution: Numbers = 1,
    flip_y: bool = False,
) -> tuple[Vector, Vector]:
    """The same in angles. A course is (speed, heading), and `contact_angle` is the heading from a to b.

    Angles are in radians. Sines are not rational, so there is no exact form.
    """
    numbers = {"contact_angle": contact_angle, "mass_a": mass_a, "mass_b": mass_b, "restitution": restitution}
    after = _apply("collide_at_angle", {"course_a": course_a, "course_b": course_b}, numbers, 4, flip_y, None)
    return _pair(after, 0, course_a), _pair(after, 2, course_a)


def collide_on_line(
    velocity_a: Scalar,
    velocity_b: Numbers,
    *,
    mass_a: Numbers = 1,
    mass_b: Numbers = 1,
    restitution: Numbers = 1,
    exact: bool = False,
) -> tuple[Scalar, Scalar]:
    """The velocities of two bodies on a line, with a to the left of b."""
    numbers = {
        "velocity_a": velocity_a,
        "velocity_b": velocity_b,
        "mass_a": mass_a,
        "mass_b": mass_b,
        "restitution": restitution,
    }
    after = _apply("collide_on_line", {}, numbers, 2, False, exact)
    a, b = np.moveaxis(after, -1, 0) if isinstance(after, np.ndarray) else after
    return a, b


def reflect(
    velocity: Vector, normal: Pair, *, restitution: Numbers = 1, flip_y: bool = False, exact: bool = False
) -> Vector:
    """The velocity after meeting a wall, whose `normal` points toward the disk."""
    after = _apply(
        "reflect", {"velocity": velocity, "normal": normal}, {"restitution": restitution}, 2, flip_y, exact
    )
    return _pair(after, 0, velocity)


def _apply(
    law: str,
    pairs: dict[str, Any],
    numbers: dict[str, Any],
    answers: int,
    flip_y: bool,
    exact: Optional[bool],
) -> Any:
    """Returns numbers, in a tuple or along an array's last axis. `exact` is None for an inexact law."""
    if np.ndarray in map(type, (*pairs.values(), *numbers.values())):
        if exact:
            raise _native.Error("exact: arrays hold floats; pass one collision at a time")
        rows = table(pairs, numbers)
        after = np.empty((*rows.shape[:-1], answers))
        _native.apply_in_bulk(law, rows, flip_y, after)
        return after
    row = []
    for name, pair in pairs.items():
        try:
            x, y = pair
        except (TypeError, ValueError):
            raise _native.Error(f"{name}: must be a pair of numbers, not {pair!r}") from None
        row += [x, y]
    row += numbers.values()
    if exact or (exact is not None and Fraction in map(type, row)):
        return _native.apply_exactly(law, row, flip_y)
    return _native.apply_once(law, row, flip_y)


def _pair(after: Any, start: int, like: Vector) -> Vector:
    end = start + 2
    if isinstance(after, np.ndarray):
        pair: Any = after[..., start:end]
    elif hasattr(like, "x") and type(after[start]) is float:
        kind: Any = type(like)
        pair = kind(*after[start:end])
    else:
        pair = after[start:end]
    return pair  # type: ignore[no-any-return]
