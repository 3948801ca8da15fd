"""What is left to move between a query and a document once their shared mass is cancelled."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Bags
from textemd.distance.table import Table
from textemd.jit.compiler import kernel
from textemd.jit.lanes import padded
from textemd.jit.spans import Span, carve
from textemd.threads import Stop
from textemd.transport.network import lay_out
from textemd.transport.simplex import least_cost

# Two weights this close, relative to their size, are equal but for rounding.
_SAME = 1e-13


class Residual(NamedTuple):
    rows: Span  # the document's words that have mass to send; after `find_rows`, their rows
    excess: Span  # how much each has
    wanted: Span  # by column: how much each query word still needs, or at most 0
    columns: Span
    gate: Span  # two single-precision rows for `bounds`
    floor: Span


def residual_bytes(query_words: int, document_words: int) -> int:
    return int(16 * padded(document_words + 1) + 20 * padded(query_words + 1))


@kernel
def make_residual(
    memory: NDArray[np.uint8], at: int, query_words: int, document_words: int
) -> tuple[Residual, int]:
    """Room for any document's residual, and where the unused memory starts."""
    rows, stride = padded(document_words + 1), padded(query_words + 1)
    places, at = carve(memory, at, rows, np.int64)
    excess, at = carve(memory, at, rows, np.float64)
    wanted, at = carve(memory, at, stride, np.float64)
    columns, at = carve(memory, at, stride, np.int32)
    gate, at = carve(memory, at, stride, np.float32)
    floor, at = carve(memory, at, stride, np.float32)
    return Residual(places, excess, wanted, columns, gate, floor), at


@kernel
def cancel(rest: Residual, table: Table, bags: Bags, document: int) -> int:
    """Fill in `rows`, `excess` and `wanted`. Returns the number of `rows`."""
    for column in range(table.length):
        rest.wanted[column] = table.held[column]
    senders = 0
    for at in range(bags.starts[document], bags.starts[document + 1]):
        word, weight = bags.words[np.uintp(at)], bags.weights[np.uintp(at)]
        column = table.column[word]
        excess = weight - table.held[column]
        excess = excess if abs(excess) > _SAME * weight else 0.0
        rest.wanted[column] = -excess
        rest.rows[senders], rest.excess[senders] = word, excess
        senders += excess > 0
    return senders


@kernel
def exact_distance(
    rest: Residual, senders: int, table: Table, cutoff: float, memory: NDArray[np.uint8], stop: Stop
) -> float:
    """The distance, after `cancel`. May be infinity if it is above `cutoff`; NaN on failure."""
    receivers, moved = 0, 0.0
    for column in range(table.length):
        rest.columns[receivers] = column
        receivers += rest.wanted[column] > 0
        moved += max(rest.wanted[column], 0.0)
    if senders == 0 or receivers == 0:
        return 0.0
    net = lay_out(memory, senders, receivers)
    for sink in range(receivers):
        net.mass[sink] = rest.wanted[rest.columns[sink]]
    for source in range(senders):
        net.mass[net.first_source + source] = rest.excess[source]
        row = rest.rows[source]
        for sink in range(receivers):
            net.cost[source * net.first_source + sink] = table.distances[row + rest.columns[sink]]
    distance = moved * least_cost(net, cutoff * (1 + 1e-9) / moved, stop)
    # Keep 36 bits, so that equal distances tie whichever pivots led to them.
    spread = distance * (2.0**17 + 1)
    return spread - (spread - distance) if distance < np.inf else distance
