"""The methods that an experiment can compare: their settings, and how each predicts.

Whatever a method tunes, it tunes on the training documents alone.
"""

from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PositiveInt,
    ValidationInfo,
)
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from textemd.distance.encoder import Encoder, Weighting
from textemd.errors import InputError
from textemd.estimators import views
from textemd.estimators.evaluation import held_out_folds
from textemd.estimators.kernel_classifier import KERNELS, EMDKernelClassifier
from textemd.estimators.neighbors import CANDIDATES, EMDNeighborsClassifier, vote
from textemd.experiments.settings import Strict, existing
from textemd.threads import thread_count
from textemd.vectors import contextual, sources


@dataclass(frozen=True)
class Task:
    texts: list[str]
    labels: NDArray[Any]
    test: list[str]
    seed: int
    n_jobs: int | None


@dataclass(frozen=True)
class Outcome:
    predictions: dict[int | None, NDArray[Any]]  # for each k of a sweep, or under None
    tuned: dict[str, Any] = field(default_factory=dict)
    vectors: sources.Vectors | None = None


def _vector_source(source: str, info: ValidationInfo) -> str:
    path = source.removeprefix("contextual:")
    return source if sources.is_portable(source) else source.removesuffix(path) + existing(path, info)


Source = Annotated[str, AfterValidator(_vector_source)]
StopList = Literal["auto", "english", "none"]
Sweep = Annotated[list[PositiveInt], BeforeValidator(lambda k: k if isinstance(k, list) else [k])]


class EMDKernel(Strict):
    kind: Literal["emd-kernel"]
    vectors: Source | None = None
    weighting: Weighting = "tfidf"
    kernels: list[Literal[KERNELS]] = Field(list(KERNELS), min_length=1)  # type: ignore[valid-type]
    landmarks: PositiveInt | None = None

    def run(self, task: Task) -> Outcome:
        model = EMDKernelClassifier(
            n_jobs=task.n_jobs, random_state=task.seed, **self.model_dump(exclude={"kind"})
        )
        predictions = model.fit(task.texts, task.labels).predict(task.test)
        tuned = {name: round(weight, 3) for name, weight in model.weights_.items()}
        if "emd" in self.kernels:
            tuned["landmarks"] = len(model.kernels_["emd"].landmarks)
        return Outcome({None: predictions}, tuned, model.vectors_)


class EMDNeighbors(Strict):
    kind: Literal["emd-knn"]
    vectors: Source | None = None
    weighting: Weighting = "tfidf"
    stop_words: StopList = "auto"
    n_neighbors: Sweep = []

    def run(self, task: Task) -> Outcome:
        model = EMDNeighborsClassifier(
            min(max(self.n_neighbors), len(task.texts)) if self.n_neighbors else None,
            vectors=self.vectors,
            weighting=self.weighting,
            stop_words=None if self.stop_words == "none" else self.stop_words,
            n_jobs=task.n_jobs,
        ).fit(task.texts, task.labels)
        if not self.n_neighbors:
            return Outcome({None: model.predict(task.test)}, {"k": model.n_neighbors_}, model.vectors_)
        # One search serves every k. That leaks nothing, since no label enters a distance.
        found = model.kneighbors(task.test)
        return Outcome({k: _elect(found, task.labels, k) for k in self.n_neighbors}, {}, model.vectors_)


class TfidfNeighbors(Strict):
    """With "l1", weights total 1 and distance is Manhattan, as Sato et al. advise."""

    kind: Literal["tfidf-knn"]
    metric: Literal["cosine", "l1"] = "cosine"
    n_neighbors: Sweep = []

    def run(self, task: Task) -> Outcome:
        tfidf = TfidfVectorizer(sublinear_tf=True, norm="l1", stop_words="english")
        # scikit-learn's sparse Manhattan distance is wrong unless the indices are in order.
        train = tfidf.fit_transform(task.texts).sorted_indices()
        most = min(max(self.n_neighbors or CANDIDATES), len(task.texts) - 1)
        search = NearestNeighbors(n_neighbors=most, metric=self.metric, n_jobs=thread_count(task.n_jobs)).fit(
            train
        )
        found = search.kneighbors(tfidf.transform(task.test).sorted_indices())
        if self.n_neighbors:
            return Outcome({k: _elect(found, task.labels, k) for k in self.n_neighbors})
        distances, rows = search.kneighbors()
        distances[distances < 1e-9] = np.inf  # a document's copies are left out with it
        order = np.argsort(distances, axis=1, kind="stable")
        others = np.take_along_axis(distances, order, 1), np.take_along_axis(rows, order, 1)
        k = max(CANDIDATES, key=lambda k: np.sum(_elect(others, task.labels, k) == task.labels))
        return Outcome({None: _elect(found, task.labels, k)}, {"k": k})


