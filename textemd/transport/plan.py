"""`solve`: from any supply, demand and cost to an optimal plan."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textemd import threads
from textemd.errors import InputError, SolverError
from textemd.jit.compiler import entry, kernel
from textemd.transport.limits import check_size
from textemd.transport.network import Network, lay_out, scratch_memory
from textemd.transport.primal import TOLERANCE
from textemd.transport.simplex import least_cost, shipped
from textemd.transport.validation import LARGEST, as_numbers, check_finite, check_weights

Floats = NDArray[np.float64]

# The rows of a basis, which has a column for each source and then for each sink.
_PARTNER, _FLOW, _POTENTIAL = range(3)
# Totals this close differ only by the rounding of doubles.
_BALANCED = 1e-14


@dataclass(eq=False)
class Plan:
    """An optimal way to move the smaller of the two totals."""

    work: float
    """The sum of flow times cost."""
    mass: float
    """How much moved."""
    _sources: int = field(repr=False)
    _basis: Floats = field(repr=False)

    @property
    def distance(self) -> float:
        """The Earth Mover's Distance: work divided by the mass moved."""
        return self.work / self.mass

    @property
    def duals(self) -> tuple[Floats, Floats]:
        """`u, v` with `u[i] + v[j] <= cost[i, j]` and `supply @ u + demand @ v == work`.

        Where the totals differ, the heavier side's duals are at most 0.
        """
        return self._basis[_POTENTIAL, : self._sources], self._basis[_POTENTIAL, self._sources :]

    @property
    def arcs(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        """The rows, columns and amounts of the flows that are not zero."""
        ends = np.flatnonzero(self._basis[_FLOW])
        partners = self._basis[_PARTNER, ends].astype(np.intp)
        rows, columns = np.minimum(ends, partners), np.maximum(ends, partners) - self._sources
        return rows, columns, self._basis[_FLOW, ends]

    @cached_property
    def flows(self) -> Floats:
        """How much moves from each source to each sink, shaped like the cost."""
        flows = np.zeros((self._sources, self._basis.shape[1] - self._sources))
        rows, columns, amounts = self.arcs
        flows[rows, columns] = amounts
        return flows


def solve(supply: ArrayLike, demand: ArrayLike, cost: ArrayLike) -> Plan:
    """Solve the transportation problem exactly.

    `supply` (n,) and `demand` (m,) are weights, and `cost` (n, m) is the price of moving one unit.
    If the totals differ, the smaller one moves. Returns the optimum or raises.
    """
    supply, demand = as_numbers(supply, "supply"), as_numbers(demand, "demand")
    if supply.ndim != 1 or demand.ndim != 1:
        name, shape = ("supply", supply.shape) if supply.ndim != 1 else ("demand", demand.shape)
        raise InputError(f"{name} must be one list of weights, but has shape {shape}")
    check_size(len(supply), len(demand))
    cost = as_numbers(cost, "cost")
    if cost.shape != (len(supply), len(demand)):
        raise InputError(
            f"cost must have shape {len(supply), len(demand)} to match supply and demand, "
            f"but has shape {cost.shape}"
        )
    return _solve_regular(supply, demand, cost) or _solve_irregular(supply, demand, cost)


def _solve_regular(supply: Floats, demand: Floats, cost: Floats) -> Plan | None:
    """The plan, if weights are positive, totals equal and costs finite."""
    if len(supply) > 8 * len(demand):  # long rows fill the registers, and short ones do not
        return _transposed(_solve_regular(demand, supply, np.ascontiguousarray(cost.T)))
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


def _transposed(plan: Plan | None) -> Plan | None:
    if plan is None:
        return None
    points = plan._basis.shape[1]
    basis = np.roll(plan._basis, -plan._sources, axis=1)
    basis[_PARTNER] = (basis[_PARTNER] - plan._sources) % points
    return Plan(plan.work, plan.mass, points - plan._sources, basis)


def _without_huge_costs(plan: Plan, supply: Floats, demand: Floats, cost: Floats) -> Plan:
    """Solve again with the costs capped, where unused ones have drowned the rest in rounding.

    A plan that is optimal under a cap, and uses no capped arc, is optimal without the cap.
    """
    used = cost[plan.arcs[:2]].max()
    cap = used + (used - cost.min()) * sum(cost.shape) + abs(used)
    drowned = np.abs(plan._basis[_POTENTIAL]).max() > 16 * abs(cap)
    if not (drowned and cost.min() < cap < cost.max()):
        return plan
    finer = _solve_regular(supply, demand, np.minimum(cost, cap))
    return finer if finer and cost[finer.arcs[:2]].max() <= cap else plan


def _solve_irregular(supply: Floats, demand: Floats, cost: Floats) -> Plan:
    """Reject bad input, set weightless points aside and give spare mass somewhere free to go."""
    check_weights(supply, "supply")
    check_weights(demand, "demand")
    check_finite(cost, "cost")
    sources, sinks = cost.shape
    rows, columns = np.flatnonzero(supply), np.flatnonzero(demand)
    mass = float(min(supply.sum(), demand.sum()))
    # No point can move more than `mass`, and a far heavier one would round the others away.
    sent, received = np.minimum(supply[rows], 2 * mass), np.minimum(demand[columns], 2 * mass)
    spare = sent.sum() - received.sum()
    if spare > _BALANCED * mass / 2:
        received = np.append(received, spare)
    elif spare < -_BALANCED * mass / 2:
        sent = np.append(sent, -spare)
    balanced = np.zeros((len(sent), len(received)))
    balanced[: len(rows), : len(columns)] = cost[rows][:, columns]
    inner = _solve_regular(sent, received, balanced)
    if inner is None:
        raise SolverError

    basis = np.zeros((3, sources + sinks))
    u, v = inner.duals
    shift = v[-1] if len(v) > len(columns) else -u[-1] if len(u) > len(rows) else 0.0
    basis[_POTENTIAL, rows] = u[: len(rows)] + shift
    basis[_POTENTIAL, sources + columns] = v[: len(columns)] - shift
    # The spare point, if there is one, becomes -1.
    nodes = np.full(len(sent) + len(received), -1)
    nodes[: len(rows)], nodes[len(sent) :][: len(columns)] = rows, sources + columns
    partners = nodes[inner._basis[_PARTNER].astype(np.intp)]
    real = (nodes >= 0) & (partners >= 0)
    basis[_PARTNER, nodes[real]], basis[_FLOW, nodes[real]] = (
        partners[real],
        inner._basis[_FLOW, real],
    )

    plan = Plan(inner.work, mass, sources, basis)
    u, v = plan.duals
    u[supply == 0] = (cost[supply == 0][:, columns] - v[columns]).min(axis=1, initial=0)
    v[demand == 0] = (cost[:, demand == 0] - u[:, None]).min(axis=0, initial=0)
    return plan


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
    if not (finite and 0 < sent <= LARGEST and abs(sent - received) <= _BALANCED * sent):
        return 0.0, 0.0, 0.0
    distance = least_cost(net, np.inf, stop)
    if np.isnan(distance):
        return sent, distance, 0.0

    largest = 0.0
    for at in range(sources + sinks):
        node = net.order[at]
        point = _point(net, node)
        basis[_PARTNER, point] = _point(net, net.parent[node] if at else node)
        basis[_FLOW, point] = shipped(net, node) * sent
        basis[_POTENTIAL, point] = net.potential[node]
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
