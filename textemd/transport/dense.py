"""A balanced problem, handed whole to the simplex."""

import math

import numpy as np
from numpy.typing import NDArray

from textemd import threads
from textemd.errors import SolverError
from textemd.jit.compiler import entry, kernel
from textemd.transport.network import Network, lay_out, scratch_memory
from textemd.transport.plan import FLOW, PARTNER, POTENTIAL, Floats, Plan
from textemd.transport.primal import TOLERANCE
from textemd.transport.simplex import least_cost, shipped
from textemd.transport.validation import LARGEST

# Totals this close differ only by the rounding of doubles.
BALANCED = 1e-14


def solve_dense(supply: Floats, demand: Floats, cost: Floats) -> Plan | None:
    """The plan, if weights are positive, totals equal and costs finite."""
    basis = np.empty((3, len(supply) + len(demand)))
    memory = scratch_memory(*cost.shape)
    mass, distance, largest = threads.interruptible(
        lambda stop: _find_basis(supply, demand, cost, basis, memory, stop), cost.size
    )
    if mass == 0:
        return None
    if math.isnan(distance):
        raise SolverError
    plan = Plan(distance * mass, mass, len(supply), basis)
    if largest * TOLERANCE > 1e-11 * abs(distance):
        return _without_huge_costs(plan, supply, demand, cost)
    return plan


def _without_huge_costs(plan: Plan, supply: Floats, demand: Floats, cost: Floats) -> Plan:
    """Solve again with the costs capped, where unused ones have drowned the rest in rounding.

    A plan that is optimal under a cap, and uses no capped arc, is optimal without the cap.
    """
    used = cost[plan.arcs[:2]].max()
    cap = used + (used - cost.min()) * sum(cost.shape) + abs(used)
    drowned = np.abs(plan._basis[POTENTIAL]).max() > 16 * abs(cap)
    if not (drowned and cost.min() < cap < cost.max()):
        return plan
    finer = solve_dense(supply, demand, np.minimum(cost, cap))
    return finer if finer and cost[finer.arcs[:2]].max() <= cap else plan


@entry(writes="basis memory")
def _find_basis(
    supply: Floats,
    demand: Floats,
    cost: Floats,
    basis: Floats,
    memory: NDArray[np.uint8],
    stop: threads.Stop,
) -> tuple[float, float, float]:
    """Returns the mass (0 if the problem is irregular), the distance and the largest potential."""
    sources, sinks = cost.shape
    net = lay_out(memory, sources, sinks)
    sent = _place_weights(net, supply, net.first_source)
    received = _place_weights(net, demand, 0)
    finite = True
    for row in range(sources):
        for sink in range(sinks):
            net.cost[row * net.first_source + sink] = cost[row, sink]
            finite &= abs(cost[row, sink]) <= LARGEST
    if not (finite and 0 < sent <= LARGEST and abs(sent - received) <= BALANCED * sent):
        return 0.0, 0.0, 0.0
    distance = least_cost(net, np.inf, stop)
    if np.isnan(distance):
        return sent, distance, 0.0

    largest = 0.0
    for at in range(sources + sinks):
        node = net.order[at]
        point = _point(net, node)
        basis[PARTNER, point] = _point(net, net.parent[node] if at else node)
        basis[FLOW, point] = shipped(net, node) * sent
        basis[POTENTIAL, point] = net.potential[node]
        largest = max(largest, abs(net.potential[node]))
    return sent, distance, largest


@kernel
def _place_weights(net: Network, weights: Floats, first: int) -> float:
    """Returns their total, or NaN unless all are positive."""
    total = lost = 0.0
    for k in range(len(weights)):
        net.mass[first + k] = weights[k]
        term = weights[k] - lost if weights[k] > 0 else np.nan
        lost = (total + term) - total - term  # Kahan's sum, so that equal totals come out equal
        total += term
    return total


@kernel
def _point(net: Network, node: int) -> int:
    return node - net.first_source if node >= net.first_source else net.sources + node