class LinearSVM(Strict):
    """On sublinear TF-IDF. "char" suits scripts that put no spaces between words."""

    kind: Literal["svm"]
    analyzer: Literal["word", "char"] = "word"

    def run(self, task: Task) -> Outcome:
        tfidf = TfidfVectorizer(
            sublinear_tf=True,
            analyzer=self.analyzer,
            token_pattern=r"\w+" if self.analyzer == "word" else None,
        )
        grid = {
            "tfidfvectorizer__ngram_range": [(1, 1), (1, 2)] if self.analyzer == "word" else [(1, 2), (1, 3)],
            "linearsvc__C": [1, 10],
        }
        return _tuned(
            make_pipeline(tfidf, LinearSVC(random_state=task.seed)), grid, task, task.texts, task.test
        )


class Centroids(Strict):
    """Logistic regression on the TF-IDF weighted mean of a document's word vectors."""

    kind: Literal["centroids"]
    vectors: Source | None = None

    def run(self, task: Task) -> Outcome:
        encoder = Encoder.choose([task.texts], self.vectors, "tfidf", None, True, views.SIGNATURE_WORDS)
        train = views.centroids(encoder.encode(task.texts, fit=True, n_jobs=task.n_jobs))
        test = views.centroids(encoder.encode(task.test, n_jobs=task.n_jobs))
        return _logistic(task, train, test, encoder.vectors)


class SentenceVectors(Strict):
    """Logistic regression on MiniLM's sentence vectors."""

    kind: Literal["sentence-vectors"]

    def run(self, task: Task) -> Outcome:
        encoder = contextual.from_hub(contextual.ENCODER)
        train, test = (encoder.sentence_vectors(texts, task.n_jobs) for texts in (task.texts, task.test))
        return _logistic(task, train, test, encoder)


AnyMethod = Annotated[
    EMDKernel | EMDNeighbors | TfidfNeighbors | LinearSVM | Centroids | SentenceVectors,
    Field(discriminator="kind"),
]


def _elect(neighbors: Any, labels: NDArray[Any], k: int) -> Any:
    distances, rows = neighbors
    classes, targets = np.unique(labels, return_inverse=True)
    return classes[vote(distances[:, :k], rows[:, :k], targets)[0].argmax(axis=1)]


def _logistic(task: Task, train: Any, test: Any, vectors: sources.Vectors) -> Outcome:
    model, inverses = LogisticRegression(max_iter=2000), [1, 3, 10, 30, 100]
    # scikit-learn 1.10 names the penalty itself.
    grid = {"alpha": [1 / c for c in inverses]} if hasattr(model, "alpha") else {"C": inverses}
    outcome = _tuned(model, grid, task, train, test)
    return Outcome(outcome.predictions, outcome.tuned, vectors)


def _tuned(model: Any, grid: dict[str, Any], task: Task, train: Any, test: Any) -> Outcome:
    try:
        folds = held_out_folds(task.texts, task.labels.tolist())
    except InputError:  # one document a class leaves nothing to tune on
        return Outcome({None: model.fit(train, task.labels).predict(test)})
    n_jobs = thread_count(task.n_jobs) if len(task.texts) > 1000 else 1
    search = GridSearchCV(model, grid, cv=folds, n_jobs=n_jobs).fit(train, task.labels)
    tuned = {name.rpartition("__")[2]: value for name, value in search.best_params_.items()}
    return Outcome({None: search.predict(test)}, tuned)
