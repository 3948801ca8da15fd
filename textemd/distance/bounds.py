"""Lower bounds on a document's distance from a query. Each is a feasible dual of the residual."""

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Bags
from textemd.distance.residual import Residual
from textemd.distance.table import Table
from textemd.jit.compiler import kernel
from textemd.jit.lanes import SINGLES, load, minimum, smallest, splat, store
from textemd.transport.network import FAR

# Bounds use single precision, so they give up a little to stay below the distance.
_SLACK = 1 - 1e-6
_ROUNDING = 1e-12


@kernel
def quick_bound(table: Table, nearest: NDArray[np.uint8], step: float, bags: Bags, document: int) -> float:
    """Each word's excess travels at least as far as the nearest other query word."""
    bound = 0.0
    for at in range(bags.starts[document], bags.starts[document + 1]):
        word = bags.words[np.uintp(at)]
        excess = bags.weights[np.uintp(at)] - table.held[table.column[word]]
        bound += max(excess - _ROUNDING, 0.0) * nearest[np.uintp(word)]
    return bound * step * _SLACK


@kernel
def close_bound(rest: Residual, senders: int, table: Table) -> float:
    """After `find_rows`: senders pay for their nearest receiver, and receivers the least they add."""
    for strip in range(0, table.stride, SINGLES):
        store(rest.gate, strip, FAR)
        store(rest.floor, strip, FAR)
    receivers = 0
    for column in range(table.length):
        rest.gate[column] = np.float32(0) if rest.wanted[column] > 0 else FAR
        receivers += rest.wanted[column] > 0
    bound = 0.0
    for sender in range(senders):
        row = rest.rows[sender]
        cheapest = splat(FAR)
        for strip in range(0, table.stride, SINGLES):
            cheapest = minimum(cheapest, load(table.distances, row + strip) + load(rest.gate, strip))
        paid = smallest(cheapest)
        bound += paid * rest.excess[sender]
        for strip in range(0, table.stride, SINGLES):
            store(
                rest.floor,
                strip,
                minimum(load(rest.floor, strip), load(table.distances, row + strip) - paid),
            )
    for column in range(table.length):
        bound += max(rest.wanted[column], 0.0) * rest.floor[column]
    return bound * _SLACK if senders > 0 and receivers > 0 else 0.0
