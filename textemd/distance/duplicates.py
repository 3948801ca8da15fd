"""All pairs of a corpus's documents within a radius, without trying every pair.

Mass that leaves a word travels at least to the nearest other word in the vocabulary. So each
document has a few rare words of which any close document must share one: a prefix filter.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textemd.distance.corpus import Corpus
from textemd.distance.proximity import Isolation
from textemd.distance.sweep import Wanted, sweep
from textemd.errors import LimitError

Rows = NDArray[np.int64]

MAX_PAIRS = 20_000_000


def close_pairs(
    corpus: Corpus, among: Rows, radius: float, n_jobs: int | None
) -> list[tuple[int, int, float]]:
    """Pairs of the documents `among`, which are in order, with their distances. The closest come first."""
    if not corpus.longest:
        return []
    pairs: list[tuple[int, int, float]] = []

    def record(query: int, documents: Rows, distances: NDArray[np.float64]) -> None:
        pairs.extend((query, *found) for found in zip(documents.tolist(), distances.tolist(), strict=True))
        if len(pairs) > MAX_PAIRS:
            raise LimitError(f"more than {MAX_PAIRS:,} pairs lie within {radius}; choose a smaller radius")

    isolation = Isolation(corpus, n_jobs)
    wanted = Wanted(cutoff=radius, among=_candidates(corpus, among, isolation.distances, radius))
    sweep(corpus, corpus, wanted, record, n_jobs, "Finding duplicates", isolation)
    return sorted(pairs, key=lambda pair: (pair[2], pair))


def _candidates(
    corpus: Corpus, among: Rows, isolation: NDArray[np.float64], radius: float
) -> Callable[[int], Rows]:
    starts, words, weights = corpus.bags
    present = np.isin(np.arange(len(corpus)), among)
    shape = len(corpus), len(corpus.vocabulary)
    holders = sparse.csr_array((np.ones(len(words), np.bool_), words, starts), shape).tocsc()
    firsts, documents = holders.indptr, holders.indices.astype(np.int64)
    counts = np.diff(firsts)

    def later_ones(query: int) -> Rows:
        if not present[query]:
            return among[:0]
        entries = corpus.entries(query)
        own, order = words[entries], np.argsort(counts[words[entries]])
        needed = (
            np.cumsum((weights[entries] * isolation[own])[order]).searchsorted(radius + 1e-9, "right") + 1
        )
        if needed > len(own):
            return among[among.searchsorted(query, "right") :]
        found = np.concatenate(
            [documents[firsts[word] : firsts[word + 1]] for word in own[order[:needed]].tolist()]
        )
        found = found[found > query]
        return np.unique(found[present[found]])

    return later_ones
