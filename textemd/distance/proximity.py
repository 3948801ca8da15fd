"""How near each corpus word comes to a query: the one part of a search that meets every word.

It only feeds a lower bound, so distances are rounded down to a byte. Queries share most of their
words, so the commonest get a row of such bytes once, and a query takes the minimum of its rows.
"""

import numpy as np
from numpy.typing import NDArray

from textemd import threads
from textemd.distance.corpus import Corpus, Points, farthest
from textemd.distance.ground import GROUP, Singles, Words, load_panel, measure_group, panel_memory
from textemd.jit.compiler import entry
from textemd.jit.lanes import SINGLES, load, lower_bytes, minimum, padded
from textemd.jit.spans import aligned, carve

Bytes = NDArray[np.uint8]

COMMON_BYTES = 400_000_000
_STEPS = 255
_CACHED = 256  # query words whose vectors stay in the cache while the corpus's stream past


class Proximity:
    def __init__(self, queries: Corpus, corpus: Corpus, matches: Words, workers: int) -> None:
        """`matches` has each query word's place in the corpus's vocabulary, or -1."""
        self.queries, self.corpus, self.matches = queries, corpus, matches
        self.step = farthest(queries, corpus) / _STEPS
        uses = np.bincount(queries.bags.words, minlength=len(queries.vocabulary))
        by_use = np.argsort(-uses, kind="stable")[: COMMON_BYTES // len(corpus.vocabulary)]
        common = by_use[uses[by_use] > 1].astype(np.int32)
        self.row = np.full(len(uses), -1)
        self.row[common] = np.arange(len(common))
        self.common = self._blank(len(common))

        def fill(at: int, stop: threads.Stop) -> None:
            words = common[at : at + _CACHED]
            self._measure(self.common, self.row[words], words, stop)

        if len(common):
            threads.run(fill, range(0, len(common), _CACHED), workers)

    def nearest(self, first: int, last: int, stop: threads.Stop) -> Bytes:
        """For these queries and each corpus word, the steps to the closest other query word."""
        starts = self.queries.bags.starts
        words = self.queries.bags.words[starts[first] : starts[last]]
        owners = np.repeat(np.arange(last - first), self.queries.sizes[first:last])
        rows = self.row[words]
        nearest = self._blank(last - first)
        self._measure(nearest, owners[rows < 0], words[rows < 0], stop)
        _take_minima(nearest, owners, self.common, rows)
        return nearest

    def _blank(self, rows: int) -> Bytes:
        return np.full((rows, padded(len(self.corpus.vocabulary))), _STEPS, np.uint8)

    def _measure(self, rows: Bytes, owners: NDArray[np.int64], words: Words, stop: threads.Stop) -> None:
        memory = panel_memory(self.corpus.points.vectors.shape[1])
        _lower_rows(
            rows,
            owners,
            words,
            self.matches,
            *self.queries.points,
            *self.corpus.points,
            self.step,
            memory,
            stop,
        )


@entry(writes="rows memory")
def _lower_rows(
    rows: Bytes,
    owners: NDArray[np.int64],
    words: Words,
    matches: Words,
    query: Singles,
    query_apart: Singles,
    corpus: Singles,
    corpus_apart: Singles,
    step: float,
    memory: Bytes,
    stop: threads.Stop,
) -> None:
    """Lower `rows[owners[k]]` to the distances from `words[k]` to the corpus's other words."""
    tile, at = carve(memory, aligned(memory), SINGLES**2, np.float32)
    numbers, at = carve(memory, at, SINGLES, np.int32)
    panel, at = carve(memory, at, SINGLES * (corpus.shape[1] + 1), np.float32)
    for chunk in range(0, len(words), _CACHED):
        end = min(chunk + _CACHED, len(words))
        for first in range(0, len(corpus), SINGLES):
            if stop[0]:
                return
            for lane in range(SINGLES):
                numbers[lane] = min(first + lane, len(corpus) - 1)
            load_panel(panel, 0, tile, Points(corpus, corpus_apart), numbers, 0, SINGLES - 1)
            for group in range(chunk, end, GROUP):
                measure_group(tile, panel, 0, Points(query, query_apart), words, group, end - 1)
                for k in range(group, min(group + GROUP, end)):
                    at, itself = (k - group) * SINGLES, matches[words[k]] - first
                    if 0 <= itself < SINGLES:
                        tile[at + itself] = np.inf
                    steps = minimum(load(tile, at) * (1 / step), _STEPS)
                    lower_bytes(rows, owners[k] * rows.shape[1] + first, steps)


@entry(writes="nearest")
def _take_minima(nearest: Bytes, owners: NDArray[np.int64], common: Bytes, rows: NDArray[np.int64]) -> None:
    for k in range(len(rows)):
        if rows[k] >= 0:
            owner, row = np.uintp(owners[k]), np.uintp(rows[k])
            for word in range(nearest.shape[1]):
                nearest[owner, word] = min(nearest[owner, word], common[row, word])
