import numpy as np
import ot
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

import textemd as te
from textemd import Signature


@pytest.mark.parametrize("scale", [1, 10])
def test_rubners_example(scale):
    p = Signature(
        [(100, 40, 22), (211, 20, 2), (32, 190, 150), (2, 100, 100)], scale * np.array([0.4, 0.3, 0.2, 0.1])
    )
    q = Signature([(0, 0, 0), (50, 100, 80), (255, 255, 255)], scale * np.array([0.5, 0.3, 0.2]))
    assert te.emd(p, q) == pytest.approx(160.542763, abs=1e-6)


def test_distance_is_work_over_mass():
    p, q = Signature([1, 2, 3], [1, 1, 1]), Signature([5, 6, 7])
    assert te.emd(p, q) == pytest.approx(4)
    assert te.solve(p.weights, q.weights, abs(p.features[:, None] - q.features)).work == pytest.approx(12)


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [([1, 2, 3], [1, 2, 3, 100], 24.5), ([1, 1, 2, 2, 2, 3, 3, 3], [6, 6, 7, 8, 8, 8, 9, 9], 5.5)],
)
def test_samples_are_normalised(x, y, expected):
    assert stats.wasserstein_distance(x, y) == pytest.approx(expected)
    assert te.emd(Signature.from_samples(x), Signature.from_samples(y)) == pytest.approx(expected)


def test_the_smaller_total_moves():
    assert te.emd(Signature([0], [1]), Signature([2, 100], [1, 5])) == pytest.approx(2)


@pytest.mark.parametrize("metric", ["cityblock", "cosine", "chebyshev", "sqeuclidean"])
def test_names_callables_and_matrices_agree(metric):
    x, y = np.random.default_rng(0).random((2, 6, 3))
    expected = ot.emd2([], [], cdist(x, y, metric))
    for ground in (metric, cdist(x, y, metric), lambda a, b: cdist([a], [b], metric)):
        assert te.emd(Signature(x), Signature(y), ground) == pytest.approx(expected)


def test_features_can_be_anything_under_a_callable():
    assert te.emd(Signature(["ab", "c"]), Signature(["abcd", "e"]), lambda a, b: abs(len(a) - len(b))) == 1


def test_whole_numbers_stay_usable_as_indices():
    costs = np.array([[0, 5, 1], [9, 2, 9]])
    assert te.emd(Signature([0, 1]), Signature([1, 2]), lambda i, j: costs[i, j]) == pytest.approx(1.5)


def test_kullback_leibler():
    p, q = Signature([[0.9, 0.1]]), Signature([[0.5, 0.5]])
    assert te.emd(p, q, "kl") == pytest.approx(stats.entropy([0.9, 0.1], [0.5, 0.5]))
    with pytest.raises(te.InputError, match="unless you set a cap"):
        te.emd(p, Signature([[1, 0]]), "kl")
    assert te.emd(p, Signature([[1, 0]]), "kl", cap=3) == 3
    with pytest.raises(te.InputError, match="q's features to be a distribution"):
        te.emd(p, Signature([[2, 1]]), "kl")


def test_pele_and_wermans_form():
    p, q = Signature([0, 1], [1, 1]), Signature([0, 50], [1, 3])
    assert te.emd(p, q, cap=5) == pytest.approx(2.5)
    assert te.emd(p, q, cap=5, penalty=4) == pytest.approx(5 + 4 * 2)


def test_quantize_keeps_the_mass_and_stays_close():
    random = np.random.default_rng(0)
    centres = np.array([[0, 0], [10, 0], [0, 10]])
    large = Signature(centres[np.arange(600) % 3] + random.normal(0, 0.1, (600, 2)), random.random(600))
    small = large.quantize(3)
    assert len(small) == 3
    assert small.weights.sum() == pytest.approx(large.weights.sum())
    assert te.emd(large, small) < 0.2
    assert Signature([1, 1, 2]).quantize(5).weights.tolist() == [2, 1]


def test_fifty_thousand_a_side_is_refused_at_once():
    large = Signature(np.zeros((50_000, 2)))
    with pytest.raises(te.LimitError, match="quantize"):
        te.emd(large, large)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Signature([]), "features"),
        (lambda: Signature([1, np.nan]), "features must be finite"),
        (
            lambda: te.emd(Signature([[1], [1, 2]]), Signature([1])),
            "p's features must be an array of numbers",
        ),
        (lambda: Signature([1, 2], [1]), "weights must have shape"),
        (lambda: Signature([1], [-1]), "weights must be zero or more"),
        (lambda: te.emd([1], Signature([1])), "p must be a Signature"),
        (lambda: te.emd(Signature([1]), Signature([[1, 2]])), "dimensions"),
        (lambda: te.emd(Signature([1]), Signature([1]), "nearness"), "ground must be"),
        (lambda: te.emd(Signature([1]), Signature([1]), [[1, 2]]), "ground must give"),
        (lambda: te.emd(Signature([1]), Signature([1]), cap=-1), "cap must be"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(te.InputError, match=message):
        call()
