"""Splitting labelled text fairly, and scoring predictions."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import MultiLabelBinarizer

from textemd.errors import InputError, TextEMDWarning, listing
from textemd.estimators.labels import label_set

_FOLDS = 5
_PLENTY = 2000  # documents, from which one fold is measure enough


@dataclass(frozen=True)
class Scores:
    accuracy: float
    macro_f1: float
    classes: list[dict[str, Any]]  # label, precision, recall, f1, documents
    confusion: NDArray[np.int64]  # (true, predicted)


def score(truth: Sequence[Any], predicted: Sequence[Any]) -> Scores:
    """Each item is a label or a tuple of them. A document is right only if all its labels are."""
    sets = [[set(map(str, label_set(labels))) for labels in side] for side in (truth, predicted)]
    binarizer = MultiLabelBinarizer(sparse_output=True).fit(sets[0] + sets[1])
    labels, (true, found) = binarizer.classes_.tolist(), map(binarizer.transform, sets)
    confusion = (true.T @ found).toarray()
    hits, support, claimed = confusion.diagonal(), true.sum(axis=0).A1, found.sum(axis=0).A1
    precision, recall, f1 = hits / claimed.clip(1), hits / support.clip(1), 2 * hits / (claimed + support)
    columns = zip(labels, precision.tolist(), recall.tolist(), f1.tolist(), map(int, support), strict=True)
    return Scores(
        float(np.mean([a == b for a, b in zip(*sets, strict=True)])),
        float(f1.mean()),
        [dict(zip(("label", "precision", "recall", "f1", "documents"), row, strict=True)) for row in columns],
        confusion,
    )


def check_labels(trained: Iterable[Any], tested: Iterable[Any], name: str) -> None:
    """Two files may spell one label differently, as with 1 and 1.0, which would count as errors."""
    known, met = ({str(label) for each in side for label in label_set(each)} for side in (trained, tested))
    if unknown := sorted(met - known):
        problem = f"{name} has labels {listing(unknown)}, but training had only {listing(sorted(known))}"
        if len(unknown) == len(met):
            raise InputError(f"{problem}; spell them alike")
        warnings.warn(problem, TextEMDWarning, stacklevel=2)


def held_out_folds(texts: Sequence[str], labels: Sequence[Any]) -> list[tuple[list[int], list[int]]]:
    """Rows to fit on and rows to test, stratified. Copies of a text stay on one side."""
    first_copy: dict[str, int] = {}
    originals = np.array([first_copy.setdefault(text, row) for row, text in enumerate(texts)])
    distinct = np.unique(originals)
    strata = np.unique(list(map(str, labels)), return_inverse=True)[1][distinct]
    folds = min(_FOLDS, int(np.bincount(strata).max()))
    if folds < 2:
        raise InputError("no label has two different texts, so none can be held out; give test data too")
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about classes rarer than folds
        splits = list(StratifiedKFold(folds, shuffle=True, random_state=0).split(distinct, strata))
    held_out = [
        np.isin(originals, distinct[test]) for _, test in splits[: 1 if len(texts) > _PLENTY else None]
    ]
    return [(np.flatnonzero(~mask).tolist(), np.flatnonzero(mask).tolist()) for mask in held_out]
