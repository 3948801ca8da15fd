import numpy as np
import pytest

import textemd as te


def test_classifies_raw_text(sample):
    X, y, test, truth = sample
    classifier = te.EMDNeighborsClassifier().fit(X, y)
    assert classifier.score(test, truth) >= 0.9
    assert classifier.predict(X).tolist() == y
    np.testing.assert_allclose(classifier.predict_proba(test).sum(axis=1), 1)


def test_neighbours_equal_brute_force(sample):
    X, y, test, _ = sample
    classifier = te.EMDNeighborsClassifier(3).fit(X, y)
    distances, rows = classifier.kneighbors(test, 7)
    matrix = te.pairwise_wmd(test, X, weighting="tfidf")
    np.testing.assert_array_equal(rows, np.argsort(matrix, kind="stable")[:, :7])
    np.testing.assert_array_equal(distances, np.sort(matrix)[:, :7])
    own = te.pairwise_wmd(X, weighting="tfidf") + np.diag(np.full(len(X), 9))
    np.testing.assert_array_equal(
        classifier.kneighbors(return_distance=False), np.argsort(own, kind="stable")[:, :3]
    )


def test_a_near_neighbour_outvotes_two_far_ones(abc):
    classifier = te.EMDNeighborsClassifier(3, vectors=abc).fit([["c"], ["b"], ["b"]], ["near", "far", "far"])
    assert classifier.predict([["a"]]).tolist() == ["near"]


def test_conflicting_copies_tie_in_the_order_of_classes(abc):
    classifier = te.EMDNeighborsClassifier(3, vectors=abc).fit([["a"], ["a"], ["b"]], ["y", "x", "y"])
    assert classifier.predict_proba([["a"]]).tolist() == [[0.5, 0.5]]
    assert classifier.predict([["a"]]).tolist() == ["x"]


def test_tuning_is_not_fooled_by_copies():
    random = np.random.default_rng(0)
    points = random.normal(size=(300, 2)) + np.array([[1, 0], [-1, 0]] * 150)
    vectors = te.WordVectors(map(str, range(300)), points)
    X, y = [[str(k)] for k in range(300)], [0, 1] * 150
    assert te.EMDNeighborsClassifier(vectors=vectors, norm=False).fit(X * 2, y * 2).n_neighbors_ > 5


def test_empty_documents_neither_vote_nor_break_a_batch(abc):
    with pytest.warns(te.TextEMDWarning, match="row 0: no words"):
        classifier = te.EMDNeighborsClassifier(2, vectors=abc).fit([[], ["a"], ["b"], ["c"]], list("pqqr"))
    with pytest.warns(te.TextEMDWarning, match="row 1: no words"):
        probabilities = classifier.predict_proba([["unknown"], ""])
    assert probabilities[0, 0] == 0
    assert probabilities[1].tolist() == [0.25, 0.5, 0.25]
    distances, rows = classifier.kneighbors([["a"]], 4)
    assert (rows[0, -1], distances[0, -1]) == (0, 2)


def test_explain_shows_the_deciding_neighbours(sample):
    X, y, test, _ = sample
    classifier = te.EMDNeighborsClassifier(5).fit(X, y)
    decision = classifier.explain(test[0], top=3)
    distances, rows = classifier.kneighbors(test[:1], 3)
    assert decision == classifier.explain(test[:2], top=3)[0]
    assert decision.label == classifier.predict(test[:1])[0]
    assert [neighbor.index for neighbor in decision.neighbors] == rows[0].tolist()
    assert [sum(flow.cost for flow in n.flows) for n in decision.neighbors] == pytest.approx(distances[0])


def test_more_neighbours_than_documents(abc):
    with pytest.raises(te.InputError, match="only 2 training documents"):
        te.EMDNeighborsClassifier(3, vectors=abc).fit([["a"], ["b"]], [0, 1])
