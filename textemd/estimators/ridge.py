"""Kernel ridge regression on a weighted sum of kernels: tuning by leave-one-out, then solving."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import lapack

from textemd import progress
from textemd.distance.ground import Singles
from textemd.errors import SolverError

Weights = dict[str, float]
"""Each kernel's weight, and the penalty under "ridge"."""

_STEP = 3.0
_SWEEPS = 3
_WORTHWHILE = 2.0  # nats over all documents: smaller gains are noise
_TOLERANCE = 1e-3
_CLASSES_AT_ONCE = 128


@dataclass(eq=False)
class Gram:
    """A kernel's matrix over the training documents: `matrix`, or `factor @ factor.T`."""

    matrix: Any = None
    factor: Any = None

    def among(self, rows: NDArray[np.intp]) -> Singles:
        block = (
            self.matrix[np.ix_(rows, rows)] if self.factor is None else (part := self.factor[rows]) @ part.T
        )
        dense: Singles = block.toarray() if sparse.issparse(block) else block
        return dense

    def __matmul__(self, columns: Singles) -> Any:
        return self.matrix @ columns if self.factor is None else self.factor @ (self.factor.T @ columns)


def cholesky(matrix: Singles, diagonal: Any) -> Singles | None:
    """The lower factor of `matrix` with `diagonal` added, or None if that is not positive definite."""
    shifted = matrix.copy()
    shifted[np.diag_indices_from(shifted)] += diagonal
    root, failed = lapack.spotrf(shifted.T, lower=True, overwrite_a=True)
    return None if failed else root


def left_out_scores(
    blocks: Mapping[str, Singles], weights: Weights, copies: Singles, targets: Singles
) -> Singles | None:
    """What each document would score had it not been fitted on, in closed form."""
    total = np.zeros((len(targets), len(targets)), np.float32)
    for name, block in blocks.items():
        total += np.float32(weights[name]) * block
    if (root := cholesky(total, weights["ridge"] / copies)) is None:
        return None
    inverse, _ = lapack.strtri(root, lower=True, overwrite_c=True)
    scores: Singles = (
        targets - inverse.T @ (inverse @ targets) / np.einsum("ij,ij->j", inverse, inverse)[:, None]
    )
    return scores


def tune(start: Weights, loss: Callable[[Weights], float]) -> Weights:
    """Multiply or divide one weight at a time, for as long as that clearly lowers `loss`."""
    best = start
    while (least := loss(best)) == np.inf:  # an indefinite kernel needs a larger penalty
        best = best | {"ridge": best["ridge"] * _STEP}
    steps = {name: [_STEP, 1 / _STEP] for name in start}
    advance = progress.begin("Tuning", _SWEEPS * len(start))
    for name in [*start] * _SWEEPS:
        promising, steps[name] = steps[name], []
        for step in promising:
            trial = best | {name: best[name] * step}
            if (found := loss(trial)) < least - _WORTHWHILE:
                best, least, steps[name] = trial, found, [step]
                break
        advance(1)
    return best


def solve(grams: Mapping[str, Gram], weights: Weights, copies: Singles, targets: Singles) -> Singles:
    """The dual coefficients, (documents, classes). Overwrites the dense matrices, to add them up."""
    dense = None
    terms = [(np.float32(weights[name]), gram) for name, gram in grams.items() if gram.matrix is None]
    for name, gram in grams.items():
        if gram.matrix is not None:
            gram.matrix *= np.float32(weights[name])
            dense = gram.matrix if dense is None else np.add(dense, gram.matrix, out=dense)
    if dense is not None:
        terms.append((np.float32(1), Gram(matrix=dense)))
    penalty = (weights["ridge"] / copies)[:, None]

    def apply(columns: Singles) -> Any:
        return sum((weight * (gram @ columns) for weight, gram in terms), penalty * columns)

    starts = range(0, targets.shape[1], _CLASSES_AT_ONCE)
    return np.hstack([_conjugate_residuals(apply, targets[:, at : at + _CLASSES_AT_ONCE]) for at in starts])


def _conjugate_residuals(apply: Callable[[Singles], Singles], targets: Singles) -> Singles:
    """Solve for all columns together, one product a step. Unlike CG, it allows an indefinite matrix."""

    def dot(a: Singles, b: Singles) -> Any:
        return np.einsum("ij,ij->j", a, b, dtype=np.float64)

    def ratio(a: Any, b: Any) -> Any:
        return np.divide(a, b, out=np.zeros_like(a), where=b != 0).astype(np.float32)

    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    image = direction_image = apply(residual)
    energy, enough = dot(residual, image), _TOLERANCE**2 * dot(targets, targets)
    for _ in range(2000):
        step = ratio(energy, dot(direction_image, direction_image))
        solution += step * direction
        residual -= step * direction_image
        if (dot(residual, residual) <= enough).all():
            return solution
        image, before = apply(residual), energy
        energy = dot(residual, image)
        direction = residual + ratio(energy, before) * direction
        direction_image = image + ratio(energy, before) * direction_image
    raise SolverError("the ridge regression did not converge; please report this input")
