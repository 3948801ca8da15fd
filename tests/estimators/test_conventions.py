"""scikit-learn's own checks skip estimators of text, so these stand in for them."""

import json
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.cluster import DBSCAN, AgglomerativeClustering
from sklearn.exceptions import NotFittedError
from sklearn.manifold import TSNE
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import textemd as te

CLASSIFIERS = [te.EMDNeighborsClassifier, te.EMDKernelClassifier]
ESTIMATORS = [*CLASSIFIERS, te.EMDDistances, te.EMDKernel, te.EMDNeighborsTransformer]


def outputs(estimator, X):
    result = estimator.predict_proba(X) if is_classifier(estimator) else estimator.transform(X)
    return result.toarray() if sparse.issparse(result) else result


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_clone_pickle_and_save(kind, sample, tmp_path):
    X, y, test, _ = sample
    with pytest.raises(NotFittedError):
        outputs(kind(), test)
    fitted = kind(weighting="tfidf", stop_words={"my"}).fit(X, pd.Series(y))
    te.save(fitted, tmp_path / "model")
    for copy in (clone(fitted).fit(X, y), pickle.loads(pickle.dumps(fitted)), te.load(tmp_path / "model")):
        np.testing.assert_array_equal(outputs(copy, test), outputs(fitted, test))
    np.testing.assert_allclose(outputs(fitted, test[3:4]), outputs(fitted, test)[3:4], atol=1e-5)
    assert len(outputs(fitted, [])) == 0


@pytest.mark.parametrize("kind", CLASSIFIERS)
@pytest.mark.parametrize(
    ("y", "message"),
    [(["x"], "2 documents, but y has 1"), (["x", None], "row 1 of y"), ([0.5, 1.5], "class label")],
)
def test_bad_labels_are_named(kind, abc, y, message):
    with pytest.raises(te.InputError, match=message):
        kind(vectors=abc).fit([["a"], ["b"]], y)


@pytest.mark.parametrize("kind", CLASSIFIERS)
def test_grid_search_in_processes(kind, sample):
    X, y, _, _ = sample
    grid = {"weighting": ["tf", "tfidf"]}
    one, two = (GridSearchCV(kind(), grid, cv=2, n_jobs=jobs).fit(X, y).cv_results_ for jobs in (1, 2))
    np.testing.assert_array_equal(one["mean_test_score"], two["mean_test_score"])


def test_clone_shares_the_vectors(abc, keyed_vectors):
    assert clone(te.EMDDistances(keyed_vectors)).vectors is keyed_vectors
    assert clone(te.EMDDistances(abc)).vectors is abc


def test_a_kernel_pipeline_scores_as_by_hand(sample):
    X, y = map(np.array, sample[:2])
    pipeline = make_pipeline(te.EMDKernel(gamma=2), SVC(kernel="precomputed"))
    search = GridSearchCV(pipeline, {"svc__C": [10]}, cv=3, n_jobs=2).fit(X, y)
    kernel = np.exp(-2 * te.pairwise_wmd(X))
    by_hand = [
        SVC(kernel="precomputed", C=10).fit(kernel[fit][:, fit], y[fit]).score(kernel[test][:, fit], y[test])
        for fit, test in StratifiedKFold(3).split(X, y)
    ]
    assert search.best_score_ == pytest.approx(np.mean(by_hand))
    expected = OneVsRestClassifier(SVC(kernel="precomputed")).fit(kernel, y).decision_function(kernel)
    np.testing.assert_allclose(OneVsRestClassifier(pipeline).fit(X, y).decision_function(X), expected)


def test_the_sparse_graph_stands_in_for_the_matrix(sample):
    X, y, test, _ = sample
    dense, graph = (
        make_pipeline(transformer, KNeighborsClassifier(5, metric="precomputed"))
        .fit(X, y)
        .predict_proba(test)
        for transformer in (te.EMDDistances(), te.EMDNeighborsTransformer(5))
    )
    np.testing.assert_array_equal(dense, graph)
    assert (
        te.EMDNeighborsTransformer(5).fit_transform(X) != te.EMDNeighborsTransformer(5).fit(X).transform(X)
    ).nnz == 0


def test_clustering_and_tsne(sample):
    X = sample[0]
    linkage = AgglomerativeClustering(4, metric="precomputed", linkage="average")
    assert len(set(make_pipeline(te.EMDDistances(), linkage).fit_predict(X))) == 4
    twins = make_pipeline(te.EMDNeighborsTransformer(), DBSCAN(0.01, min_samples=2, metric="precomputed"))
    assert np.flatnonzero(twins.fit_predict([*X, X[0]]) == 0).tolist() == [0, 60]
    tsne = TSNE(metric="precomputed", init="random", perplexity=5, max_iter=250, random_state=0)
    assert make_pipeline(te.EMDNeighborsTransformer(17), tsne).fit_transform(X).shape == (60, 2)


def test_a_saved_model_keeps_vectors_for_words_it_never_met(tmp_path):
    (tmp_path / "vectors.txt").write_text("a 1 0\nb 0 1\nc 3 4\n")
    te.save(te.EMDDistances(str(tmp_path / "vectors.txt")).fit([["a"]]), tmp_path / "model")
    (tmp_path / "vectors.txt").unlink()
    loaded = te.load(tmp_path / "model")
    assert (
        loaded.transform([["c"]])[0, 0]
        == clone(loaded).fit([["a"]]).transform([["c"]])[0, 0]
        == pytest.approx(0.894427)
    )


def test_the_choice_of_vectors_is_saved(tmp_path):
    te.save(te.EMDDistances().fit(["猫が好きです", "明日は雨が降る"]), tmp_path / "model")
    assert "multilingual" in te.load(tmp_path / "model").vectors_.name


def test_a_failed_save_leaves_the_old_model(abc, tmp_path):
    model = te.EMDDistances(abc).fit([["a"]])
    te.save(model, tmp_path / "model")
    before = (tmp_path / "model").read_bytes()
    with pytest.raises(te.InputError, match="cannot save"):
        te.save(model.set_params(n_jobs=object()), tmp_path / "model")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


def test_damaged_and_future_files_are_refused(abc, tmp_path):
    path = tmp_path / "model"
    model = te.EMDDistances(abc).fit([["a"]])
    te.save(model, path)
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(te.InputError, match="damaged"):
        te.load(path)
    model.corpus_.bags.words[0] = 99
    te.save(model, path)
    with pytest.raises(te.InputError, match="inconsistent"):
        te.load(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("state.json", json.dumps({"textemd": "model", "format": 99}))
    with pytest.raises(te.InputError, match="upgrade textemd"):
        te.load(path)


@pytest.mark.parametrize(
    ("labels", "dtype"), [([2, 7], "Int64"), ([2, 7], object), ([True, False], "boolean")]
)
def test_pandas_labels_keep_their_type(abc, labels, dtype):
    X, y = [["a"], ["b"]], pytest.importorskip("pandas").Series(labels, dtype=dtype)
    assert repr(te.EMDNeighborsClassifier(1, vectors=abc).fit(X, y).predict(X).tolist()) == repr(labels)
