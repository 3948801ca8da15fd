import numpy as np
import pytest
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics import precision_recall_fscore_support
from sklearn.preprocessing import MultiLabelBinarizer

import textemd as te
from textemd.estimators import kernel_classifier, ridge
from textemd.estimators.evaluation import score
from textemd.estimators.kernels import DistanceKernel


def noisy_topics(seed, count, shares=(0.5, 0.5)):
    """Each word comes from the class's own tenth of the vocabulary one time in four."""
    random = np.random.default_rng(seed)
    y = random.choice(len(shares), count, p=shares)
    words = np.where(
        random.random((count, 6)) < 0.25,
        30 * y[:, None] + random.integers(30, size=(count, 6)),
        random.integers(300, size=(count, 6)),
    )
    return [[f"w{k}" for k in row] for row in words], y


def test_classifies_raw_text(sample):
    X, y, test, truth = sample
    assert te.EMDKernelClassifier().fit(X, y).score(test, truth) >= 0.9


def test_the_emd_term_is_kernel_ridge_regression_on_exact_distances(sample):
    X, y, test, _ = sample
    model = te.EMDKernelClassifier(kernels=["emd"], weighting="tf").fit(X, y)
    train, new = (
        model.weights_["emd"]
        * np.exp(-te.pairwise_wmd(texts, X, stop_words=None) / model.kernels_["emd"].scale)
        for texts in (X, test)
    )
    scores = (
        KernelRidge(model.weights_["ridge"], kernel="precomputed")
        .fit(train, model.targets_ - 0.25)
        .predict(new)
    )
    np.testing.assert_allclose(model.predict_proba(test), model.calibration_.probabilities(scores), atol=3e-3)


def test_left_out_scores_equal_refitting():
    random = np.random.default_rng(0)
    points, targets = random.normal(size=(2, 12, 3)).astype(np.float32)
    kernel, copies = points @ points.T, np.ones(12, np.float32)
    scores = ridge.left_out_scores({"k": kernel}, {"k": 1, "ridge": 0.5}, copies, targets)
    refitted = KernelRidge(0.5).fit(points[1:], targets[1:]).predict(points[:1])
    np.testing.assert_allclose(scores[:1], refitted, atol=1e-4)


def test_an_indefinite_kernel_is_tuned_and_solved():
    random = np.random.default_rng(0)
    distances = random.random((40, 40), np.float32)
    distances = (distances + distances.T) * (1 - np.eye(40, dtype=np.float32))
    _, gram, _ = DistanceKernel.fit(distances.copy(), np.arange(40))
    matrix, copies = gram.matrix.copy(), np.ones(40, np.float32)
    targets = random.normal(size=(40, 2)).astype(np.float32)
    assert np.linalg.eigvalsh(matrix)[0] < -0.5

    def loss(weights):
        return np.inf if ridge.left_out_scores({"k": matrix}, weights, copies, targets) is None else 0

    assert ridge.tune({"k": 1, "ridge": 0.01}, loss)["ridge"] > 0.5
    dual = ridge.solve({"k": gram}, {"k": 1, "ridge": 0.01}, copies, targets)
    np.testing.assert_allclose(matrix @ dual + 0.01 * dual, targets, atol=0.01)
    assert np.isfinite(DistanceKernel.fit(distances[:, :30].copy(), np.arange(30))[1].factor).all()


def test_probabilities_are_calibrated_on_unbalanced_classes(keyed_vectors):
    shares = (0.8, 0.15, 0.05)
    model = te.EMDKernelClassifier(keyed_vectors).fit(*noisy_topics(0, 900, shares))
    X, y = noisy_topics(1, 2000, shares)
    probabilities = model.predict_proba(X)
    np.testing.assert_allclose(probabilities.mean(axis=0), shares, atol=0.04)
    assert probabilities.max(axis=1).mean() == pytest.approx(model.score(X, y), abs=0.04)
    assert probabilities[y == 2, 2].mean() > 1.5 * probabilities[y != 2, 2].mean()


def test_landmarks_stay_close_to_the_whole_matrix(keyed_vectors, monkeypatch):
    train, (X, y) = noisy_topics(0, 600), noisy_topics(1, 600)
    whole = te.EMDKernelClassifier(keyed_vectors).fit(*train).score(X, y)
    monkeypatch.setattr(kernel_classifier, "_DENSE_DOCUMENTS", 100)
    monkeypatch.setattr(kernel_classifier, "_CENTROID_LANDMARKS", 80)
    monkeypatch.setattr(kernel_classifier, "_TUNING_DOCUMENTS", 300)
    model = te.EMDKernelClassifier(keyed_vectors, landmarks=60).fit(*train)
    assert len(model.kernels_["emd"].coefficients) == 60
    assert model.score(X, y) > whole - 0.04 > 0.65


def test_copies_with_conflicting_labels_share_their_say(sample):
    X, y, test, truth = sample
    model = te.EMDKernelClassifier().fit([*X, *X, X[0], X[0]], [*y, *y, "product", "product"])
    assert len(model.rows_) == len(X)
    assert model.score(test, truth) >= 0.9
    assert set(model.classes_[np.argsort(model.predict_proba(X[:1])[0])[-2:]]) == {y[0], "product"}


@pytest.mark.parametrize("y", [["x", "y", "z"], ["x", "x", "x"]])
def test_one_document_a_class_or_one_class(y):
    X = ["lost parcel", "forgotten password", "broken kettle"]
    assert te.EMDKernelClassifier().fit(X, y).predict(X).tolist() == y


def test_empty_documents_get_the_classes_shares(sample):
    X, y, _, _ = sample
    with pytest.warns(te.TextEMDWarning, match="row 60"):
        model = te.EMDKernelClassifier().fit([*X, ""], [*y, "billing"])
    with pytest.warns(te.TextEMDWarning, match="row 0"):
        np.testing.assert_allclose(model.predict_proba(["?"])[0], np.array([15, 16, 15, 15]) / 61)


def test_several_labels_as_sets_or_as_a_matrix(sample, tmp_path):
    texts, labels = sample[:2]
    X = [*texts, *map(". ".join, zip(texts, texts[5:], strict=False))]
    sets = [*({label} for label in labels), *map(set, zip(labels, labels[5:], strict=False))]
    new = ["My parcel never arrived and I want a refund of the payment", "I forgot my password"]
    te.save(te.EMDKernelClassifier().fit(X, sets), tmp_path / "model")
    model = te.load(tmp_path / "model")
    assert model.predict(new).tolist() == [("billing", "delivery"), ("account",)]
    assert model.score(new, [{"delivery", "billing"}, "billing"]) == 0.5
    matrix = MultiLabelBinarizer().fit_transform(sets)
    assert te.EMDKernelClassifier().fit(X, matrix).predict(new).tolist() == [[0, 1, 1, 0], [1, 0, 0, 0]]


def test_explain_names_training_documents_of_the_predicted_class(sample):
    X, y, _, _ = sample
    decision = te.EMDKernelClassifier().fit(X, y).explain("My package is a week late")
    assert decision.label == "delivery"
    assert {y[neighbor.index] for neighbor in decision.neighbors} == {"delivery"}
    assert ("package", "parcel") in [flow[:2] for neighbor in decision.neighbors for flow in neighbor.flows]


def test_scores_agree_with_scikit_learn():
    truth, predicted = np.random.default_rng(0).choice(list("abc"), (2, 50))
    expected = precision_recall_fscore_support(truth, predicted, average=None)
    found = [
        [row[name] for row in score(truth, predicted).classes]
        for name in ("precision", "recall", "f1", "documents")
    ]
    np.testing.assert_allclose(found, expected)
