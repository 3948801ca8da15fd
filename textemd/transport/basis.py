"""The spanning tree of basic arcs, shared by dual and primal pivots.

Each node but the root stands for the arc to its parent. That arc's flow is the mass of the node's
subtree, so a pivot updates flows and subtree sizes in the same way.
"""

import numpy as np

from textemd.jit.compiler import kernel
from textemd.jit.lanes import SINGLES, store
from textemd.transport.network import Network


@kernel
def flow(net: Network, node: int) -> float:
    """The flow, from source to sink, on the arc above `node`."""
    surplus: float = net.surplus[node]
    return surplus if node >= net.first_source else -surplus


@kernel
def noise(net: Network) -> float:
    """The largest flow that rounding the masses could have caused. It counts as none."""
    return float(net.sources + net.sinks)


@kernel
def contains(net: Network, top: int, node: int) -> bool:
    """Whether `node` is in the subtree under `top`."""
    return bool(np.uint32(net.position[node] - net.position[top]) < net.size[top])


@kernel
def _set_subtree(net: Network, node: int, size: int, surplus: float) -> None:
    net.size[node] = size
    net.surplus[node] = surplus
    # Negative where the flow is; more so where the cut is small, which makes the pivot cheap.
    cut = size * (net.sources + net.sinks + 1 - size)
    net.urgency[node] = np.float32(flow(net, node) + noise(net)) / np.float32(cut)


@kernel
def plant(net: Network) -> None:
    """Build the basis from `parent`, given every node in `queue`, parents before children."""
    count = net.sources + net.sinks
    for node in range(0, net.nodes, SINGLES):
        store(net.urgency, node, 0)
        store(net.size, node, 1)
    for node in range(net.nodes):
        net.surplus[node] = net.mass[node]
    for k in range(count - 1, 0, -1):
        node = net.queue[k]
        parent = net.parent[node]
        _set_subtree(net, node, net.size[node], net.surplus[node])
        net.position[node] = net.size[parent]  # for now, relative to the parent's
        net.size[parent] += net.size[node]
        net.surplus[parent] += net.surplus[node]
    root = net.queue[0]
    net.position[root] = 0
    net.order[0] = root
    for k in range(1, count):
        node = net.queue[k]
        net.position[node] += net.position[net.parent[node]]
        net.order[net.position[node]] = node


@kernel
def exchange(net: Network, leaving: int, inside: int, outside: int) -> None:
    """Cut the arc above `leaving`, and hang its subtree from `outside` by its node `inside`."""
    size, surplus = net.size[leaving], net.surplus[leaving]
    apex = net.parent[leaving]
    while not contains(net, apex, outside):
        _set_subtree(net, apex, net.size[apex] - size, net.surplus[apex] - surplus)
        apex = net.parent[apex]
    node = outside
    while node != apex:
        _set_subtree(net, node, net.size[node] + size, net.surplus[node] + surplus)
        node = net.parent[node]
    _reroot(net, leaving, inside, outside)
    _move_slice(net, net.position[leaving], size, net.position[outside])


@kernel
def _reroot(net: Network, top: int, node: int, new_parent: int) -> None:
    """Reverse the path from `node` up to `top`, and put the subtree's new preorder in `queue`."""
    size, surplus = net.size[top], net.surplus[top]
    done, done_surplus, done_at = 0, 0.0, 0  # the subtree under the path's previous node
    while done < size:
        start, old_size, old_surplus = net.position[node], net.size[node], net.surplus[node]
        for k in range(old_size - done):
            at = start + k
            net.queue[done + k] = net.order[at if at < done_at else at + done]
        _set_subtree(net, node, size - done, surplus - done_surplus)
        done, done_surplus, done_at = old_size, old_surplus, start
        old_parent = net.parent[node]
        net.parent[node] = new_parent
        node, new_parent = old_parent, node


@kernel
def _move_slice(net: Network, start: int, size: int, after: int) -> None:
    """Take `size` nodes out of `order` at `start`, and put `queue` in behind position `after`."""
    step = 1 if after > start else -1
    hole = start if after > start else start + size - 1
    for _ in range(after - start - size + 1 if after > start else start - after - 1):
        node = net.order[hole + step * size]
        net.order[hole] = node
        net.position[node] = hole
        hole += step
    first = min(hole, after + 1)
    for k in range(size):
        node = net.queue[k]
        net.order[first + k] = node
        net.position[node] = first + k
