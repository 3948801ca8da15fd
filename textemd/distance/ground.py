"""Euclidean distances between words, and the table of them that one query needs.

Distances are sums of squared differences, not a matrix product: that would put close words 1e-3
off, give other bits in another batch, and bring BLAS's threads into ours.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Points
from textemd.jit.compiler import entry, kernel
from textemd.jit.lanes import SINGLES, load, minimum, multiply_add, padded, splat, sqrt, store, transpose
from textemd.jit.spans import ALIGNMENT, Span, aligned, carve
from textemd.threads import Stop
from textemd.transport.network import FAR

Singles = NDArray[np.float32]

_GROUP = 8  # query words at a time: enough independent sums to keep the processor busy
_CACHED = 256  # query words whose vectors stay in the cache while the corpus's stream past


class Query(NamedTuple):
    """One document, as seen from a corpus."""

    weights: NDArray[np.float64]
    matches: NDArray[np.int32]  # each word's place in the corpus's vocabulary, or -1
    rows: NDArray[np.int64]  # where each word's distances are: `common[row]`, or `own[~row]`


class Table(NamedTuple):
    """A query's ground distances, in scratch memory. A word is `FAR` from itself."""

    stride: int
    distances: Span  # (corpus words, stride), a column for each query word
    nearest: Span  # each corpus word's distance to the closest query word
    column: Span  # each corpus word's place in the query, or the query's length
    held: Span  # the query's weights, and 0 at the query's length


def empty_rows(words: int, corpus_words: int) -> Singles:
    return np.empty((words, padded(corpus_words)), np.float32)


def fill_rows(rows: Singles, query: Points, words: NDArray[np.int32], matches: NDArray[np.int32], corpus: Points, stop: Stop) -> None:
    """Set `rows[k]` to the distances from the query's `words[k]` to all the corpus's words."""
    memory = np.empty(4 * SINGLES * (padded(corpus.vectors.shape[1]) + SINGLES) + ALIGNMENT, np.uint8)
    _fill_rows(rows, *query, words, matches, *corpus, memory, stop)


@entry(writes="rows memory")
def _fill_rows(
    rows: Singles,
    query: Singles,
    query_apart: Singles,
    words: NDArray[np.int32],
    matches: NDArray[np.int32],
    corpus: Singles,
    corpus_apart: Singles,
    memory: NDArray[np.uint8],
    stop: Stop,
) -> None:
    stride, last = rows.shape[1], len(words) - 1
    tile, at = carve(memory, aligned(memory), SINGLES**2, np.float32)
    panel, at = carve(memory, at, SINGLES * padded(corpus.shape[1]), np.float32)
    for chunk in range(0, len(words), _CACHED):
        for first in range(0, stride, SINGLES):
            if stop[0]:
                return
            _load_panel(panel, tile, corpus, first)
            for lane in range(SINGLES):
                tile[lane] = corpus_apart[min(first + lane, len(corpus) - 1)]
            apart = load(tile, 0)
            for group in range(chunk, min(chunk + _CACHED, len(words)), _GROUP):
                _squared_distances(tile, panel, query, words, group)
                for k in range(group, min(group + _GROUP, last + 1)):
                    squared = load(tile, (k - group) * SINGLES) + (apart + query_apart[words[k]])
                    store(rows, k * stride + first, sqrt(squared))
    for k in range(len(words)):
        if matches[words[k]] >= 0:
            rows[k, matches[words[k]]] = FAR


@kernel
def _load_panel(panel: Span, tile: Span, corpus: Singles, first: int) -> None:
    """Transpose a register's width of vectors, so that each register holds one axis of them all."""
    dimensions = corpus.shape[1]
    whole = dimensions - dimensions % SINGLES
    for axis in range(0, whole, SINGLES):
        for lane in range(SINGLES):
            word = min(first + lane, len(corpus) - 1)
            store(tile, lane * SINGLES, load(corpus, word * dimensions + axis))
        transpose(tile)
        for k in range(SINGLES):
            store(panel, (axis + k) * SINGLES, load(tile, k * SINGLES))
    for axis in range(whole, dimensions):
        for lane in range(SINGLES):
            panel[axis * SINGLES + lane] = corpus[min(first + lane, len(corpus) - 1), axis]


@kernel
def _squared_distances(out: Span, panel: Span, query: Singles, words: NDArray[np.int32], first: int) -> None:
    """From `_GROUP` query words to the panel's, a register each. Written out to stay in registers."""
    last = len(words) - 1
    w0, w1 = np.uintp(words[first]), np.uintp(words[min(first + 1, last)])
    w2, w3 = np.uintp(words[min(first + 2, last)]), np.uintp(words[min(first + 3, last)])
    w4, w5 = np.uintp(words[min(first + 4, last)]), np.uintp(words[min(first + 5, last)])
    w6, w7 = np.uintp(words[min(first + 6, last)]), np.uintp(words[min(first + 7, last)])
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = splat(np.float32(0))
    for axis in range(query.shape[1]):
        along = load(panel, axis * SINGLES)
        s0, s1 = _add_square(s0, along - query[w0, axis]), _add_square(s1, along - query[w1, axis])
        s2, s3 = _add_square(s2, along - query[w2, axis]), _add_square(s3, along - query[w3, axis])
        s4, s5 = _add_square(s4, along - query[w4, axis]), _add_square(s5, along - query[w5, axis])
        s6, s7 = _add_square(s6, along - query[w6, axis]), _add_square(s7, along - query[w7, axis])
    for k, squared in enumerate((s0, s1, s2, s3, s4, s5, s6, s7)):
        store(out, k * SINGLES, squared)


@kernel
def _add_square(total: Span, difference: Span) -> Span:
    return multiply_add(difference, difference, total)


def table_bytes(query_words: int, corpus_words: int) -> int:
    """The scratch memory that `tabulate` needs."""
    stride = padded(query_words + 1)
    return int(4 * padded(corpus_words) * (stride + 2) + 8 * stride + 4 * SINGLES**2 + ALIGNMENT)


@kernel
def tabulate(memory: NDArray[np.uint8], query: Query, common: Singles, own: Singles) -> tuple[Table, int]:
    """Turn the query words' rows into columns, so that a document's costs are whole rows.

    Returns the table, and where the unused memory starts.
    """
    length, words = len(query.weights), own.shape[1]
    stride = padded(length)
    distances, at = carve(memory, aligned(memory), words * stride, np.float32)
    nearest, at = carve(memory, at, words, np.float32)
    column, at = carve(memory, at, words, np.int32)
    held, at = carve(memory, at, padded(length + 1), np.float64)
    tile, at = carve(memory, at, SINGLES**2, np.float32)
    for first in range(0, words, SINGLES):
        closest = splat(FAR)
        for strip in range(0, stride, SINGLES):
            for k in range(SINGLES):
                row = query.rows[min(strip + k, length - 1)]
                part = load(common, row * words + first) if row >= 0 else load(own, ~row * words + first)
                closest = minimum(closest, part)
                store(tile, k * SINGLES, part)
            transpose(tile)
            for k in range(SINGLES):
                store(distances, (first + k) * stride + strip, load(tile, k * SINGLES))
        store(nearest, first, closest)
        store(column, first, length)
    for k in range(length):
        held[k] = query.weights[k]
        if query.matches[k] >= 0:
            column[query.matches[k]] = k
    held[length] = 0.0
    return Table(stride, distances, nearest, column, held), at
