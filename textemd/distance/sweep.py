"""Many queries against a corpus, on threads, within a fixed budget of memory."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from textemd import threads
from textemd.distance.corpus import Corpus
from textemd.distance.ground import Query, Singles, empty_rows, fill_rows
from textemd.distance.scan import scan, workspace
from textemd.errors import SolverError
from textemd.transport.limits import check_size

# Budgets, in ground distances of 4 bytes each.
COMMON_CELLS = 96_000_000  # for the words that many queries use
BLOCK_CELLS = 16_000_000  # for the other words of one thread's queries
QUERY_CELLS = 32_000_000  # for one query; a longer one meets the corpus in parts
BLOCK_QUERIES = 32

Record = Callable[[int, NDArray[np.int64], NDArray[np.float64]], None]
"""Takes a query's number, and some documents' numbers and distances, which it must copy."""


@dataclass(frozen=True)
class Wanted:
    """Which distances matter: those above `above`, up to each query's cutoff."""

    cutoffs: NDArray[np.float64]  # `record` may lower them as it goes
    above: float = -1.0
    k: int = 0  # if not 0, only the k nearest of those
    later_only: bool = False  # the queries are the corpus, and each meets only those after it


def sweep(queries: Corpus, corpus: Corpus, wanted: Wanted, record: Record, n_jobs: int | None, label: str) -> None:
    """Call `record` with at least the wanted distances. Empty documents take no part."""
    check_size(queries.longest, corpus.longest, "distinct words")
    _sweep(queries, np.flatnonzero(queries.sizes), corpus, 0, wanted, record, n_jobs, label)


def _sweep(
    queries: Corpus,
    chosen: NDArray[np.intp],
    part: Corpus,
    offset: int,
    wanted: Wanted,
    record: Record,
    n_jobs: int | None,
    label: str,
) -> None:
    if not len(chosen) or not part.vocabulary:
        return
    fits = (queries.sizes[chosen] * len(part.vocabulary) <= QUERY_CELLS) | (len(part) == 1)
    if fits.any():
        _Pass(queries, part, offset, wanted, record).run(chosen[fits], n_jobs, label)
    if not fits.all():
        for half in np.array_split(np.arange(len(part)), 2):
            _sweep(queries, chosen[~fits], part.take(half), offset + int(half[0]), wanted, record, n_jobs, "")


class _Pass:
    """Queries against the part of a corpus that starts at its document `offset`."""

    def __init__(self, queries: Corpus, part: Corpus, offset: int, wanted: Wanted, record: Record) -> None:
        self.queries, self.part, self.offset = queries, part, offset
        self.wanted, self.record = wanted, record
        self.matches = part.find(queries)
        self.common = empty_rows(0, len(part.vocabulary))
        self.common_row = np.full(len(queries.vocabulary), -1)

    def run(self, chosen: NDArray[np.intp], n_jobs: int | None, label: str) -> None:
        if len(chosen) == 1:
            cells = self.queries.longest * len(self.part.bags.words) // 1000
            threads.interruptible(lambda stop: self._scan_block(chosen, stop), cells + self.queries.longest * self.part.longest)
            return
        workers = threads.thread_count(n_jobs)
        self._share_common_words(chosen, workers)
        most = int(np.clip(len(chosen) // (8 * workers), 1, BLOCK_QUERIES))
        threads.run(self._scan_block, list(self._blocks(chosen, most)), workers, label)

    def _words(self, query: int) -> NDArray[np.int32]:
        return self.queries.bags.words[self.queries.entries(query)]

    def _share_common_words(self, chosen: NDArray[np.intp], workers: int) -> None:
        """Work out, once, the rows of as many of the most used words as the budget holds."""
        uses = np.bincount(np.concatenate([self._words(query) for query in chosen]))
        words = np.argsort(-uses, kind="stable")[: COMMON_CELLS // len(self.part.vocabulary)]
        words = words[uses[words] > 1].astype(np.int32)
        self.common = empty_rows(len(words), len(self.part.vocabulary))
        self.common_row[words] = np.arange(len(words))
        step = 128
        threads.run(
            lambda at, stop: self._fill(self.common[at : at + step], words[at : at + step], stop),
            range(0, len(words), step),
            workers,
        )

    def _fill(self, rows: Singles, words: NDArray[np.int32], stop: threads.Stop) -> None:
        fill_rows(rows, self.queries.points, words, self.matches, self.part.points, stop)

    def _blocks(self, chosen: NDArray[np.intp], most: int) -> Iterator[NDArray[np.intp]]:
        """Runs of at most `most` queries, whose uncommon words fit the budget."""
        counted = np.concatenate([[0], np.cumsum(self.common_row[self.queries.bags.words] < 0)])
        uncommon = np.diff(counted[self.queries.bags.starts])[chosen]
        start = words = 0
        for at, more in enumerate(uncommon.tolist()):
            if at > start and (at - start == most or (words + more) * len(self.part.vocabulary) > BLOCK_CELLS):
                yield chosen[start:at]
                start, words = at, 0
            words += more
        yield chosen[start:]

    def _scan_block(self, block: NDArray[np.intp], stop: threads.Stop) -> None:
        queries, part, wanted = self.queries, self.part, self.wanted
        words = np.concatenate([self._words(query) for query in block])
        weights = np.concatenate([queries.bags.weights[queries.entries(query)] for query in block])
        matches, rows = self.matches[words], self.common_row[words]
        uncommon, own_row = np.unique(words[rows < 0], return_inverse=True)
        rows[rows < 0] = ~own_row
        own = empty_rows(len(uncommon), len(part.vocabulary))
        self._fill(own, uncommon, stop)

        sizes = queries.sizes[block].tolist()
        space = workspace(max(sizes), len(part.vocabulary), len(part), part.longest)
        found, distances = np.empty(len(part), np.int64), np.empty(len(part))
        k = wanted.k if wanted.k <= len(part) else 0
        end = 0
        for number, size in zip(block.tolist(), sizes, strict=True):
            start, end = end, end + size
            query = Query(weights[start:end], matches[start:end], rows[start:end])
            first = max(number + 1 - self.offset, 0) if wanted.later_only else 0
            cutoff = float(wanted.cutoffs[number])
            count = scan(query, self.common, own, *part.bags, first, k, wanted.above, cutoff, found, distances, space, stop)
            if count < 0:
                raise SolverError
            self.record(number, found[:count] + self.offset, distances[:count])
