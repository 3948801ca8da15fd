"""Euclidean distances between words.

They are sums of squared differences, not a matrix product: that would put close words 1e-3 off,
give other bits in another batch, and bring BLAS's threads into ours.

One side's words go into a *panel*, transposed so that a register holds one axis of them all. The
other side's words meet the panel in groups.
"""

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Points
from textemd.jit.compiler import entry, kernel
from textemd.jit.lanes import SINGLES, load, multiply_add, padded, splat, sqrt, store, transpose
from textemd.jit.spans import ALIGNMENT, Span, aligned, carve
from textemd.threads import Stop

Singles = NDArray[np.float32]
Words = NDArray[np.int32]

GROUP = 8  # enough independent sums to keep the processor busy


def panel_memory(dimensions: int) -> NDArray[np.uint8]:
    """Room for a tile, a register of word numbers and a panel."""
    return np.empty(4 * SINGLES * (SINGLES + 2 + dimensions) + ALIGNMENT, np.uint8)


@kernel
def load_panel(
    panel: Span, start: int, tile: Span, points: Points, words: Span, first: int, last: int
) -> None:
    """Put a register's width of `words`, from `first` and repeating `last`, at `panel[start:]`."""
    vectors, dimensions = points.vectors, points.vectors.shape[1]
    whole = dimensions - dimensions % SINGLES
    for axis in range(0, whole, SINGLES):
        for lane in range(SINGLES):
            word = words[np.uintp(min(first + lane, last))]
            store(tile, lane * SINGLES, load(vectors, word * dimensions + axis))
        transpose(tile)
        for k in range(SINGLES):
            store(panel, start + (axis + k) * SINGLES, load(tile, k * SINGLES))
    for lane in range(SINGLES):
        word = words[np.uintp(min(first + lane, last))]
        for axis in range(whole, dimensions):
            panel[start + axis * SINGLES + lane] = vectors[word, axis]
        panel[start + dimensions * SINGLES + lane] = points.apart[word]


@kernel
def measure_group(
    tile: Span, panel: Span, start: int, points: Points, words: Span, first: int, last: int
) -> None:
    """Give `tile` a register of distances to the panel for each of `GROUP` words from `first`.

    The sums are written out one by one, so that they stay in registers.
    """
    vectors, dimensions = points.vectors, points.vectors.shape[1]
    w0, w1 = np.uintp(words[first]), np.uintp(words[min(first + 1, last)])
    w2, w3 = np.uintp(words[min(first + 2, last)]), np.uintp(words[min(first + 3, last)])
    w4, w5 = np.uintp(words[min(first + 4, last)]), np.uintp(words[min(first + 5, last)])
    w6, w7 = np.uintp(words[min(first + 6, last)]), np.uintp(words[min(first + 7, last)])
    s0 = s1 = s2 = s3 = s4 = s5 = s6 = s7 = splat(np.float32(0))
    for axis in range(dimensions):
        x = load(panel, start + axis * SINGLES)
        s0, s1 = _add_square(s0, x - vectors[w0, axis]), _add_square(s1, x - vectors[w1, axis])
        s2, s3 = _add_square(s2, x - vectors[w2, axis]), _add_square(s3, x - vectors[w3, axis])
        s4, s5 = _add_square(s4, x - vectors[w4, axis]), _add_square(s5, x - vectors[w5, axis])
        s6, s7 = _add_square(s6, x - vectors[w6, axis]), _add_square(s7, x - vectors[w7, axis])
    apart = load(panel, start + dimensions * SINGLES)
    for k, squared in enumerate((s0, s1, s2, s3, s4, s5, s6, s7)):
        own_axes = apart + points.apart[words[min(first + k, last)]]
        store(tile, k * SINGLES, sqrt(squared + own_axes))


@kernel
def _add_square(total: Span, difference: Span) -> Span:
    return multiply_add(difference, difference, total)


def word_distances(a: Points, rows: Words, b: Points, columns: Words, stop: Stop) -> Singles:
    """The distances from the words `rows` of `a` to the words `columns` of `b`, taken as different."""
    distances = np.empty((len(rows), padded(len(columns))), np.float32)
    _fill(distances, *a, rows, *b, columns, panel_memory(a.vectors.shape[1]), stop)
    return distances[:, : len(columns)]


@entry(writes="distances memory")
def _fill(
    distances: Singles,
    a: Singles,
    a_apart: Singles,
    rows: Words,
    b: Singles,
    b_apart: Singles,
    columns: Words,
    memory: NDArray[np.uint8],
    stop: Stop,
) -> None:
    tile, at = carve(memory, aligned(memory), SINGLES**2, np.float32)
    panel, at = carve(memory, at, SINGLES * (a.shape[1] + 1), np.float32)
    for column in range(0, len(columns), SINGLES):
        if stop[0]:
            return
        load_panel(panel, 0, tile, Points(b, b_apart), columns, column, len(columns) - 1)
        for group in range(0, len(rows), GROUP):
            measure_group(tile, panel, 0, Points(a, a_apart), rows, group, len(rows) - 1)
            for row in range(group, min(group + GROUP, len(rows))):
                store(
                    distances,
                    row * distances.shape[1] + column,
                    load(tile, (row - group) * SINGLES),
                )
