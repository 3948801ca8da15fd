"""Classification by kernel ridge regression on exact EMD, summed with cheaper kernels."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Corpus
from textemd.distance.encoder import Weighting
from textemd.distance.ground import Singles
from textemd.distance.matrix import distance_matrix
from textemd.distance.search import nearest
from textemd.errors import InputError, check_count, listing
from textemd.estimators import ridge, views
from textemd.estimators.base import Documents
from textemd.estimators.calibration import Calibration
from textemd.estimators.classifier import Floats, TextClassifier
from textemd.estimators.kernels import DistanceKernel, LexicalKernel, Rows
from textemd.estimators.labels import (
    check_classes,
    encode_label_sets,
    encode_labels,
    is_multilabel,
    label_set,
)
from textemd.text.documents import Document, as_documents, as_words
from textemd.text.stop_words import StopWords
from textemd.vectors.sources import VectorSource

KERNELS = ("emd", "centroid", "opening", "phrases", "spellings")

_START = {"ridge": 0.3, "emd": 3.0, "centroid": 2.0, "opening": 0.5, "phrases": 1.0, "spellings": 1.0}
_LEXICAL = {"phrases": views.phrases, "spellings": views.spellings}
_TUNING_DOCUMENTS = 3000
_DENSE_DOCUMENTS = 12_000  # up to here a whole matrix is kept
_CENTROID_LANDMARKS = 2500
_PREDICTION_CELLS = 20_000_000
_EXPLAINING = 50  # nearest documents


class EMDKernelClassifier(TextClassifier):
    """A kernel machine on exact Word Mover's Distance, which tunes itself on the training data.

    `y` holds a label for each document, a collection of labels for each, or a 0/1 matrix;
    `predict` answers in the same form.

    `kernels` names what is summed: "emd" (between documents' 32 heaviest words), "centroid" (mean
    vectors), "opening" (the same, of the first words), "phrases" (TF-IDF of words and word pairs)
    and "spellings" (of runs of letters). Their weights are tuned, and kept in `weights_`.

    `landmarks` is how many training documents each document's EMD is measured to. By default it is
    all of them while texts are short and few enough, and about a thousand otherwise.

    The other parameters mean what they do for `textemd.wmd`. `n_jobs` is all cores by default.
    """

    targets_: NDArray[np.bool_]

    def __init__(
        self,
        vectors: VectorSource = None,
        *,
        kernels: Sequence[str] = KERNELS,
        landmarks: int | None = None,
        weighting: Weighting = "tfidf",
        stop_words: StopWords = None,
        norm: bool = True,
        n_jobs: int | None = None,
        random_state: int = 0,
    ) -> None:
        super().__init__(vectors, weighting=weighting, stop_words=stop_words, norm=norm, n_jobs=n_jobs)
        self.kernels = kernels
        self.landmarks = landmarks
        self.random_state = random_state

    def fit(self, X: Documents, y: Any) -> Self:
        if isinstance(self.kernels, str) or not self.kernels or not set(self.kernels) <= set(KERNELS):
            raise InputError(f"kernels must be a list of some of {listing(KERNELS)}, not {self.kernels!r}")
        documents = as_documents(X, "X")
        self._fit_labels(list(y) if isinstance(y, Iterator) else y, len(documents))
        self._fit_corpus(documents)
        words = [tuple(as_words(document)) for document in documents]
        # Copies become one document with their mean label, so leaving one out leaves out all.
        self.rows_, copies, targets = _merge_copies(words, self.targets_)
        priors = self.targets_.mean(axis=0)
        targets -= priors

        self._references: dict[str, Any] = {}
        self.kernels_: dict[str, Any] = {}
        grams, to_coefficients = {}, {}
        shuffled = np.random.default_rng(self.random_state).permutation(len(self.rows_))
        for name in self.kernels:
            self.kernels_[name], grams[name], to_coefficients[name] = self._fit_kernel(name, words, shuffled)

        self._tune(grams, shuffled[:_TUNING_DOCUMENTS], copies, targets, priors)
        self.dual_ = ridge.solve(grams, self.weights_, copies, targets)
        for name, kernel in self.kernels_.items():
            kernel.coefficients = to_coefficients[name](self.dual_ * np.float32(self.weights_[name]))
        return self

    def decide(self, probabilities: Floats) -> NDArray[Any]:
        """With several labels a document: all that are likelier than not, in the form of `y`.

        If every training document had a label, so does every prediction.
        """
        if self.form_ == "label":
            return super().decide(probabilities)
        chosen = probabilities > 0.5
        if self.targets_.any(axis=1).all():
            chosen[np.arange(len(chosen)), probabilities.argmax(axis=1)] = True
        if self.form_ == "matrix":
            return chosen.astype(int)
        return np.fromiter((tuple(self.classes_[row].tolist()) for row in chosen), object, len(chosen))

    def score(self, X: Documents, y: Any, sample_weight: Any = None) -> float:
        """The share of documents whose label, or whole set of labels, is right."""
        if getattr(self, "form_", None) != "sets":
            return float(super().score(X, y, sample_weight))
        right = [set(found) == label_set(labels) for found, labels in zip(self.predict(X), y, strict=True)]
        return float(np.average(right, weights=sample_weight))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _fit_labels(self, y: Any, documents: int) -> None:
        """`targets_` is the (documents, classes) matrix of who has which."""
        if is_multilabel(y):
            self.classes_, self.targets_, was_matrix = encode_label_sets(y, documents)
            self.form_ = "matrix" if was_matrix else "sets"
        else:
            self.classes_, places = encode_labels(y, documents)
            check_classes(documents, len(self.classes_))
            self.targets_, self.form_ = places[:, None] == np.arange(len(self.classes_)), "label"

    def _label_of(self, row: int) -> Any:
        labels = self.classes_[self.targets_[row]].tolist()
        return labels[0] if self.form_ == "label" else tuple(labels)

    def _fit_kernel(
        self, name: str, words: Sequence[Sequence[str]], shuffled: Rows
    ) -> tuple[Any, ridge.Gram, Any]:
        if name in _LEXICAL:
            return LexicalKernel.fit(_LEXICAL[name]([words[row] for row in self.rows_]))
        count = len(self.rows_)
        if name != "emd":
            wanted = count if count <= _DENSE_DOCUMENTS else _CENTROID_LANDMARKS
        elif self.landmarks is None:
            wanted = _affordable_landmarks(self.corpus_, count)
        else:
            wanted = check_count(self.landmarks, "landmarks")
        landmarks = np.sort(shuffled[:wanted])
        reference = self._reference(name, landmarks)
        if name == "emd" and len(landmarks) == count:
            return DistanceKernel.fit(distance_matrix(reference, None, self.n_jobs, np.float32), landmarks)
        return DistanceKernel.fit(
            self._distances(name, self._view(name, self.corpus_, self.rows_), reference), landmarks
        )

    def _view(self, name: str, corpus: Corpus, rows: Rows) -> Any:
        if name == "emd":
            return corpus.heaviest(views.SIGNATURE_WORDS).take(rows)
        return views.centroids(corpus, opening=name == "opening")[rows]

    def _reference(self, name: str, landmarks: Rows) -> Any:
        """The landmarks' view. It follows from the corpus, so it is not saved."""
        references: dict[str, Any] = self.__dict__.setdefault("_references", {})
        if name not in references:
            references[name] = self._view(name, self.corpus_, self.rows_[landmarks])
        return references[name]

    def _distances(self, name: str, view: Any, reference: Any) -> Singles:
        if name == "emd":
            return distance_matrix(view, reference, self.n_jobs, np.float32)
        cosines: Singles = view @ reference.T
        # Half the squared distance, taking a zero vector to lie on an axis of its own.
        return np.subtract(1, cosines, out=cosines)

    def _tune(
        self, grams: dict[str, ridge.Gram], sample: Rows, copies: Singles, targets: Singles, priors: Floats
    ) -> None:
        blocks = {name: gram.among(sample) for name, gram in grams.items()}
        exclusive, shares = self.form_ == "label", targets[sample] + priors
        # The only document of its class cannot be got right once it is left out.
        fair = (shares @ (shares.sum(axis=0) > 1.01) > 0.01) | (not exclusive)
        tried = {}

        def loss(weights: ridge.Weights) -> float:
            scores = ridge.left_out_scores(blocks, weights, copies[sample], targets[sample])
            if scores is None:
                return np.inf
            tried[str(weights)], value = Calibration.fit(scores[fair], shares[fair], priors, exclusive)
            return value

        self.weights_ = ridge.tune({name: _START[name] for name in ("ridge", *grams)}, loss)
        self.calibration_ = tried[str(self.weights_)]

    def _probabilities(self, documents: list[Document], queries: Corpus) -> Floats:
        scores = np.zeros((len(queries), len(self.classes_)))
        size = max(_PREDICTION_CELLS // len(self.rows_), 1000)
        for first in range(0, len(queries), size):
            rows = np.arange(first, min(first + size, len(queries)))
            part, words = queries.take(rows), [as_words(documents[row]) for row in rows]
            for name, kernel in self.kernels_.items():
                if name in _LEXICAL:
                    scores[rows] += kernel.scores(_LEXICAL[name](words))
                else:
                    view, reference = (
                        self._view(name, part, rows - first),
                        self._reference(name, kernel.landmarks),
                    )
                    scores[rows] += kernel.scores(self._distances(name, view, reference))
        probabilities = self.calibration_.probabilities(scores)
        probabilities[queries.sizes == 0] = self.calibration_.priors
        return probabilities

    def _evidence(
        self, documents: list[Document], queries: Corpus
    ) -> Iterator[tuple[Floats, NDArray[np.int64], Floats]]:
        """Among the nearest documents of the likeliest class: dual coefficient times EMD similarity."""
        distances, places = nearest(queries, self.corpus_.take(self.rows_), _EXPLAINING, self.n_jobs)
        scale = self.kernels_["emd"].scale if "emd" in self.kernels_ else 1.0
        for query, probabilities in enumerate(self._probabilities(documents, queries)):
            likeliest, rows = probabilities.argmax(), self.rows_[places[query]]
            weights = self.dual_[places[query], likeliest] * np.exp(-distances[query] / scale)
            yield probabilities, rows, weights * self.targets_[rows, likeliest]


def _merge_copies(
    words: Sequence[tuple[str, ...]], membership: NDArray[np.bool_]
) -> tuple[Rows, Singles, Singles]:
    """The first row of each distinct document, its number of copies, and their mean labels."""
    first: dict[tuple[str, ...], int] = {}
    originals = np.array([first.setdefault(document, row) for row, document in enumerate(words)])
    rows, groups, copies = np.unique(originals, return_inverse=True, return_counts=True)
    targets = np.zeros((len(rows), membership.shape[1]), np.float32)
    np.add.at(targets, groups, membership)
    targets /= copies[:, None]
    filled = [bool(words[row]) for row in rows]
    return rows[filled], copies[filled].astype(np.float32), targets[filled]


def _affordable_landmarks(corpus: Corpus, documents: int) -> int:
    """Short texts gain from every pair and can afford it. Long ones gain little from more than 1,000."""
    size = float(corpus.sizes.clip(max=views.SIGNATURE_WORDS).mean())
    # About a pair's microseconds on one core. A formula and not a clock, so that fits repeat.
    price = 0.6 + 0.15 * size + 0.004 * size**2
    if corpus.sizes.mean() > views.SIGNATURE_WORDS * 0.9:
        return documents if documents <= 2000 else 1000
    # Contextual pairs cost twice as much, and their landmarks get twice the time.
    whole = documents**2 / 2 * price * (1 if corpus.shared_words else 2)
    if documents <= _DENSE_DOCUMENTS and whole <= 170e6:
        return documents
    return int(np.clip(100e6 / (documents * price), 500, 3000))
