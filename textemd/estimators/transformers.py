"""Transformers from text to what scikit-learn's `"precomputed"` estimators take."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from textemd.distance.encoder import Weighting
from textemd.distance.matrix import distance_matrix, typical_distance
from textemd.errors import InputError, check_count
from textemd.estimators.base import Documents, TextEstimator
from textemd.text.documents import as_documents
from textemd.text.stop_words import StopWords
from textemd.vectors.sources import VectorSource


class _Transformer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, TextEstimator):  # type: ignore[misc]
    """Has a column for each training document."""

    def fit(self, X: Documents, y: Any = None) -> Self:
        self._fit_corpus(as_documents(X, "X"))
        return self

    @property
    def _n_features_out(self) -> int:
        return len(self.corpus_)


class EMDDistances(_Transformer):
    """Word Mover's Distances to the training documents, for `metric="precomputed"`."""

    def transform(self, X: Documents) -> NDArray[np.float64]:
        return distance_matrix(self._encode(X), self.corpus_, self.n_jobs)

    def fit_transform(self, X: Documents, y: Any = None) -> NDArray[np.float64]:
        return distance_matrix(self.fit(X).corpus_, None, self.n_jobs)


class EMDKernel(_Transformer):
    """exp(-gamma * distance) to the training documents, for `kernel="precomputed"`.

    `gamma` defaults to one over the median distance between training documents. The kernel is
    nearly always positive definite on text, though nothing guarantees it.
    """

    def __init__(
        self,
        vectors: VectorSource = None,
        *,
        gamma: float | None = None,
        weighting: Weighting = "tf",
        stop_words: StopWords = "auto",
        norm: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(vectors, weighting=weighting, stop_words=stop_words, norm=norm, n_jobs=n_jobs)
        self.gamma = gamma

    def fit(self, X: Documents, y: Any = None) -> Self:
        if self.gamma is not None and not 0 < self.gamma < np.inf:
            raise InputError(f"gamma must be above zero, not {self.gamma!r}")
        super().fit(X)
        self.gamma_ = self.gamma or 1 / typical_distance(self.corpus_, self.n_jobs)
        return self

    def transform(self, X: Documents) -> NDArray[np.float64]:
        return self._kernel(distance_matrix(self._encode(X), self.corpus_, self.n_jobs))

    def fit_transform(self, X: Documents, y: Any = None) -> NDArray[np.float64]:
        return self._kernel(distance_matrix(self.fit(X).corpus_, None, self.n_jobs))

    def _kernel(self, distances: NDArray[np.float64]) -> NDArray[np.float64]:
        distances *= -self.gamma_
        return np.exp(distances, out=distances)


class EMDNeighborsTransformer(_Transformer):
    """The sparse graph of distances to the nearest training documents, found by pruned search.

    As in scikit-learn's `KNeighborsTransformer`, a row has `n_neighbors + 1` entries, since a
    training document is its own nearest neighbour.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        vectors: VectorSource = None,
        weighting: Weighting = "tf",
        stop_words: StopWords = "auto",
        norm: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(vectors, weighting=weighting, stop_words=stop_words, norm=norm, n_jobs=n_jobs)
        self.n_neighbors = n_neighbors

    def fit(self, X: Documents, y: Any = None) -> Self:
        check_count(self.n_neighbors, "n_neighbors")
        return super().fit(X)

    def transform(self, X: Documents) -> sparse.csr_matrix:
        return self._graph(*self._neighbors(self._encode(X), self.n_neighbors + 1))

    def fit_transform(self, X: Documents, y: Any = None) -> sparse.csr_matrix:
        distances, rows = self.fit(X)._other_neighbors(self.n_neighbors)
        itself = np.arange(len(rows))
        return self._graph(np.insert(distances, 0, 0, axis=1), np.insert(rows, 0, itself, axis=1))

    def _graph(self, distances: NDArray[np.float64], rows: NDArray[np.int64]) -> sparse.csr_matrix:
        starts = np.arange(0, rows.size + 1, rows.shape[1])
        return sparse.csr_matrix((distances.ravel(), rows.ravel(), starts), (len(rows), len(self.corpus_)))
