"""How near each corpus word comes to a query: the one part of a search that meets every word.

It only feeds a lower bound, so distances are rounded down to a byte. Queries share most of their
words, so each distinct word of a batch gets a row of such bytes once, and a query takes the minimum
of its rows. Threads take strips of the corpus's vocabulary.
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

BATCH_BYTES = 200_000_000
_STRIP_BYTES = 8_000_000
_STEPS = 255
_CACHED = 256  # query words whose vectors stay in the cache while the corpus's stream past


class Proximity:
    def __init__(self, queries: Corpus, corpus: Corpus, matches: Words, n_jobs: int | None) -> None:
        """`matches` has each query word's place in the corpus's vocabulary, or -1."""
        self.queries, self.corpus, self.matches, self.n_jobs = queries, corpus, matches, n_jobs
        self.step = farthest(queries, corpus) / _STEPS
        self.batch = max(BATCH_BYTES // len(corpus.vocabulary), 1)

    def nearest(self, first: int, last: int) -> Bytes:
        """For these queries and each corpus word, the steps to the closest other query word."""
        starts = self.queries.bags.starts
        owners = np.repeat(np.arange(last - first), self.queries.sizes[first:last])
        return self._minima(self.queries.bags.words[starts[first] : starts[last]], owners, last - first)

    def _minima(self, entries: Words, owners: NDArray[np.int64], count: int) -> Bytes:
        words, rows = np.unique(entries, return_inverse=True)
        vectors, apart = self.corpus.points
        nearest = np.full((count, padded(len(vectors))), _STEPS, np.uint8)
        share = -(-len(vectors) // threads.thread_count(self.n_jobs))
        width = padded(min(max(_STRIP_BYTES // max(len(words), 1), 64), share))

        def fill(first: int, stop: threads.Stop) -> None:
            strip = Points(vectors[first : first + width], apart[first : first + width])
            steps = np.full((len(words), padded(len(strip.apart))), _STEPS, np.uint8)
            places, memory = self.matches[words] - np.int32(first), panel_memory(vectors.shape[1])
            _lower_rows(steps, words, places, *self.queries.points, *strip, self.step, memory, stop)
            _take_minima(nearest, first, owners, steps, rows)

        threads.run(fill, range(0, len(vectors), width), self.n_jobs)
        return nearest


class Isolation(Proximity):
    """Each word's distance to the nearest other in its vocabulary. It serves any query from that corpus."""

    def __init__(self, corpus: Corpus, n_jobs: int | None) -> None:
        words = np.arange(len(corpus.vocabulary), dtype=np.int32)
        super().__init__(corpus, corpus, words, n_jobs)
        self.batch = len(corpus)
        # With a vector for every token, comparing them all would be quadratic in the corpus.
        self.steps = np.zeros((1, padded(len(words))), np.uint8)
        if corpus.shared_words:
            self.steps = self._minima(words, np.zeros(len(words), np.int64), 1)
        self.distances = self.steps[0, : len(words)] * (self.step * (1 - 1e-6))

    def nearest(self, first: int, last: int) -> Bytes:
        return np.broadcast_to(self.steps, (last - first, self.steps.shape[1]))


@entry(writes="rows memory")
def _lower_rows(
    rows: Bytes,
    words: Words,
    places: Words,
    query: Singles,
    query_apart: Singles,
    corpus: Singles,
    corpus_apart: Singles,
    step: float,
    memory: Bytes,
    stop: threads.Stop,
) -> None:
    """Lower `rows[k]` to the distances from `words[k]` to the corpus's words but `places[k]`."""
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
                    at, itself = (k - group) * SINGLES, places[k] - first
                    if 0 <= itself < SINGLES:
                        tile[at + itself] = np.inf
                    steps = minimum(load(tile, at) * (1 / step), _STEPS)
                    lower_bytes(rows, k * rows.shape[1] + first, steps)


@entry(writes="nearest")
def _take_minima(
    nearest: Bytes, first: int, owners: NDArray[np.int64], steps: Bytes, rows: NDArray[np.int64]
) -> None:
    for k in range(len(rows)):
        owner, row = np.uintp(owners[k]), np.uintp(rows[k])
        for word in range(steps.shape[1]):
            column = np.uintp(first + word)
            nearest[owner, column] = min(nearest[owner, column], steps[row, word])
