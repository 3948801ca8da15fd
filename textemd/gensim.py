"""gensim's `wmdistance` and `WmdSimilarity`, on textemd's engine. docs/gensim.md lists the differences."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Corpus
from textemd.distance.encoder import Encoder
from textemd.distance.functions import wmd
from textemd.distance.matrix import distance_matrix
from textemd.distance.search import ranked
from textemd.optional import require
from textemd.text.documents import Document, as_document, as_documents
from textemd.text.tokens import words
from textemd.vectors.from_gensim import wrap

__all__ = ["WmdSimilarity", "wmdistance"]


def wmdistance(kv: Any, document1: Document, document2: Document, norm: bool = True) -> float:
    """`kv.wmdistance(document1, document2, norm)`: unknown words are dropped, and no words is infinity."""
    a, b = _known(kv, as_document(document1, "document1")), _known(kv, as_document(document2, "document2"))
    return wmd(a, b, kv, norm=norm) if a and b else math.inf


def _known(kv: Any, document: Document) -> list[str]:
    vectors, keyed = wrap(kv), getattr(kv, "wv", kv)
    tokens: Iterable[str] = map(vectors.spelling, words(document)) if isinstance(document, str) else document
    return [*tokens] if getattr(keyed, "bucket", 0) else [*filter(keyed.key_to_index.__contains__, tokens)]


class WmdSimilarity(require("gensim.utils").SaveLoad):  # type: ignore[misc]
    """`index[query]` is 1 / (1 + distance) to each document, or the `num_best` as (number, similarity).

    A query is a list of tokens, a list of those, or an array of document numbers. `save` and `load`
    are gensim's, which pickle.
    """

    normalize = False

    def __init__(
        self,
        corpus: Sequence[Document],
        kv_model: Any,
        num_best: int | None = None,
        chunksize: int = 256,
        n_jobs: int | None = None,
    ) -> None:
        self.corpus, self.wv = as_documents(corpus, "corpus"), kv_model
        self.num_best, self.chunksize, self.n_jobs = num_best, chunksize, n_jobs
        self.index = np.arange(len(self.corpus))
        self._signatures = self._encode(self.corpus)

    @classmethod
    def load(cls, *arguments: Any, **options: Any) -> Self:
        """Also takes over an index that gensim saved."""
        saved = super().load(*arguments, **options)
        return (
            saved if isinstance(saved, cls) else cls(saved.corpus, saved.wv, saved.num_best, saved.chunksize)
        )

    def __len__(self) -> int:
        return len(self.corpus)

    def __str__(self) -> str:
        return f"{type(self).__name__}<{len(self)} docs, {self._signatures.points.vectors.shape[1]} features>"

    def get_similarities(self, query: Any) -> NDArray[np.float64]:
        similarities = self._similarities(self._queries(query))
        return similarities.ravel() if len(similarities) == 1 else similarities

    def __getitem__(self, query: Any) -> Any:
        results = self._results(self._queries(query))
        return results[0] if len(results) == 1 else results

    def __iter__(self) -> Iterator[Any]:
        """Each document as a query."""
        for first in range(0, len(self), size := max(self.chunksize, 1)):
            yield from self._results(self._signatures.take(self.index[first : first + size]))

    def _encode(self, documents: Iterable[Document]) -> Corpus:
        return Encoder(wrap(self.wv), "tf", frozenset(), norm=True).encode(
            [_known(self.wv, d) for d in documents]
        )

    def _queries(self, query: Any) -> Corpus:
        if isinstance(query, np.ndarray) and query.dtype.kind in "iu":
            return self._signatures.take(self.index[query])
        query = as_document(query, "query")
        return self._encode(
            [query] if not query or isinstance(query[0], str) else as_documents(query, "query")
        )

    def _similarities(self, queries: Corpus) -> NDArray[np.float64]:
        similarities: NDArray[np.float64] = 1 / (1 + distance_matrix(queries, self._signatures, self.n_jobs))
        similarities[queries.sizes == 0] = similarities[:, self._signatures.sizes == 0] = 0
        return similarities

    def _results(self, queries: Corpus) -> Any:
        if self.num_best is None:
            return self._similarities(queries)
        if self.num_best <= 0:
            return [[] for _ in range(len(queries))]
        found = ranked(queries, self._signatures, self.index, int(self.num_best), math.inf, self.n_jobs)
        return [
            [*zip(rows.tolist(), (1 / (1 + distances)).tolist(), strict=True)] for rows, distances in found
        ]
