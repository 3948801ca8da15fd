"""A few sources and very many sinks, most of which plainly belong to one source.

A sample of the sinks gives rough duals. Those that clearly prefer a source under them are merged
into one sink for that source, and the smaller problem is solved. Its plan is optimal for the whole
if, under its duals, every merged sink still prefers its source.
"""

import numpy as np
from numpy.typing import NDArray

from textemd.transport.dense import BALANCED, solve_dense
from textemd.transport.plan import FLOW, PARTNER, POTENTIAL, Floats, Plan
from textemd.transport.validation import LARGEST

Places = NDArray[np.intp]


def solve_lopsided(supply: Floats, demand: Floats, cost: Floats) -> Plan | None:
    """The plan, or None if the problem is irregular or too many sinks are in doubt."""
    sources, sinks = cost.shape
    if not (
        all(weights.min() > 0 and weights.max() <= LARGEST for weights in (supply, demand))
        and abs(supply.sum() - demand.sum()) <= BALANCED * supply.sum()
        and max(cost.max(), -cost.min()) <= LARGEST
    ):
        return None
    # A larger sample leaves fewer sinks in doubt; this size makes the two problems about equal.
    size = int((4 * sinks**2 * sources) ** (1 / 3))
    steps = np.linspace(0, demand.sum(), size + 2)[1:-1]
    sample, counts = np.unique(demand.cumsum().searchsorted(steps), return_counts=True)
    if not (rough := _solve_scaled(supply, counts / size, cost.take(sample, axis=1))):
        return None
    reduced = cost - rough.duals[0][:, None]
    homes, least = reduced.argmin(axis=0), reduced.min(axis=0)
    reduced[homes, np.arange(sinks)] = np.inf
    by_doubt = np.argsort(reduced.min(axis=0) - least)
    while 2 * size < sinks:
        if plan := _solve_merged(supply, demand, cost, by_doubt[:size], by_doubt[size:], homes):
            return plan
        size *= 2
    return None


def _solve_scaled(supply: Floats, shares: Floats, cost: Floats) -> Plan | None:
    return solve_dense(supply, shares * (supply.sum() / shares.sum()), cost)


def _solve_merged(
    supply: Floats, demand: Floats, cost: Floats, free: Places, merged: Places, homes: Places
) -> Plan | None:
    """The plan in which the `merged` sinks go to their `homes`, if that is optimal."""
    sources, homes = len(supply), homes[merged]
    owners, groups = np.unique(homes, return_inverse=True)
    theirs, totals = cost.take(merged, axis=1), np.bincount(groups, demand[merged])
    shares = demand[merged] / totals[groups]
    means = [np.bincount(groups, row * shares) for row in theirs]
    inner = _solve_scaled(
        supply, np.concatenate([demand[free], totals]), np.hstack([cost.take(free, axis=1), means])
    )
    if inner is None:
        return None
    rows, columns, _ = inner.arcs
    to_groups, reduced = columns >= len(free), theirs - inner.duals[0][:, None]
    potentials = reduced[homes, np.arange(len(merged))]
    if (owners[columns[to_groups] - len(free)] != rows[to_groups]).any() or (reduced < potentials).any():
        return None

    points = np.concatenate([np.arange(sources), sources + free])
    basis = np.empty((3, sources + len(demand)))
    basis[:, points] = inner._basis[:, : len(points)]
    partners = basis[PARTNER, points].astype(np.intp)
    basis[PARTNER, points] = points.take(partners, mode="clip")
    basis[FLOW, points[partners >= len(points)]] = 0  # the merged sinks hold these arcs themselves
    for row, values in ((PARTNER, homes), (FLOW, demand[merged]), (POTENTIAL, potentials)):
        basis[row, sources + merged] = values
    return Plan(inner.work, inner.mass, sources, basis)
