import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import TfidfVectorizer

from textemd.experiments.methods import Task, TfidfNeighbors


@pytest.mark.parametrize(("metric", "scipy_name"), [("l1", "cityblock"), ("cosine", "cosine")])
def test_the_tfidf_baseline_finds_the_true_nearest_neighbour(random_documents, metric, scipy_name):
    train, test = ([" ".join(["w0", *words]) for words in random_documents(seed, 40, 200)] for seed in (0, 1))
    tfidf = TfidfVectorizer(sublinear_tf=True, norm="l1").fit(train)
    distances = cdist(tfidf.transform(test).toarray(), tfidf.transform(train).toarray(), scipy_name)
    method = TfidfNeighbors(kind="tfidf-knn", metric=metric, n_neighbors=[1])
    found = method.run(Task(train, np.arange(40), test, 0, 1)).predictions[1]
    np.testing.assert_allclose(distances[np.arange(40), found], distances.min(axis=1))
