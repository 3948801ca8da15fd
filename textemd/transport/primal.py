"""Primal pivots, in double precision: no flow is negative, but reduced costs may be."""

import numpy as np
from numpy.typing import NDArray

from textemd.jit.compiler import kernel
from textemd.jit.lanes import DOUBLES, load, minimum, ranked, smallest, splat
from textemd.transport.basis import contains, exchange, flow
from textemd.transport.network import Network, arc_cost

# A reduced cost is rounding error if it is within this share of the largest potential.
TOLERANCE = 2.0**-47


@kernel
def reach_optimality(net: Network, pivots: int, stop: NDArray[np.bool_]) -> bool:
    """Pivot until no reduced cost is negative. False if that takes more than `pivots`."""
    for sink in range(net.sinks, net.first_source):
        net.potential[sink] = -np.inf
    net.potential[net.order[0]] = 0.0
    largest = _tighten(net, 1, net.sources + net.sinks - 1)
    row, pivoted = 0, False
    while pivots > 0 and not stop[0]:
        source, sink, row = _entering_arc(net, row, largest * TOLERANCE)
        if source < 0:
            # A huge potential that has since gone must not leave the tolerance wide.
            before, largest = largest, _tighten(net, 1, net.sources + net.sinks - 1) if pivoted else largest
            if 2 * largest >= before:
                return True
            continue
        leaving = _leaving_arc(net, source, sink)
        inside, outside = (source, sink) if contains(net, leaving, source) else (sink, source)
        exchange(net, leaving, inside, outside)
        largest = max(largest, _tighten(net, net.position[inside], net.size[inside]))
        pivots, pivoted = pivots - 1, True
    return False


@kernel
def _tighten(net: Network, start: int, count: int) -> float:
    """Give these nodes, in preorder, the potentials that make their arcs tight.

    Returns the largest in size.
    """
    largest = 0.0
    for at in range(start, start + count):
        node = net.order[at]
        parent = net.parent[node]
        potential = arc_cost(net, node, parent) - net.potential[parent]
        net.potential[node] = potential
        largest = max(largest, abs(potential))
    return largest


@kernel
def _entering_arc(net: Network, row: int, tolerance: float) -> tuple[int, int, int]:
    """The best arc in the first block of rows, from `row` on, that has a negative reduced cost.

    Returns its source (-1 if there is none), its sink, and the row to go on from.
    """
    columns = net.first_source
    best, best_source = 0, -1
    for scanned in range(1, net.sources + 1):
        ranks = splat(0)
        ceiling = net.potential[columns + row] - tolerance
        for sink in range(0, columns, DOUBLES):
            reduced = load(net.cost, row * columns + sink) - load(net.potential, sink) - ceiling
            ranks = minimum(ranks, ranked(reduced + 0.0, sink, net.index_mask))
        rank = smallest(ranks)
        if rank < best:
            best, best_source = rank, columns + row
        row = row + 1 if row + 1 < net.sources else 0
        if best < 0 and scanned * columns >= net.nodes:
            break
    return best_source, best & net.index_mask, row


@kernel
def _leaving_arc(net: Network, source: int, sink: int) -> int:
    """The node whose arc first runs dry as flow goes round the cycle through the entering arc.

    Of ties, the last from the apex in the flow's direction, which keeps a strongly feasible tree so.
    """
    leaving, least = -1, np.inf
    apex = source
    while not contains(net, apex, sink):
        if apex >= net.first_source and flow(net, apex) < least:
            leaving, least = apex, flow(net, apex)
        apex = net.parent[apex]
    node = sink
    while node != apex:
        if node < net.first_source and flow(net, node) <= least:
            leaving, least = node, flow(net, node)
        node = net.parent[node]
    return leaving
