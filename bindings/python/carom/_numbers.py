"""The types of numbers that calls take, and how arrays of them are laid out for the native half."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any, Protocol, Union

import numpy as np
from numpy.typing import NDArray

from ._native import Error

SCALE = 10**9

Number = Union[float, Fraction, Decimal]
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class Pair(Protocol):
    """Two numbers: a tuple, a list, a pygame vector or an array."""

    def __len__(self) -> int:
        ...

    def __getitem__(self, index: int, /) -> Any:
        ...


def table(pairs: Mapping[str, Any], numbers: Mapping[str, Any]) -> Floats:
    """Broadcasts the arguments against each other, and sets them side by side along the last axis."""
    columns = []
    for name, pair in pairs.items():
        array = np.asarray(pair, np.float64)
        if array.shape[-1:] != (2,):
            raise Error(f"{name}: must have the shape (..., 2), not {array.shape}")
        columns += [array[..., 0], array[..., 1]]
    columns += [np.asarray(number, np.float64) for number in numbers.values()]
    try:
        return np.ascontiguousarray(np.stack(np.broadcast_arrays(*columns), axis=-1))
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(value)}" for name, value in {**pairs, **numbers}.items())
        raise Error(f"these shapes do not fit together: {shapes}") from None
