"""Each query's nearest documents."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from textemd import threads
from textemd.cluster import spread
from textemd.distance.corpus import Corpus
from textemd.distance.sweep import Wanted, sweep

Rows = NDArray[np.int64]
Floats = NDArray[np.float64]

_TASKS, _FEWEST_QUERIES = 16, 8


class _Job(NamedTuple):
    corpus: Corpus
    among: Rows
    k: int
    above: float
    cutoff: float


def ranked(
    queries: Corpus,
    corpus: Corpus,
    among: Rows,
    k: int,
    cutoff: float,
    n_jobs: int | None,
    client: Any = None,
) -> list[tuple[Rows, Floats]]:
    """For each query, the documents `among` within `cutoff`, and their distances: all, or the `k` nearest."""
    job = _Job(corpus, among, k, -1.0, cutoff)
    if client is None:
        return _rank(job, queries, n_jobs)
    size = int(np.clip(len(queries) // _TASKS, _FEWEST_QUERIES, 1000))
    parts = [*map(queries.take, threads.blocks(range(len(queries)), size))]
    found = dict(spread(_rank, job, parts, n_jobs, client, "Finding neighbours"))
    return [result for part in parts for result in found[part]]


def _rank(job: _Job, queries: Corpus, n_jobs: int | None) -> list[tuple[Rows, Floats]]:
    found = [(np.empty(0, np.int64), np.empty(0))] * len(queries)

    def record(query: int, documents: Rows, distances: Floats) -> None:
        order = np.lexsort((documents, distances))[: job.k or None]
        found[query] = documents[order], distances[order]

    wanted = Wanted(job.above, job.cutoff, job.k, lambda _: job.among)
    sweep(queries, job.corpus, wanted, record, n_jobs, "Finding neighbours")
    return found


def nearest(
    queries: Corpus, corpus: Corpus, k: int, n_jobs: int | None, *, skip_twins: bool = False
) -> tuple[Floats, Rows]:
    """Each query's `k` nearest documents: distances and numbers, (queries, k), ties by number.

    Where there are too few, because of empty documents or because `skip_twins` leaves out those at
    distance 0, the rest are infinity and -1.
    """
    best, holders = np.full((len(queries), k), np.inf), np.full((len(queries), k), -1)
    job = _Job(corpus, np.arange(len(corpus)), k, 0.0 if skip_twins else -1.0, np.inf)
    for query, (documents, distances) in enumerate(_rank(job, queries, n_jobs)):
        best[query, : len(documents)], holders[query, : len(documents)] = distances, documents
    return best, holders
