"""`Plan`."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# The rows of a basis, which has a column for each source and then for each sink.
PARTNER, FLOW, POTENTIAL = range(3)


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
        return self._basis[POTENTIAL, : self._sources], self._basis[POTENTIAL, self._sources :]

    @property
    def arcs(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats]:
        """The rows, columns and amounts of the flows that are not zero."""
        ends = np.flatnonzero(self._basis[FLOW])
        partners = self._basis[PARTNER, ends].astype(np.intp)
        rows, columns = np.minimum(ends, partners), np.maximum(ends, partners) - self._sources
        return rows, columns, self._basis[FLOW, ends]

    @cached_property
    def flows(self) -> Floats:
        """How much moves from each source to each sink, shaped like the cost."""
        flows = np.zeros((self._sources, self._basis.shape[1] - self._sources))
        rows, columns, amounts = self.arcs
        flows[rows, columns] = amounts
        return flows


def transposed(plan: Plan) -> Plan:
    points = plan._basis.shape[1]
    basis = np.roll(plan._basis, -plan._sources, axis=1)
    basis[PARTNER] = (basis[PARTNER] - plan._sources) % points
    return Plan(plan.work, plan.mass, points - plan._sources, basis)
