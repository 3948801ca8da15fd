"""Dual pivots, in single precision: no arc has a negative reduced cost, but flows may be negative."""

import numpy as np
from numpy.typing import NDArray

from textemd.jit.compiler import kernel
from textemd.jit.lanes import SINGLES, if_less, load, minimum, ranked, smallest, splat, store
from textemd.transport.basis import exchange
from textemd.transport.network import FAR, Network, line, opposite
from textemd.transport.start import LAST_RANK

# Text needs 5 to 20 passes' worth of scanning. Far beyond that, primal pivots are quicker.
_PASSES = 40


@kernel
def reach_feasibility(net: Network, stop: NDArray[np.bool_]) -> bool:
    """Pivot until no flow is negative. False if that takes too long."""
    budget = _PASSES * net.first_source * (net.nodes - net.first_source)
    while budget > 0 and not stop[0]:
        leaving = _leaving_arc(net)
        if leaving < 0:
            return True
        budget -= _pivot(net, leaving)
    return False


@kernel
def _leaving_arc(net: Network) -> int:
    """The node whose arc has the most urgent negative flow, or -1."""
    best = splat(LAST_RANK)
    for node in range(0, net.nodes, SINGLES):
        best = minimum(best, ranked(load(net.urgency, node), node, net.index_mask))
    rank: int = smallest(best)
    return rank & net.index_mask if rank < 0 else -1


@kernel
def _pivot(net: Network, leaving: int) -> int:
    """Replace the arc by the cheapest that crosses its cut the other way. Returns arcs scanned."""
    count = net.sources + net.sinks
    start, size = net.position[leaving], net.size[leaving]
    below = 2 * size <= count  # which side of the cut is the smaller
    if not below:
        start, size = start + size, count - size
    from_sources = (leaving < net.first_source) == below

    # The potentials as seen from the smaller side, where its own nodes are out of reach.
    across = net.work_a
    for node in range(0, net.nodes, SINGLES):
        store(across, node, load(net.rough_potential, node))
    tails = 0
    for at in range(start, start + size):
        node = net.order[at if at < count else at - count]
        across[node] = -FAR
        net.queue[tails] = node
        tails += (node >= net.first_source) == from_sources

    first, last = opposite(net, net.queue[0])
    best, tail = int(LAST_RANK), 0
    for k in range(tails):
        node = net.queue[k]
        arcs, potential = line(net, node), net.rough_potential[node]
        ranks = splat(LAST_RANK)
        for other in range(first, last, SINGLES):
            reduced = load(net.rough, arcs + other) - load(across, other) - potential
            ranks = minimum(ranks, ranked(reduced, other, net.index_mask))
        rank = smallest(ranks)
        tail = node if rank < best else tail
        best = min(best, rank)
    head = best & net.index_mask

    slack = net.rough[line(net, tail) + head] - across[head] - net.rough_potential[tail]
    shift = slack if from_sources else -slack
    for node in range(0, net.nodes, SINGLES):
        moved = if_less(load(across, node), -FAR / 2, shift if node >= net.first_source else -shift, 0)
        store(net.rough_potential, node, load(net.rough_potential, node) + moved)
    exchange(net, leaving, tail if below else head, head if below else tail)
    return tails * (last - first)
