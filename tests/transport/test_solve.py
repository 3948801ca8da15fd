import numpy as np
import ot
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.linalg import block_diag
from scipy.optimize import linprog
from scipy.spatial.distance import cdist

import textemd as te
from textemd import threads
from textemd.errors import SolverError

COSTS = {
    "uniform": lambda r, n, m: r.random((n, m)),
    "ties": lambda r, n, m: r.integers(0, 3, (n, m)).astype(float),
    "constant": lambda r, n, m: np.full((n, m), float(r.integers(2))),
    "signed": lambda r, n, m: r.normal(size=(n, m)),
    "line": lambda r, n, m: cdist(r.random((n, 1)), r.random((m, 1))),
    "plane": lambda r, n, m: cdist(r.random((n, 2)), r.random((m, 2)), "sqeuclidean"),
    "wide range": lambda r, n, m: 10 ** r.uniform(-3, 6, (n, m)),
    "near ties": lambda r, n, m: 1 + r.random((n, m)) * 1e-8,
}
WEIGHTS = {
    "random": lambda r, n: r.random(n) + 0.01,
    "equal": lambda r, n: np.ones(n),
    "counts with zeros": lambda r, n: np.append(r.integers(0, 3, n - 1), 1.0),
    "uneven": lambda r, n: 10 ** r.uniform(-5, 0, n),
}


def assert_optimal(plan, supply, demand, cost):
    """Feasible flows and feasible duals of equal value prove each other optimal."""
    flows, (u, v) = plan.flows, plan.duals
    mass = min(supply.sum(), demand.sum())
    assert (flows >= 0).all()
    assert (flows.sum(axis=1) <= supply + 1e-11 * mass).all()
    assert (flows.sum(axis=0) <= demand + 1e-11 * mass).all()
    assert flows.sum() == pytest.approx(mass, rel=1e-10)
    rounding = 1e-12 * max(np.abs(u).max(), np.abs(v).max(), 1e-300)
    assert (u[:, None] + v <= cost + rounding).all()
    if not np.isclose(supply.sum(), demand.sum(), rtol=1e-13):
        assert ((u if supply.sum() > demand.sum() else v) <= rounding).all()
    assert plan.work == pytest.approx((flows * cost).sum(), rel=1e-10, abs=1e-14)
    assert plan.work == pytest.approx(supply @ u + demand @ v, rel=1e-9, abs=100 * rounding * mass)
    assert plan.distance == pytest.approx(plan.work / mass)


def linear_program(supply, demand, cost):
    n, m = cost.shape
    sums = sparse.vstack([sparse.kron(sparse.eye(n), np.ones(m)), sparse.kron(np.ones(n), sparse.eye(m))])
    mass = min(supply.sum(), demand.sum())
    return linprog(cost.ravel(), sums, np.r_[supply, demand], np.ones((1, n * m)), [mass]).fun


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("weights", WEIGHTS)
@given(st.integers(1, 70), st.integers(1, 70), st.booleans(), st.integers(0, 2**32))
def test_plans_carry_a_certificate_of_optimality(costs, weights, n, m, balanced, seed):
    random = np.random.default_rng(seed)
    supply, demand, cost = (
        WEIGHTS[weights](random, n),
        WEIGHTS[weights](random, m),
        COSTS[costs](random, n, m),
    )
    if balanced:
        supply, demand = supply / supply.sum(), demand / demand.sum()
    assert_optimal(te.solve(supply, demand, cost), supply, demand, cost)


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("shape", [(5, 960), (960, 5), (400, 500), (1, 300)])
def test_agrees_with_pot(costs, shape):
    random = np.random.default_rng(1)
    supply, demand = (random.dirichlet(np.ones(size)) for size in shape)
    cost = COSTS[costs](random, *shape)
    plan = te.solve(supply, demand, cost)
    assert plan.distance == pytest.approx(ot.emd2(supply, demand, cost, numItermax=10**8), rel=1e-9)
    assert_optimal(plan, supply, demand, cost)


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("shape", [(1, 1500), (4, 3000), (3500, 7)])
def test_lopsided_plans_carry_a_certificate_too(costs, weights, shape):
    random = np.random.default_rng(2)
    supply, demand = (WEIGHTS[weights](random, size) for size in shape)
    cost = COSTS[costs](random, *shape)
    for problem in ((supply, demand, cost), (supply / supply.sum(), demand / demand.sum(), cost)):
        assert_optimal(te.solve(*problem), *problem)


@pytest.mark.parametrize(("name", "value"), [("cost", np.nan), ("cost", 1e200), ("demand", -1e-9)])
def test_merging_sinks_hides_no_bad_input(name, value):
    problem = {
        "supply": np.ones(2),
        "demand": np.ones(3000),
        "cost": np.random.default_rng(0).random((2, 3000)),
    }
    problem[name].flat[1] = value
    problem["supply"] *= problem["demand"].sum() / 2
    with pytest.raises(te.InputError, match=name):
        te.solve(**problem)


