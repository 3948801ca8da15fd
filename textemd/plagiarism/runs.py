"""Runs of words that two texts share exactly."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from textemd.jit.compiler import entry, kernel
from textemd.plagiarism.prose import Places, Prose

Words = NDArray[np.int32]

SHORTEST_RUN = 5
_TRIED = 16  # occurrences of a run's opening; more would let repeated text take quadratic time

_chains: WeakKeyDictionary[Prose, tuple[Words, Words]] = WeakKeyDictionary()


def shared_runs(text: Prose, source: Prose) -> Places:
    """(runs, 3): start in the text, start in the source, and length. They do not overlap in the text."""
    if source not in _chains:
        heads = np.full(1 << (2 * len(source)).bit_length(), -1, np.int32)
        _chain(source.words, heads, following := np.empty(len(source), np.int32))
        _chains[source] = heads, following
    runs = np.empty((len(text) // SHORTEST_RUN, 3), np.int64)
    return runs[: _find_runs(text.words, source.words, *_chains[source], runs)]


@kernel
def _bucket(words: Words, at: int, buckets: int) -> int:
    mixed = 0
    for k in range(SHORTEST_RUN):
        mixed = (mixed + words[at + k]) * 0x2545F4914F6CDD1D
    return (mixed >> 32) & (buckets - 1)


@entry(writes="heads following")
def _chain(words: Words, heads: Words, following: Words) -> None:
    """Link, earliest first, the places whose next few words hash alike."""
    for at in range(len(words) - SHORTEST_RUN, -1, -1):
        bucket = _bucket(words, at, len(heads))
        following[at], heads[bucket] = heads[bucket], at


@entry(writes="runs")
def _find_runs(text: Words, source: Words, heads: Words, following: Words, runs: Places) -> int:
    """From left to right, the longest run at each place; of equals, the nearest to the last run."""
    count = at = last_end = 0
    while at + SHORTEST_RUN <= len(text):
        longest = best = tried = 0
        other = heads[_bucket(text, at, len(heads))]
        while other >= 0 and tried < _TRIED:
            length, most = 0, min(len(text) - at, len(source) - other)
            while length < most and text[at + length] == source[other + length]:
                length += 1
            if length > longest or (length == longest and abs(other - last_end) < abs(best - last_end)):
                longest, best = length, other
            tried += length >= SHORTEST_RUN
            other = following[other]
        if longest >= SHORTEST_RUN:
            runs[count, 0], runs[count, 1], runs[count, 2] = at, best, longest
            count, last_end = count + 1, best + longest
        at += longest if longest >= SHORTEST_RUN else 1
    return count
