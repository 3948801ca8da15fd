"""Ground distances: the cost of moving one unit from a feature to another."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist
from scipy.special import rel_entr

from textemd.errors import InputError
from textemd.transport.validation import as_numbers, check_finite

Ground = str | Callable[[Any, Any], Any] | ArrayLike


def ground_costs(p: NDArray[Any], q: NDArray[Any], ground: Ground, cap: float | None) -> NDArray[np.float64]:
    """The (len(p), len(q)) matrix of ground distances between two arrays of features."""
    if isinstance(ground, str):
        costs = _named_costs(as_points(p, "p's features"), as_points(q, "q's features"), ground)
    elif callable(ground):
        costs = as_numbers([[np.squeeze(ground(x, y)) for y in q] for x in p], "ground's result")
    else:
        costs = as_numbers(ground, "ground")
    if costs.shape != (len(p), len(q)):
        raise InputError(
            f"ground must give one number per pair of features, shape {len(p), len(q)}, not {costs.shape}"
        )
    if cap is not None:
        costs = np.minimum(costs, cap)
    check_finite(costs, "the ground distance, unless you set a cap,")
    return costs


def as_points(features: NDArray[Any], name: str) -> NDArray[np.float64]:
    return as_numbers(features, name).reshape(len(features), -1)


def _named_costs(p: NDArray[np.float64], q: NDArray[np.float64], name: str) -> NDArray[np.float64]:
    if p.shape[1] != q.shape[1]:
        raise InputError(f"p's features have {p.shape[1]} dimensions, but q's have {q.shape[1]}")
    if name.lower() in ("kl", "kullback-leibler"):
        for side, points in (("p", p), ("q", q)):
            if (points < 0).any() or not np.allclose(points.sum(axis=1), 1):
                raise InputError(f"ground {name!r} needs each of {side}'s features to be a distribution")
        return np.array([rel_entr(x, q).sum(axis=1) for x in p])
    try:
        costs: NDArray[np.float64] = cdist(p, q, "cityblock" if name == "manhattan" else name)
    except ValueError as error:
        raise InputError(f"ground must be 'kl' or a metric of scipy's cdist: {error}") from None
    return costs
