"""`solve`: from any supply, demand and cost to an optimal plan."""

import numpy as np
from numpy.typing import ArrayLike

from textemd.errors import InputError, SolverError
from textemd.transport.dense import BALANCED, solve_dense
from textemd.transport.limits import check_size
from textemd.transport.lopsided import solve_lopsided
from textemd.transport.plan import FLOW, PARTNER, POTENTIAL, Floats, Plan, transposed
from textemd.transport.validation import as_numbers, check_finite, check_weights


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
        plan = _solve_regular(demand, supply, np.ascontiguousarray(cost.T))
        return plan and transposed(plan)
    if len(demand) > 1000 + 100 * len(supply) and (plan := solve_lopsided(supply, demand, cost)):
        return plan
    return solve_dense(supply, demand, cost)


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
    if spare > BALANCED * mass / 2:
        received = np.append(received, spare)
    elif spare < -BALANCED * mass / 2:
        sent = np.append(sent, -spare)
    balanced = np.zeros((len(sent), len(received)))
    balanced[: len(rows), : len(columns)] = cost[rows][:, columns]
    inner = _solve_regular(sent, received, balanced)
    if inner is None:
        raise SolverError

    basis = np.zeros((3, sources + sinks))
    u, v = inner.duals
    shift = v[-1] if len(v) > len(columns) else -u[-1] if len(u) > len(rows) else 0.0
    basis[POTENTIAL, rows] = u[: len(rows)] + shift
    basis[POTENTIAL, sources + columns] = v[: len(columns)] - shift
    # The spare point, if there is one, becomes -1.
    nodes = np.full(len(sent) + len(received), -1)
    nodes[: len(rows)], nodes[len(sent) :][: len(columns)] = rows, sources + columns
    partners = nodes[inner._basis[PARTNER].astype(np.intp)]
    real = (nodes >= 0) & (partners >= 0)
    basis[PARTNER, nodes[real]], basis[FLOW, nodes[real]] = (
        partners[real],
        inner._basis[FLOW, real],
    )

    plan = Plan(inner.work, mass, sources, basis)
    u, v = plan.duals
    u[supply == 0] = (cost[supply == 0][:, columns] - v[columns]).min(axis=1, initial=0)
    v[demand == 0] = (cost[:, demand == 0] - u[:, None]).min(axis=0, initial=0)
    return plan
