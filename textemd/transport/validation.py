"""Checks on numbers that users pass in. Each error names the argument and the place."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textemd.errors import InputError

# Leaves room to multiply a weight by a cost and add up the results.
LARGEST = 1e150


def as_numbers(values: ArrayLike, name: str) -> NDArray[np.float64]:
    try:
        return np.asarray(values, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None


def check_finite(values: NDArray[np.float64], name: str) -> None:
    _require(np.abs(values) <= LARGEST, values, name, f"finite (at most {LARGEST:g} in size)")


def check_weights(weights: NDArray[np.float64], name: str) -> None:
    _require(weights >= 0, weights, name, "zero or more")
    check_finite(weights, name)
    check_finite(np.asarray(weights.sum()), f"the total of {name}")
    if not weights.any():
        raise InputError(f"{name} has no mass: at least one weight must be above zero")


def _require(holds: NDArray[np.bool_], values: NDArray[np.float64], name: str, what: str) -> None:
    if not holds.all():
        place = np.unravel_index(holds.argmin(), holds.shape)
        raise InputError(f"{name} must be {what}, but holds {values[place]} at {list(map(int, place))}")
