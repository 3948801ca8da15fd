"""All distances between two corpora, or just each query's nearest neighbours."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from textemd.distance.corpus import Corpus, farthest
from textemd.distance.sweep import Wanted, sweep
from textemd.errors import LimitError

MAX_MATRIX_CELLS = 2_000_000_000


def distance_matrix(
    queries: Corpus, corpus: Corpus | None, n_jobs: int | None, dtype: DTypeLike = np.float64
) -> NDArray[Any]:
    """The (queries, corpus) matrix. With no corpus, the queries' own, solving each pair once."""
    symmetric = corpus is None
    corpus = queries if corpus is None else corpus
    if len(queries) * len(corpus) > MAX_MATRIX_CELLS:
        raise LimitError(
            f"{len(queries):,} by {len(corpus):,} documents is past the limit of {MAX_MATRIX_CELLS:,} "
            "distances in one matrix; work in blocks, or ask for nearest neighbours only"
        )
    matrix = np.full((len(queries), len(corpus)), farthest(queries, corpus), dtype)
    if symmetric:
        np.fill_diagonal(matrix, 0)

    def record(query: int, documents: NDArray[np.int64], distances: NDArray[np.float64]) -> None:
        matrix[query, documents] = distances
        if symmetric:
            matrix[documents, query] = distances

    wanted = Wanted(among=(lambda query: np.arange(query + 1, len(corpus))) if symmetric else None)
    sweep(queries, corpus, wanted, record, n_jobs, "Measuring distances")
    return matrix


def nearest(
    queries: Corpus, corpus: Corpus, k: int, n_jobs: int | None, *, skip_twins: bool = False
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each query's `k` nearest documents: distances and numbers, (queries, k), ties by number.

    Where there are too few, because of empty documents or because `skip_twins` leaves out those at
    distance 0, the rest are infinity and -1.
    """
    best = np.full((len(queries), k), np.inf)
    holders = np.full((len(queries), k), -1)

    def record(query: int, documents: NDArray[np.int64], distances: NDArray[np.float64]) -> None:
        order = np.lexsort((documents, distances))[:k]
        best[query, : len(order)], holders[query, : len(order)] = distances[order], documents[order]

    wanted = Wanted(above=0.0 if skip_twins else -1.0, k=k)
    sweep(queries, corpus, wanted, record, n_jobs, "Finding neighbours")
    return best, holders


def typical_distance(corpus: Corpus, n_jobs: int | None) -> float:
    """The median distance between different documents, from an even sample."""
    filled = np.flatnonzero(corpus.sizes)
    distances = distance_matrix(corpus.take(filled[:: len(filled) // 64 + 1]), None, n_jobs)
    return float(np.median(distances[distances > 0])) if distances.any() else 1.0
