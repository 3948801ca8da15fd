"""What the classifiers share: predictions from probabilities, and explanations."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin

from textemd.distance.corpus import Corpus
from textemd.distance.explanation import WordFlow, explain_pair
from textemd.errors import check_count
from textemd.estimators.base import Documents, TextEstimator
from textemd.text.documents import Document, as_documents

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Neighbor:
    """A training document behind a prediction."""

    index: int
    """Its row in the training data."""
    label: Any
    weight: float
    """Its share of the vote or, for the kernel classifier, its coefficient times its similarity."""
    distance: float
    flows: list[WordFlow]
    """From the words of the explained document to its words."""


@dataclass(frozen=True)
class Decision:
    label: Any
    """The likeliest class."""
    probability: float
    neighbors: list[Neighbor]

    def __str__(self) -> str:
        lines = [f"{self.label} ({self.probability:.0%})"]
        for neighbor in self.neighbors:
            heaviest = sorted(neighbor.flows, key=lambda flow: (-flow.mass, flow.distance))[:4]
            moves = ", ".join(f"{flow.source} -> {flow.target}" for flow in heaviest)
            lines.append(f"  row {neighbor.index} ({neighbor.label}) at {neighbor.distance:.3f}: {moves}")
        return "\n".join(lines)


class TextClassifier(ClassifierMixin, TextEstimator):  # type: ignore[misc]
    classes_: NDArray[Any]
    _pooled_to = 32

    def predict_proba(self, X: Documents) -> Floats:
        """(documents, classes), in the order of `classes_`."""
        documents = as_documents(X, "X")
        return self._probabilities(documents, self._encode(documents))

    def predict(self, X: Documents) -> NDArray[Any]:
        return self.decide(self.predict_proba(X))

    def decide(self, probabilities: Floats) -> NDArray[Any]:
        """The predictions that follow from `predict_proba`. Of tied classes, the first in `classes_`."""
        labels: NDArray[Any] = self.classes_[probabilities.argmax(axis=1)]
        return labels

    @overload
    def explain(self, X: str, top: int = ...) -> Decision: ...  # type: ignore[overload-overlap]
    @overload
    def explain(self, X: Documents, top: int = ...) -> list[Decision]: ...
    def explain(self, X: str | Documents, top: int = 5) -> Decision | list[Decision]:
        """The prediction, with the `top` training documents behind it and the word flows to each.

        One `Decision` for a string, and a list of them for a list of documents.
        """
        check_count(top, "top")
        documents = as_documents([X] if isinstance(X, str) else X, "X")
        queries = self._encode(documents)
        decisions = []
        for query, (probabilities, rows, weights) in enumerate(self._evidence(documents, queries)):
            strongest = [at for at in np.argsort(-weights, kind="stable")[:top] if weights[at] > 0]
            neighbors = [
                self._neighbor(queries.take([query]), int(rows[at]), float(weights[at])) for at in strongest
            ]
            label = self.classes_.tolist()[probabilities.argmax()]
            decisions.append(Decision(label, float(probabilities.max()), neighbors))
        return decisions[0] if isinstance(X, str) else decisions

    def _neighbor(self, query: Corpus, row: int, weight: float) -> Neighbor:
        plan = explain_pair(query, self.corpus_.take([row]), self.vectors_.name)
        return Neighbor(row, self._label_of(row), weight, plan.distance, plan.flows)

    def _label_of(self, row: int) -> Any:
        return self.classes_.tolist()[self.targets_[row]]

    def _probabilities(self, documents: list[Document], queries: Corpus) -> Floats:
        raise NotImplementedError

    def _evidence(
        self, documents: list[Document], queries: Corpus
    ) -> Iterator[tuple[Floats, NDArray[np.int64], Floats]]:
        """For each query: its probabilities, some training rows, and the weight of each."""
        raise NotImplementedError
