"""Many queries against a corpus, in blocks, on threads."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from textemd import progress, threads
from textemd.distance.corpus import Corpus
from textemd.distance.proximity import Proximity
from textemd.distance.scan import UNBOUNDED, Scanner
from textemd.transport.limits import check_size

BLOCK_QUERIES = 32

Record = Callable[[int, NDArray[np.int64], NDArray[np.float64]], None]
"""Takes a query's number, and some documents' numbers and distances, which it must copy."""


@dataclass(frozen=True)
class Wanted:
    """Which distances matter: those above `above`, up to `cutoff`."""

    above: float = -1.0
    cutoff: float = np.inf
    k: int = 0  # if not 0, only the k nearest of those
    among: Callable[[int], NDArray[np.int64]] | None = None  # the documents that each query meets


def sweep(
    queries: Corpus,
    corpus: Corpus,
    wanted: Wanted,
    record: Record,
    n_jobs: int | None,
    label: str,
    proximity: Proximity | None = None,
) -> None:
    """Call `record` once for each query, with at least the wanted distances.

    Empty documents take no part.
    """
    check_size(queries.longest, corpus.longest, "distinct words")
    workers = threads.thread_count(n_jobs)
    if not queries.longest or not corpus.longest:
        return
    matches = corpus.find(queries)
    k = wanted.k if wanted.k < len(corpus) else 0
    if proximity is None and (k or wanted.cutoff < np.inf):
        proximity = Proximity(queries, corpus, matches, workers)
    everyone = np.arange(0 if wanted.among else len(corpus))
    advance = progress.begin(label, len(queries))

    def scan_block(nearest: NDArray[np.uint8] | None, first: int, block: range, stop: threads.Stop) -> None:
        longest = int(queries.sizes[block.start : block.stop].max())
        scanner = Scanner(corpus.bags, corpus.points, corpus.longest, longest)
        for query in filter(queries.sizes.__getitem__, block):
            entries = queries.entries(query)
            found = scanner.scan(
                queries.points,
                queries.bags.words[entries],
                queries.bags.weights[entries],
                matches,
                wanted.among(query) if wanted.among else everyone,
                stop,
                (nearest[query - first], proximity.step) if proximity and nearest is not None else UNBOUNDED,
                (k, wanted.above, wanted.cutoff),
            )
            record(query, *found)
        advance(len(block))

    for batch in threads.blocks(range(len(queries)), proximity.batch if proximity else len(queries)):
        blocks = threads.blocks(batch, int(np.clip(len(batch) // (8 * workers), 1, BLOCK_QUERIES)))
        nearest = proximity.nearest(batch.start, batch.stop) if proximity else None
        threads.run(partial(scan_block, nearest, batch.start), blocks, workers)
        del nearest  # before the next is made
