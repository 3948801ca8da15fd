"""The stages of a solve, in order."""

import numpy as np
from numpy.typing import NDArray

from textemd.jit.compiler import kernel
from textemd.jit.lanes import DOUBLES, load, minimum, store
from textemd.transport import basis, dual, primal, start
from textemd.transport.network import WHOLE, Network, arc_cost


@kernel
def least_cost(net: Network, cutoff: float, stop: NDArray[np.bool_]) -> float:
    """The least cost of moving one unit of mass, spread in proportion to each side's `mass`.

    Leaves the optimal basis and potentials in `net`. Returns infinity instead if the cost is
    proved to be above `cutoff`, and NaN if `stop[0]` is set or the pivots do not end.
    """
    _round_masses(net, 0, net.sinks, net.first_source, -WHOLE)
    _round_masses(net, net.first_source, net.first_source + net.sources, net.nodes, WHOLE)
    unit = start.make_rough_costs(net)
    start.guess_potentials(net)
    if cutoff < np.inf and _lower_bound(net, unit) > cutoff:
        return np.inf
    start.transpose_rough_costs(net)

    count = net.sources + net.sinks
    for attempt in range(2):
        if attempt == 0:
            start.tight_tree(net)
        else:
            start.greedy_tree(net)
        basis.plant(net)
        feasible = attempt == 1 or dual.reach_feasibility(net, stop)
        # Only the greedy tree rules out cycling, so the first attempt gets few primal pivots.
        if feasible and primal.reach_optimality(net, count * 1000**attempt, stop):
            return _cost_of_basis(net)
    return np.nan


@kernel
def _round_masses(net: Network, first: int, last: int, padded_last: int, whole: float) -> None:
    """Scale one side's masses to whole numbers that total exactly `whole`."""
    given = 0.0
    for node in range(first, last):
        given += net.mass[node]
    missing = whole
    for node in range(first, last):
        net.mass[node] = np.rint(net.mass[node] / given * whole)
        missing -= net.mass[node]
    # Spread what is missing in proportion: in one lump it would disturb every arc on its way.
    passed = spread = 0.0
    for node in range(first, last):
        passed += net.mass[node]
        due = np.rint(passed * (missing / whole))
        net.mass[node] += due - spread
        spread = due
    for node in range(last, padded_last):
        net.mass[node] = 0.0


@kernel
def _lower_bound(net: Network, unit: float) -> float:
    """The dual objective with the guess at the sources, and at each sink the most that allows."""
    columns = net.first_source
    for sink in range(0, columns, DOUBLES):
        store(net.potential, sink, np.inf)
    bound = 0.0
    for row in range(net.sources):
        potential = net.guess[columns + row] * unit
        bound += net.mass[columns + row] * potential
        for sink in range(0, columns, DOUBLES):
            allowed = load(net.cost, row * columns + sink) - potential
            store(net.potential, sink, minimum(load(net.potential, sink), allowed))
    for sink in range(net.sinks):
        bound -= net.mass[sink] * net.potential[sink]
    return bound / WHOLE


@kernel
def _cost_of_basis(net: Network) -> float:
    cost = 0.0
    for at in range(1, net.sources + net.sinks):
        node = net.order[at]
        cost += shipped(net, node) * arc_cost(net, node, net.parent[node])
    return cost


@kernel
def shipped(net: Network, node: int) -> float:
    """The share of all mass that moves along the arc above `node`."""
    flow = basis.flow(net, node)
    return flow / WHOLE if flow > basis.noise(net) else 0.0