@pytest.mark.parametrize("forbidden", [1e9, 1e12, 1e15, 1e18, 1e100])
@pytest.mark.parametrize("share", [0.01, 0.3])
@pytest.mark.parametrize("shape", [(5, 2000), (20, 2000), (3000, 12), (200, 200), (30, 30)])
def test_scattered_forbidden_arcs(forbidden, share, shape):
    random = np.random.default_rng(3)
    cost, barred = random.random(shape), random.random(shape) < share
    barred[barred.all(axis=1), 0] = barred[0, barred.all(axis=0)] = False
    supply, demand = (np.full(size, 1 / size) for size in shape)
    expected = ot.emd2(supply, demand, np.where(barred, 1e3, cost), numItermax=10**8)
    assert te.solve(supply, demand, np.where(barred, forbidden, cost)).work == pytest.approx(
        expected, rel=1e-9
    )


@pytest.mark.parametrize("costs", ["uniform", "ties", "wide range", "signed"])
@pytest.mark.parametrize("seed", range(4))
def test_unequal_totals_agree_with_linprog(costs, seed):
    random = np.random.default_rng(seed)
    supply, demand, cost = random.random(12), random.random(17) * seed / 2 + 0.1, COSTS[costs](random, 12, 17)
    plan = te.solve(supply, demand, cost)
    assert plan.work == pytest.approx(linear_program(supply, demand, cost), rel=1e-9, abs=1e-12)
    assert plan.mass == pytest.approx(min(supply.sum(), demand.sum()))


@pytest.mark.parametrize("forbidden", [1e6, 1e15, 1e100])
@pytest.mark.parametrize("seed", range(5))
def test_forbidden_arcs_do_not_drown_small_costs(forbidden, seed):
    random = np.random.default_rng(seed)
    blocks = [1e-3 + 1e-3 * random.random((10, 15)) for _ in range(3)]
    cost = block_diag(*blocks)
    cost[cost == 0] = forbidden
    expected = np.mean([ot.emd2([], [], block) for block in blocks])
    assert te.solve(np.full(30, 1 / 30), np.full(45, 1 / 45), cost).distance == pytest.approx(
        expected, rel=1e-9
    )


@pytest.mark.parametrize("scale", [1e-120, 1e120])
def test_the_scale_of_weights_and_costs_does_not_matter(scale):
    random = np.random.default_rng(0)
    supply, demand, cost = random.random(9), random.random(8), random.random((9, 8))
    expected = te.solve(supply, demand, cost).distance
    assert te.solve(supply * scale, demand * scale, cost * scale).distance / scale == pytest.approx(
        expected, rel=1e-12
    )


def test_a_far_heavier_side_leaves_the_lighter_one_exact():
    assert te.solve([1e-3, 2e-3], [1e14, 1e14], [[1, 5], [7, 2]]).work == pytest.approx(5e-3, rel=1e-12)


def test_zero_weights():
    plan = te.solve([1, 1, 1], [2, 0, 0], [[3, 0, 0], [1, 0, 0], [2, 0, 0]])
    assert (plan.work, plan.distance) == pytest.approx((3, 1.5))
    np.testing.assert_allclose(plan.flows, [[0, 0, 0], [1, 0, 0], [1, 0, 0]])


def test_float32_weights_whose_totals_differ_by_rounding():
    random = np.random.default_rng(0)
    supply, demand = (random.dirichlet(np.ones(size)).astype(np.float32) for size in (5, 960))
    cost = random.random((5, 960), np.float32)
    assert_optimal(te.solve(supply, demand, cost), supply.astype(float), demand.astype(float), cost)


def test_shared_mass_is_not_cancelled_under_a_cost_that_is_no_metric():
    points = np.arange(3.0)
    assert te.solve([0.5, 0.5, 0], [0, 0.5, 0.5], (points[:, None] - points) ** 2).distance == pytest.approx(
        1
    )


def test_read_only_and_strided_arrays():
    cost = np.random.default_rng(0).random((8, 12))
    cost.flags.writeable = False
    assert te.solve(np.ones(12)[::2], np.ones(8) * 0.75, cost.T[::2]).distance == pytest.approx(
        ot.emd2([], [], cost.T[::2].copy())
    )


@pytest.mark.parametrize(
    ("supply", "demand", "cost", "message"),
    [
        ([1], [1], [[np.nan]], r"cost must be finite.*nan at \[0, 0\]"),
        ([1], [1, 1], [[1, np.inf]], r"cost must be finite.*inf at \[0, 1\]"),
        ([1, -1], [1], [[1], [1]], r"supply must be zero or more.*\[1\]"),
        ([1], [np.nan], [[1]], "demand must"),
        ([1], [np.inf], [[1]], "demand must be finite"),
        ([0], [1], [[1]], "supply has no mass"),
        ([1], [], [[]], "demand has no mass"),
        ([], [], np.zeros((0, 0)), "supply has no mass"),
        ([[1]], [1], [[1]], "supply must be one list"),
        ([1, 1], [1], [[1, 1]], r"cost must have shape \(2, 1\)"),
        (["x"], [1], [[1]], "supply must be an array of numbers"),
    ],
)
def test_bad_input_is_named(supply, demand, cost, message):
    with pytest.raises(te.InputError, match=message):
        te.solve(supply, demand, cost)


def test_a_solve_that_is_cut_short_raises(monkeypatch):
    monkeypatch.setattr(threads, "NEVER", np.ones(1, bool))
    with pytest.raises(SolverError):
        te.solve([1, 2], [2, 1], [[1, 2], [3, 1]])


def test_a_huge_problem_is_refused_before_its_matrix_is_copied():
    with pytest.raises(te.LimitError, match="limit of 500,000,000"):
        te.solve(np.ones(50_000), np.ones(50_000), np.broadcast_to(1.0, (50_000, 50_000)))
