"""Weighted sets of features, and the Earth Mover's Distance between two of them."""

from collections.abc import Iterable
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textemd.errors import InputError
from textemd.transport.ground import Ground, as_points, ground_costs
from textemd.transport.limits import check_size
from textemd.transport.solving import solve
from textemd.transport.validation import as_numbers, check_finite, check_weights


class Signature:
    """Features, each with a weight.

    `features` is (n,) numbers or (n, d) vectors; with a callable or a matrix as the ground
    distance, it can be n of anything. `weights` (n,) need not total 1, and default to 1 each.
    """

    def __init__(self, features: ArrayLike, weights: ArrayLike | None = None) -> None:
        self.features = _as_features(features, "features")
        count = len(self.features)
        self.weights = np.ones(count) if weights is None else as_numbers(weights, "weights").copy()
        if self.weights.shape != (count,):
            raise InputError(f"weights must have shape ({count},), one per feature, not {self.weights.shape}")
        check_weights(self.weights, "weights")

    @classmethod
    def from_samples(cls, values: ArrayLike) -> Self:
        """The distinct values, weighted by their share of the samples."""
        features, counts = np.unique(_as_features(values, "values"), axis=0, return_counts=True)
        return cls(features, counts / counts.sum())

    def quantize(self, n: int, random_state: int = 0) -> Self:
        """At most `n` features with the same total weight, by weighted k-means."""
        if n < 1:
            raise InputError(f"n must be at least 1, not {n}")
        weighty = self.weights > 0
        points, which = np.unique(as_points(self.features, "features")[weighty], axis=0, return_inverse=True)
        weights = np.bincount(which.ravel(), self.weights[weighty])
        if len(points) > n:
            from sklearn.cluster import KMeans

            clusters = KMeans(n, random_state=random_state).fit(points, sample_weight=weights)
            points, weights = clusters.cluster_centers_, np.bincount(clusters.labels_, weights, n)
        return type(self)(points.reshape(-1, *self.features.shape[1:]), weights)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Signature of {len(self):,} features weighing {self.weights.sum():g}>"


def _as_features(values: ArrayLike, name: str) -> NDArray[Any]:
    try:
        features = np.array(values)
    except ValueError:  # of uneven lengths, which a callable may accept
        features = np.fromiter(cast(Iterable[Any], values), object)
    if features.ndim == 0 or features.size == 0:
        raise InputError(f"{name} must be a list with at least one item, but has shape {features.shape}")
    if features.dtype.kind in "biuf":
        check_finite(features.astype(np.float64), name)
    return features


def emd(
    p: Signature,
    q: Signature,
    ground: Ground = "euclidean",
    *,
    cap: float | None = None,
    penalty: float | None = None,
) -> float:
    """The Earth Mover's Distance (Rubner): the least work divided by the mass moved.

    If the total weights differ, the smaller total moves.

    `ground` is the name of a SciPy metric, "kl" (Kullback-Leibler, from p's features to q's), a
    function of two features, or a (len(p), len(q)) matrix.

    `cap` and `penalty` give Pele and Werman's robust form. No ground distance counts for more than
    `cap`. With a `penalty`, the result is their EMD-hat, which is not divided by the mass moved:
    the work, plus `penalty` for each unit by which the totals differ.
    """
    for name, signature in (("p", p), ("q", q)):
        if not isinstance(signature, Signature):
            raise InputError(
                f"{name} must be a Signature, not {type(signature).__name__}; "
                "use Signature(features, weights) or Signature.from_samples(values)"
            )
    for name, value in (("cap", cap), ("penalty", penalty)):
        if value is not None and not 0 <= value < np.inf:
            raise InputError(f"{name} must be a finite number, zero or more, not {value}")
    check_size(len(p), len(q))
    plan = solve(p.weights, q.weights, ground_costs(p.features, q.features, ground, cap))
    if penalty is None:
        return plan.distance
    return plan.work + penalty * float(abs(p.weights.sum() - q.weights.sum()))
