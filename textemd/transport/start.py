"""First bases. Nothing here affects the answer, only the number of pivots that lead to it."""

import numpy as np

from textemd.jit.compiler import kernel
from textemd.jit.lanes import (
    DOUBLES,
    SINGLES,
    if_less,
    load,
    maximum,
    minimum,
    multiply_add,
    narrow,
    ranked,
    smallest,
    splat,
    sqrt,
    store,
    total,
    transpose,
)
from textemd.jit.spans import Span
from textemd.transport.network import FAR, WHOLE, Network, line, opposite

LAST_RANK = np.int32(2**31 - 1)
# Sinkhorn's temperature as a share of the mean reduced cost, and its iterations.
_TEMPERATURE = 0.04
_ITERATIONS = 10


@kernel
def make_rough_costs(net: Network) -> float:
    """Copy the costs to single precision and pad both copies. Returns the rough costs' unit."""
    columns = net.first_source
    lowest = splat(-1e-300)
    for row in range(0, net.sources * columns, columns):
        for sink in range(net.sinks, columns):
            net.cost[row + sink] = 0.0
    for cell in range(0, net.sources * columns, DOUBLES):
        cost = load(net.cost, cell)
        lowest = minimum(lowest, minimum(cost, cost * -1.0))
    unit: float = -smallest(lowest)
    scale = 1 / unit
    padding = net.work_a
    for sink in range(columns):
        padding[sink] = 0.0 if sink < net.sinks else FAR
    for row in range(0, net.sources * columns, columns):
        for sink in range(0, columns, SINGLES):
            low, high = load(net.cost, row + sink), load(net.cost, row + sink + DOUBLES)
            store(net.rough, row + sink, narrow(low * scale, high * scale) + load(padding, sink))
    return unit


@kernel
def transpose_rough_costs(net: Network) -> None:
    columns = net.first_source
    for cell in range(net.sources * columns, (net.nodes - columns) * columns, SINGLES):
        store(net.rough, cell, FAR)
    tile = net.tile
    for source in range(columns, net.nodes, SINGLES):
        for sink in range(0, columns, SINGLES):
            for k in range(SINGLES):
                store(tile, k * SINGLES, load(net.rough, line(net, source + k) + sink))
            transpose(tile)
            for k in range(SINGLES):
                store(net.rough, line(net, sink + k) + source, load(tile, k * SINGLES))


@kernel
def _reduce_costs(net: Network) -> float:
    """Guess each source's cheapest arc, then each sink's. Returns the mean cost left over."""
    columns = net.first_source
    for node in range(0, net.nodes, SINGLES):
        store(net.guess, node, FAR)
    costs = splat(np.float32(0))
    for source in range(columns, columns + net.sources):
        row = line(net, source)
        cheapest = splat(FAR)
        for sink in range(0, columns, SINGLES):
            cheapest = minimum(cheapest, load(net.rough, row + sink))
        floor = smallest(cheapest)
        net.guess[source] = floor
        for sink in range(0, columns, SINGLES):
            cost = load(net.rough, row + sink) - floor
            store(net.guess, sink, minimum(load(net.guess, sink), cost))
            costs = costs + if_less(cost, 4, cost, 0)
    floors = splat(np.float32(0))
    for sink in range(0, columns, SINGLES):
        floor = load(net.guess, sink)
        floor = if_less(floor, 4, floor, 0)
        store(net.guess, sink, floor)
        floors = floors + floor
    mean: float = (total(costs) / net.sources - total(floors)) / net.sinks
    return mean


@kernel
def guess_potentials(net: Network) -> None:
    """Approximate the optimal duals by those of the problem with entropy added (Sinkhorn).

    The exponential is (1 + x/64)**64, and the logarithm its inverse: six squarings or roots.
    """
    columns = net.first_source
    width = np.float32(max(64 * _TEMPERATURE * _reduce_costs(net), 1e-12))
    slope = np.float32(-1) / width
    for source in range(columns, columns + net.sources):
        row = line(net, source)
        for sink in range(0, columns, SINGLES):
            reduced = load(net.rough, row + sink) - load(net.guess, sink) - net.guess[source]
            affinity = maximum(multiply_add(reduced, slope, 1), 0.7)
            for _ in range(6):
                affinity = affinity * affinity
            store(net.affinity, row + sink, affinity)

    share, scaling, received = net.work_a, net.work_b, net.work_c
    for node in range(0, net.nodes, SINGLES):
        mass = narrow(load(net.mass, node), load(net.mass, node + DOUBLES))
        mass = maximum(maximum(mass, mass * -1) * (1 / WHOLE), 1e-9)
        store(share, node, mass)
        store(scaling, node, mass)
        store(received, node, 0)
    for _ in range(_ITERATIONS):
        _balance(net, share, scaling, received)
    for node in range(0, net.nodes, SINGLES):
        # The plain duals would divide by `share`. Its root makes heavy nodes' arcs likelier.
        root = sqrt(load(share, node)) / load(scaling, node)
        for _ in range(6):
            root = sqrt(root)
        store(net.guess, node, load(net.guess, node) - (root - 1) * width)


