"""The kernels that the classifier sums. Each fits a `Gram`, and later scores new documents."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse

from textemd.distance.encoder import inverse_frequency
from textemd.distance.ground import Singles
from textemd.estimators.ridge import Gram, cholesky

Rows = NDArray[np.intp]


@dataclass(eq=False)
class DistanceKernel:
    """exp(-distance / scale), seen through landmark documents (Nyström) unless all are landmarks."""

    landmarks: Rows
    scale: float
    coefficients: Singles  # (landmarks, classes)

    @classmethod
    def fit(cls, distances: Singles, landmarks: Rows) -> tuple[Self, Gram, Callable[[Singles], Singles]]:
        """From (documents, landmarks) distances, which it overwrites.

        Also gives the function from the documents' dual coefficients to the landmarks'.
        """
        sample = distances[:: len(distances) // 200 + 1]
        scale = float(np.median(sample[sample > 1e-6])) if (sample > 1e-6).any() else 1.0
        kernel = cls(landmarks, scale, np.empty(0, np.float32))
        similarities = kernel.similarities(distances)
        if len(landmarks) == len(distances):
            return kernel, Gram(matrix=similarities), lambda dual: dual
        root = _root(similarities[landmarks])
        factor = linalg.solve_triangular(
            root, similarities.T, lower=True, overwrite_b=True, check_finite=False
        ).T
        return (
            kernel,
            Gram(factor=factor),
            lambda dual: linalg.solve_triangular(root, factor.T @ dual, lower=True, trans="T"),
        )

    def similarities(self, distances: Singles) -> Singles:
        distances *= np.float32(-1 / self.scale)
        return np.exp(distances, out=distances)

    def scores(self, distances: Singles) -> Singles:
        return self.similarities(distances) @ self.coefficients


def _root(similarities: Singles) -> Singles:
    """A Cholesky factor, with as little on the diagonal as an indefinite kernel needs."""
    jitter = 1e-2
    while (root := cholesky(similarities, jitter)) is None:
        jitter *= 4
    return root


@dataclass(eq=False)
class LexicalKernel:
    """The cosine between sublinear TF-IDF vectors of hashed features."""

    features: NDArray[np.int32]  # the hashes that training met, in order
    documents: Any  # sparse (features, documents)
    coefficients: Singles  # (documents, classes)

    @classmethod
    def fit(cls, counts: Any) -> tuple[Self, Gram, Callable[[Singles], Singles]]:
        features, columns, frequencies = np.unique(counts.indices, return_inverse=True, return_counts=True)
        weights = _unit_tfidf(counts, frequencies[columns], counts.shape[0])
        vectors = sparse.csr_array(
            (weights, columns.astype(np.int32), counts.indptr), (counts.shape[0], len(features))
        )
        return (
            cls(features, vectors.T.tocsr(), np.empty(0, np.float32)),
            Gram(factor=vectors),
            lambda dual: dual,
        )

    def scores(self, counts: Any) -> Singles:
        columns = np.searchsorted(self.features, counts.indices).clip(max=len(self.features) - 1)
        known = self.features[columns] == counts.indices
        starts = self.documents.indptr
        weights = known * _unit_tfidf(
            counts, known * (starts[columns + 1] - starts[columns]), self.documents.shape[1]
        )
        used, columns = np.unique(columns, return_inverse=True)
        vectors = sparse.csr_array((weights, columns, counts.indptr), (counts.shape[0], len(used)))
        scores: Singles = vectors @ (self.documents[used] @ self.coefficients)
        return scores


def _unit_tfidf(counts: Any, frequencies: NDArray[Any], documents: int) -> Singles:
    """Weights for the entries of `counts`. Unseen features count towards a document's length."""
    weights = (1 + np.log(counts.data)) * inverse_frequency(frequencies, documents)
    owners = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    unit: Singles = (weights / np.sqrt(np.bincount(owners, weights**2))[owners]).astype(np.float32)
    return unit
