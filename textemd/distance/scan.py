"""One query against a corpus: the distances of its documents, solving as few as the answer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from textemd.distance.bounds import close_bound, quick_bound
from textemd.distance.corpus import Bags, Points
from textemd.distance.ground import Singles, Words
from textemd.distance.residual import cancel, exact_distance, make_residual, residual_bytes
from textemd.distance.table import find_rows, make_table, table_size
from textemd.errors import SolverError
from textemd.jit.compiler import entry, kernel
from textemd.jit.spans import Span, carve
from textemd.threads import Stop
from textemd.transport.network import scratch_memory

Floats = NDArray[np.float64]
Bytes = NDArray[np.uint8]

UNBOUNDED = (np.zeros(0, np.uint8), 0.0)


class Scanner:
    """One thread's scratch memory for a corpus, and for queries of up to `query_words` words."""

    def __init__(self, bags: Bags, points: Points, longest: int, query_words: int) -> None:
        documents = len(bags.starts) - 1
        capacity, size = table_size(query_words, points, longest)
        memory = np.empty(size + residual_bytes(query_words, longest) + 32 * documents, np.uint8)
        self._corpus: tuple[Any, ...] = (
            *bags,
            *points,
            longest,
            capacity,
            memory,
            scratch_memory(longest, query_words),
        )
        self._results = np.empty(documents, np.int64), np.empty(documents)

    def scan(
        self,
        points: Points,
        words: Words,
        weights: Floats,
        matches: Words,
        among: NDArray[np.int64],
        stop: Stop,
        proximity: tuple[Bytes, float] = UNBOUNDED,
        wanted: tuple[int, float, float] = (0, -1.0, np.inf),
    ) -> tuple[NDArray[np.int64], Floats]:
        """Documents and their distances from a query, valid until the next call.

        `matches` has each of the query's `points`' place in the corpus, or -1. `proximity` is the
        query's row from `Proximity.nearest`, and its step.

        `wanted` is (k, above, cutoff): those of the documents `among` whose distance is in
        (above, cutoff]. With k above 0, the cutoff falls to the k-th best distance so far, so the
        list holds the k nearest, their ties, and a few more. Empty documents are left out.
        """
        query: tuple[Any, ...] = (*points, words, weights, matches, among, *proximity, *wanted)
        count = _scan(*query, *self._corpus, *self._results, stop)  # type: ignore[call-arg]
        if count < 0:
            raise SolverError
        return self._results[0][:count], self._results[1][:count]


@entry(writes="memory solver_memory found distances")
def _scan(
    query_vectors: Singles, query_apart: Singles, query_words: Words, query_weights: Floats, matches: Words,
    among: NDArray[np.int64], nearest: Bytes, step: float,
    k: int, above: float, cutoff: float,
    starts: NDArray[np.int64], words: Words, weights: Floats, vectors: Singles, apart: Singles,
    longest: int, capacity: int, memory: Bytes, solver_memory: Bytes,
    found: NDArray[np.int64], distances: Floats, stop: Stop,
) -> int:  # fmt: skip
    """Returns how many were found, or -1 if a solve failed."""
    bags, points, documents = Bags(starts, words, weights), Points(vectors, apart), len(starts) - 1
    query = Points(query_vectors, query_apart)
    table, at = make_table(memory, capacity, query, query_words, query_weights, matches, len(vectors))
    rest, at = make_residual(memory, at, table.length, longest)
    bounds, at = carve(memory, at, documents, np.float64)
    waiting, at = carve(memory, at, documents, np.int64)  # inverted once closely bounded
    best, at = carve(memory, at, documents, np.float64)  # negated, so the worst is on top
    holders, at = carve(memory, at, documents, np.int64)

    pruning = len(nearest) > 0
    pending = 0
    for place in range(len(among)):
        document = among[place]
        bound = quick_bound(table, nearest, step, bags, document) if pruning else 0.0
        bounds[pending], waiting[pending] = bound, document if pruning else ~document
        pending += bound <= cutoff and starts[document] < starts[document + 1]
    for place in range(pending // 2 - 1, -1, -1):
        _sift_down(bounds, waiting, pending, place)

    # Best first: the document with the lowest bound gets a closer bound, and in its turn a solve.
    count = 0
    while pending > 0 and bounds[0] <= cutoff:
        document = max(waiting[0], ~waiting[0])
        senders = cancel(rest, table, bags, document)
        find_rows(table, points, rest.rows, senders, stop)
        if stop[0]:
            return -1
        if waiting[0] >= 0:
            bounds[0], waiting[0] = close_bound(rest, senders, table), ~document
        else:
            distance = exact_distance(rest, senders, table, cutoff, solver_memory, stop)
            if np.isnan(distance):
                return -1
            if above < distance <= cutoff:
                found[count], distances[count] = document, distance
                count += 1
                if k > 0:
                    cutoff = min(cutoff, _kth_best(best, holders, count, k, distance))
            pending -= 1
            bounds[0], waiting[0] = bounds[pending], waiting[pending]
        _sift_down(bounds, waiting, pending, 0)
    return count


@kernel
def _kth_best(best: Span, holders: Span, count: int, k: int, distance: float) -> float:
    """Add the `count`-th distance to the heap of the `k` best. Returns its worst, once it is full."""
    place = max(k - count, 0)
    best[place] = -distance
    _sift_down(best, holders, k, place)
    return -best[0] if count >= k else np.inf


@kernel
def _sift_down(keys: Span, values: Span, size: int, place: int) -> None:
    """Restore a min-heap in which only the key at `place` may be too large."""
    key, value = keys[place], values[place]
    while 2 * place + 1 < size:
        left = 2 * place + 1
        child = left + (keys[min(left + 1, size - 1)] < keys[left])
        if keys[child] >= key:
            break
        keys[place], values[place] = keys[child], values[child]
        place = child
    keys[place], values[place] = key, value