@kernel
def _balance(net: Network, share: Span, scaling: Span, received: Span) -> None:
    """Scale each row to its supply, then each column to its demand, in one pass over the rows."""
    columns = net.first_source
    for source in range(columns, columns + net.sources):
        row = (source - columns) * columns
        sent = splat(np.float32(0))
        for sink in range(0, columns, SINGLES):
            sent = multiply_add(load(net.affinity, row + sink), load(scaling, sink), sent)
        factor = share[source] / total(sent)
        scaling[source] = factor
        for sink in range(0, columns, SINGLES):
            store(
                received,
                sink,
                multiply_add(load(net.affinity, row + sink), factor, load(received, sink)),
            )
    for sink in range(0, columns, SINGLES):
        factors = load(share, sink) / load(received, sink)
        store(scaling, sink, minimum(maximum(factors, 1e-14), 1e10))
        store(received, sink, 0)


@kernel
def tight_tree(net: Network) -> None:
    """Grow a dual feasible tree, by Prim's method, along the arcs that the guess likes best.

    A node joins with the highest potential that the nodes already in the tree allow.
    """
    ceiling, nearest, wanted = net.work_a, net.work_b, net.work_c
    for node in range(0, net.nodes, SINGLES):
        store(ceiling, node, FAR)
        store(wanted, node, maximum(minimum(load(net.guess, node), 4), -4))
        store(net.rough_potential, node, -FAR)
    for node in range(net.sinks, net.first_source):
        wanted[node] = -FAR
    for node in range(net.first_source + net.sources, net.nodes):
        wanted[node] = -FAR
    node = net.first_source
    ceiling[node], nearest[node] = wanted[node], node
    for joined in range(net.sources + net.sinks):
        potential = ceiling[node]
        net.rough_potential[node] = potential
        net.parent[node] = nearest[node]
        net.queue[joined] = node
        wanted[node] = -FAR
        arcs = line(net, node)
        first, last = opposite(net, node)
        best = splat(LAST_RANK)
        for other in range(first, last, SINGLES):
            allowed, before = load(net.rough, arcs + other) - potential, load(ceiling, other)
            store(nearest, other, if_less(allowed, before, node, load(nearest, other)))
            store(ceiling, other, minimum(allowed, before))
        for other in range(0, net.nodes, SINGLES):
            slack = load(ceiling, other) - load(wanted, other)
            best = minimum(best, ranked(slack, other, net.index_mask))
        node = smallest(best) & net.index_mask


@kernel
def greedy_tree(net: Network) -> None:
    """Build a primal feasible tree: each source in turn fills the cheapest sinks still open.

    Ties close the sink, so arcs with no flow point towards the root: the tree is strongly
    feasible, which keeps primal pivots from cycling.
    """
    left = net.surplus
    for node in range(net.nodes):
        left[node] = abs(net.mass[node])
    waiting, open_sinks = net.sources + net.sinks - 1, net.sinks
    for source in range(net.first_source, net.first_source + net.sources):
        arcs = line(net, source)
        closing = -1
        while closing != source:
            best = splat(LAST_RANK)
            for sink in range(0, net.first_source, SINGLES):
                reduced = load(net.rough, arcs + sink) - load(net.rough_potential, sink)
                best = minimum(best, ranked(reduced, sink, net.index_mask))
            sink = smallest(best) & net.index_mask
            if left[sink] <= left[source] and open_sinks > 1:
                closing, staying = sink, source
                open_sinks -= 1
            else:
                closing, staying = source, sink
            left[staying] -= left[closing]
            net.rough_potential[closing] = -FAR
            net.parent[closing] = staying
            net.queue[waiting] = closing
            net.queue[0] = staying
            waiting -= 1
