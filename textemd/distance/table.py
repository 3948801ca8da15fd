"""One query's exact distances to corpus words, each worked out when a document first needs it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Points
from textemd.distance.ground import GROUP, Words, load_panel, measure_group
from textemd.jit.compiler import kernel
from textemd.jit.lanes import SINGLES, load, padded, store
from textemd.jit.spans import ALIGNMENT, Span, aligned, carve
from textemd.threads import Stop

TABLE_CELLS = 16_000_000


class Table(NamedTuple):
    """The query's words are its columns."""

    length: int
    stride: int
    held: Span  # each column's weight, then a 0
    column: Span  # each corpus word's column, or `length`
    distances: Span  # (capacity, stride)
    capacity: int
    row: Span  # each corpus word's row of `distances`, or -1
    word: Span  # each row's word; the last item is the number of rows in use
    panels: Span
    tile: Span


def table_size(query_words: int, corpus: Points, longest: int) -> tuple[int, int]:
    """A capacity that holds any one document, and the bytes that `make_table` then needs."""
    stride, (words, dimensions) = padded(query_words + 1), corpus.vectors.shape
    capacity = padded(min(words, max(TABLE_CELLS // stride, longest + longest // 8)) + 1) - 1
    cells = stride * (capacity + dimensions + 4) + 2 * padded(words) + capacity + 1 + SINGLES**2
    return capacity, 4 * cells + ALIGNMENT


@kernel
def make_table(
    memory: NDArray[np.uint8],
    capacity: int,
    query: Points,
    words: Words,
    weights: NDArray[np.float64],
    matches: Words,
    corpus_words: int,
) -> tuple[Table, int]:
    """The table for one query's `words` and `weights`, and where the unused memory starts."""
    length, stride, depth = len(words), padded(len(words)), query.vectors.shape[1] + 1
    held, at = carve(memory, aligned(memory), padded(length + 1), np.float64)
    column, at = carve(memory, at, padded(corpus_words), np.int32)
    distances, at = carve(memory, at, capacity * stride, np.float32)
    row, at = carve(memory, at, padded(corpus_words), np.int32)
    word, at = carve(memory, at, capacity + 1, np.int32)
    panels, at = carve(memory, at, stride * depth, np.float32)
    tile, at = carve(memory, at, SINGLES**2, np.float32)
    for k in range(corpus_words):
        column[k], row[k] = length, -1
    for k in range(length):
        held[k] = weights[k]
        if matches[words[k]] >= 0:
            column[matches[words[k]]] = k
    held[length], word[capacity] = 0.0, 0
    for strip in range(0, stride, SINGLES):
        load_panel(panels, strip * depth, tile, query, words, strip, length - 1)
    return Table(length, stride, held, column, distances, capacity, row, word, panels, tile), at


@kernel
def find_rows(table: Table, corpus: Points, words: Span, count: int, stop: Stop) -> None:
    """Replace `count` corpus words by where their rows start in `distances`."""
    known = table.word[table.capacity]
    if known + count > table.capacity and table.capacity < len(corpus.vectors):
        for row in range(known):
            table.row[table.word[row]] = -1
        known = 0
    used = known
    for k in range(count):
        word = words[k]
        if table.row[word] < 0:
            table.row[word], table.word[used] = used, word
            used += 1
        words[k] = table.row[word] * table.stride
    table.word[table.capacity] = used
    depth = corpus.vectors.shape[1] + 1
    for strip in range(0, table.stride if used > known else 0, SINGLES):
        if stop[0]:
            return
        for group in range(known, used, GROUP):
            measure_group(table.tile, table.panels, strip * depth, corpus, table.word, group, used - 1)
            for row in range(group, min(group + GROUP, used)):
                store(
                    table.distances,
                    row * table.stride + strip,
                    load(table.tile, (row - group) * SINGLES),
                )
