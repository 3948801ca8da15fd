"""One query against a corpus: the distances of its documents, solving as few as the answer needs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textemd.distance.bounds import close_bound, quick_bound
from textemd.distance.corpus import Bags
from textemd.distance.ground import Query, Singles, table_bytes, tabulate
from textemd.distance.residual import cancel, exact_distance, make_residual, residual_bytes
from textemd.jit.compiler import entry, kernel
from textemd.jit.spans import Span, carve
from textemd.threads import Stop
from textemd.transport.network import scratch_memory


class Workspace(NamedTuple):
    """Scratch memory for one thread."""

    longest: int
    table: NDArray[np.uint8]
    solver: NDArray[np.uint8]


def workspace(query_words: int, corpus_words: int, documents: int, longest: int) -> Workspace:
    size = table_bytes(query_words, corpus_words) + residual_bytes(query_words, longest) + 32 * documents
    return Workspace(longest, np.empty(size, np.uint8), scratch_memory(longest, query_words))


@entry(writes="found distances")
def scan(
    query: Query,
    common: Singles,
    own: Singles,
    starts: NDArray[np.int64],
    words: NDArray[np.int32],
    weights: NDArray[np.float64],
    first: int,
    k: int,
    above: float,
    cutoff: float,
    found: NDArray[np.int64],
    distances: NDArray[np.float64],
    space: Workspace,
    stop: Stop,
) -> int:
    """Solve documents from `first` on, and list those whose distance is in (`above`, `cutoff`].

    With `k` above 0, the cutoff falls to the k-th best distance so far, so the list holds the k
    nearest, their ties, and a few more. Empty documents are left out. Returns the list's length,
    or -1 if a solve failed.
    """
    bags, documents = Bags(starts, words, weights), len(starts) - 1
    table, at = tabulate(space.table, query, common, own)
    rest, at = make_residual(space.table, at, len(query.weights), space.longest)
    bounds, at = carve(space.table, at, documents, np.float64)
    waiting, at = carve(space.table, at, documents, np.int64)  # inverted once closely bounded
    best, at = carve(space.table, at, documents, np.float64)  # negated, so the worst is on top
    holders, at = carve(space.table, at, documents, np.int64)

    pruning = k > 0 or cutoff < np.inf
    pending = 0
    for document in range(first, documents):
        bound = quick_bound(table, bags, document) if pruning else 0.0
        bounds[pending], waiting[pending] = bound, document if pruning else ~document
        pending += bound <= cutoff and bags.starts[document] < bags.starts[document + 1]
    for place in range(pending // 2, -1, -1):
        _sift_down(bounds, waiting, pending, place)

    # Best first: the document with the lowest bound gets a closer bound, and in its turn a solve.
    count = 0
    while pending > 0 and bounds[0] <= cutoff and not stop[0]:
        document = max(waiting[0], ~waiting[0])
        senders = cancel(rest, query, table, bags, document)
        if waiting[0] >= 0:
            bounds[0], waiting[0] = close_bound(rest, senders, query, table), ~document
        else:
            distance = exact_distance(rest, senders, query, table, cutoff, space.solver, stop)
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
