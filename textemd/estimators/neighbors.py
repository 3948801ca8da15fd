"""Classification by the nearest training documents."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Corpus
from textemd.distance.encoder import Weighting
from textemd.distance.search import nearest
from textemd.errors import InputError, check_count
from textemd.estimators.base import Documents
from textemd.estimators.classifier import Floats, TextClassifier
from textemd.estimators.labels import encode_labels
from textemd.text.documents import Document, as_documents
from textemd.text.stop_words import StopWords
from textemd.vectors.sources import VectorSource

CANDIDATES = (1, 3, 5, 7, 10, 15, 20, 30, 40)
_MOST_LEFT_OUT = 2000


class EMDNeighborsClassifier(TextClassifier):
    """k nearest neighbours by exact Word Mover's Distance. Nearer ones have more say.

    With no `n_neighbors`, `fit` chooses it by leaving out each of up to 2,000 training documents
    in turn, together with its copies, and keeps it in `n_neighbors_`.

    The other parameters mean what they do for `textemd.wmd`. `n_jobs` is all cores by default.
    """

    def __init__(
        self,
        n_neighbors: int | None = None,
        *,
        vectors: VectorSource = None,
        weighting: Weighting = "tfidf",
        stop_words: StopWords = "auto",
        norm: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(vectors, weighting=weighting, stop_words=stop_words, norm=norm, n_jobs=n_jobs)
        self.n_neighbors = n_neighbors

    def fit(self, X: Documents, y: Any) -> Self:
        documents = as_documents(X, "X")
        classes, targets = encode_labels(y, len(documents))
        k = None if self.n_neighbors is None else check_count(self.n_neighbors, "n_neighbors")
        if k and k > len(documents):
            raise InputError(f"n_neighbors is {k}, but there are only {len(documents)} training documents")
        self._fit_corpus(documents)
        self.classes_, self.targets_ = classes, targets
        self.n_neighbors_ = k or self._best_k()
        return self

    def kneighbors(
        self,
        X: Documents | None = None,
        n_neighbors: int | None = None,
        return_distance: bool = True,
    ) -> tuple[Floats, NDArray[np.int64]] | NDArray[np.int64]:
        """Distances and training rows, (documents, n_neighbors), nearest first and ties by row.

        With no `X`, each training document's neighbours, without itself.
        """
        queries = self._encode([] if X is None else X)
        k = self.n_neighbors_ if n_neighbors is None else check_count(n_neighbors, "n_neighbors")
        distances, rows = self._other_neighbors(k) if X is None else self._neighbors(queries, k)
        return (distances, rows) if return_distance else rows

    def _probabilities(self, documents: list[Document], queries: Corpus) -> Floats:
        return vote(*nearest(queries, self.corpus_, self.n_neighbors_, self.n_jobs), self.targets_)[0]

    def _evidence(
        self, documents: list[Document], queries: Corpus
    ) -> Iterator[tuple[Floats, NDArray[np.int64], Floats]]:
        distances, rows = nearest(queries, self.corpus_, self.n_neighbors_, self.n_jobs)
        probabilities, weights = vote(distances, rows, self.targets_)
        return zip(probabilities, rows, weights, strict=True)

    def _best_k(self) -> int:
        count = len(self.corpus_)
        left_out = np.random.default_rng(0).permutation(count)[:_MOST_LEFT_OUT]
        candidates = [k for k in CANDIDATES if k < max(count, 2)]
        queries = self.corpus_.take(left_out)
        distances, rows = nearest(queries, self.corpus_, candidates[-1], self.n_jobs, skip_twins=True)

        def hits(k: int) -> int:
            votes, _ = vote(distances[:, :k], rows[:, :k], self.targets_)
            return int(np.sum(votes.argmax(axis=1) == self.targets_[left_out]))

        return max(candidates, key=hits)


def vote(distances: Floats, rows: NDArray[np.int64], targets: NDArray[np.intp]) -> tuple[Floats, Floats]:
    """Class probabilities, and the neighbours' weights. With no neighbours, the classes' shares."""
    weights, shares = _vote_weights(distances), np.bincount(targets) / len(targets)
    votes = np.zeros((len(rows), len(shares)))
    np.add.at(votes, (np.arange(len(rows))[:, None], targets[rows]), weights)
    votes[rows[:, 0] < 0] = shares
    return votes, weights


def _vote_weights(distances: Floats) -> Floats:
    """Weights that total 1 and fall linearly from the nearest to just past the farthest (Dudani).

    Inverse distances would be nearly equal, as texts' distances are. Exact matches vote alone.
    """
    found = np.isfinite(distances)
    gaps = np.where(found, distances, 0)
    gaps = gaps.max(axis=1, keepdims=True) - gaps
    weights = found * (gaps + gaps[:, :1] / distances.shape[1] + 1e-12)
    weights = np.where(distances[:, :1] == 0, distances == 0, weights)
    normalized: Floats = weights / weights.sum(axis=1, keepdims=True).clip(1e-300)
    return normalized
