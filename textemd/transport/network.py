"""One balanced transportation problem and its solver's state, laid out in scratch memory.

Sinks are the nodes from 0, and sources are the nodes from `first_source`. Each side is padded to
whole registers with nodes that have no mass and cost `FAR`, so no loop has a remainder.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from textemd.jit.compiler import kernel
from textemd.jit.lanes import SINGLES, padded
from textemd.jit.spans import ALIGNMENT, Span, aligned, carve

# Masses are whole numbers with this total. Doubles add them exactly, so flows never drift.
WHOLE = 2.0**52
# Beyond every rough cost, yet finite: infinity minus infinity would be NaN.
FAR = np.float32(1e18)


class Network(NamedTuple):
    sources: int
    sinks: int
    first_source: int  # also the length of a row of costs
    nodes: int  # with padding
    index_mask: int  # the low bits that can hold a node
    cost: Span  # float64 (sources, first_source)
    mass: Span  # positive at sources and negative at sinks
    potential: Span
    # Single precision, for the stages that only propose a basis.
    rough: Span  # the costs scaled into [-1, 1], then their transpose: see `line`
    affinity: Span  # Sinkhorn's kernel, whose room the transpose takes later
    tile: Span
    rough_potential: Span
    guess: Span
    urgency: Span
    work_a: Span
    work_b: Span
    work_c: Span
    # The basis: a spanning tree, kept in preorder so that each subtree is a slice of `order`.
    surplus: Span  # the mass of a node's subtree, which is the flow on the arc to its parent
    parent: Span
    size: Span
    position: Span
    order: Span
    queue: Span


def scratch_memory(sources: int, sinks: int) -> NDArray[np.uint8]:
    """Room for `lay_out` to place any problem up to this size."""
    rows, columns = padded(sources), padded(sinks)
    size = 16 * rows * columns + 68 * (rows + columns) + 4 * SINGLES**2 + ALIGNMENT
    return np.empty(size, np.uint8)


@kernel
def lay_out(memory: NDArray[np.uint8], sources: int, sinks: int) -> Network:
    """A network of this size. The caller fills in the real nodes' `cost` and `mass`."""
    columns = padded(sinks)
    nodes = columns + padded(sources)
    cells = columns * padded(sources)
    index_mask = 1
    while index_mask < nodes:
        index_mask = 2 * index_mask + 1
    cost, at = carve(memory, aligned(memory), cells, np.float64)
    mass, at = carve(memory, at, nodes, np.float64)
    potential, at = carve(memory, at, nodes, np.float64)
    affinity, _ = carve(memory, at + 4 * cells, cells, np.float32)
    rough, at = carve(memory, at, 2 * cells, np.float32)
    tile, at = carve(memory, at, SINGLES**2, np.float32)
    rough_potential, at = carve(memory, at, nodes, np.float32)
    guess, at = carve(memory, at, nodes, np.float32)
    urgency, at = carve(memory, at, nodes, np.float32)
    work_a, at = carve(memory, at, nodes, np.float32)
    work_b, at = carve(memory, at, nodes, np.float32)
    work_c, at = carve(memory, at, nodes, np.float32)
    surplus, at = carve(memory, at, nodes, np.float64)
    parent, at = carve(memory, at, nodes, np.int32)
    size, at = carve(memory, at, nodes, np.int32)
    position, at = carve(memory, at, nodes, np.int32)
    order, at = carve(memory, at, nodes, np.int32)
    queue, at = carve(memory, at, nodes, np.int32)
    return Network(
        sources, sinks, columns, nodes, index_mask, cost, mass, potential,
        rough, affinity, tile, rough_potential, guess, urgency, work_a, work_b, work_c,
        surplus, parent, size, position, order, queue,
    )  # fmt: skip


@kernel
def line(net: Network, node: int) -> int:
    """Where a node's arcs lie: `rough[line(net, node) + other]` is the arc to the node `other`."""
    columns = net.first_source
    rows = net.nodes - columns
    return (node - columns) * columns if node >= columns else rows * (columns + node) - columns


@kernel
def opposite(net: Network, node: int) -> tuple[int, int]:
    """The range of nodes, with padding, on the other side from `node`."""
    return (0, net.first_source) if node >= net.first_source else (net.first_source, net.nodes)


@kernel
def arc_cost(net: Network, node: int, other: int) -> float:
    cost: float = net.cost[(max(node, other) - net.first_source) * net.first_source + min(node, other)]
    return cost
