"""What the estimators share: a fitted encoder and the training documents' signatures."""

import copy
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from textemd.distance.corpus import Corpus, farthest
from textemd.distance.encoder import Encoder, Weighting
from textemd.distance.search import nearest
from textemd.errors import InputError
from textemd.text.documents import Document, as_documents
from textemd.text.stop_words import StopWords
from textemd.vectors.sources import Vectors, VectorSource

Documents = Iterable[Document]


class TextEstimator(BaseEstimator):  # type: ignore[misc]
    """The parameters mean what they do for `textemd.wmd`. `n_jobs` is all cores by default."""

    _pooled_to: int | None = None

    def __init__(
        self,
        vectors: VectorSource = None,
        *,
        weighting: Weighting = "tf",
        stop_words: StopWords = "auto",
        norm: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.vectors = vectors
        self.weighting = weighting
        self.stop_words = stop_words
        self.norm = norm
        self.n_jobs = n_jobs

    @property
    def vectors_(self) -> Vectors:
        """The vectors that `fit` chose or was given."""
        return self.encoder_.vectors

    def __sklearn_clone__(self) -> Any:
        """Share the vectors, which may be gigabytes of gensim's."""
        bare = copy.copy(self)
        bare.vectors = None
        return BaseEstimator.__sklearn_clone__(bare).set_params(vectors=self.vectors)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _fit_corpus(self, documents: list[Document]) -> None:
        encoder = Encoder.choose(
            [documents], self.vectors, self.weighting, self.stop_words, self.norm, self._pooled_to
        )
        corpus = encoder.encode_batch(documents, "X", self.n_jobs, fit=True)
        if not corpus.longest:
            raise InputError("X has no words to fit on")
        self.encoder_, self.corpus_ = encoder, corpus

    def _encode(self, X: Documents) -> Corpus:
        check_is_fitted(self)
        return self.encoder_.encode_batch(as_documents(X, "X"), "X", self.n_jobs)

    def _neighbors(self, queries: Corpus, k: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """`nearest`, with empty documents at the greatest distance where no others are left."""
        if k > len(self.corpus_):
            raise InputError(
                f"{k} neighbours are needed, but there are only {len(self.corpus_)} training documents"
            )
        distances, rows = nearest(queries, self.corpus_, k, self.n_jobs)
        fillers = np.argsort(self.corpus_.sizes == 0, kind="stable")[:k]
        missing = rows < 0
        return np.where(missing, farthest(queries, self.corpus_), distances), np.where(missing, fillers, rows)

    def _other_neighbors(self, k: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """Each training document's neighbours, without itself."""
        distances, rows = self._neighbors(self.corpus_, k + 1)
        itself = rows == np.arange(len(rows))[:, None]
        others = np.argsort(itself, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(distances, others, 1), np.take_along_axis(rows, others, 1)
