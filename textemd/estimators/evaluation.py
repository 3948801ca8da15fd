"""Splitting labelled text fairly, and scoring predictions."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold

from textemd.errors import InputError

_FOLDS = 5
_PLENTY = 2000  # documents, from which one fold is measure enough


@dataclass(frozen=True)
class Scores:
    accuracy: float
    macro_f1: float
    classes: list[dict[str, Any]]  # label, precision, recall, f1, documents
    confusion: NDArray[np.int64]  # (true, predicted)


def score(truth: Sequence[str], predicted: Sequence[str]) -> Scores:
    labels = sorted({*truth, *predicted})
    precision, recall, f1, support = metrics.precision_recall_fscore_support(
        truth, predicted, labels=labels, zero_division=0
    )
    columns = zip(labels, precision.tolist(), recall.tolist(), f1.tolist(), map(int, support), strict=True)
    return Scores(
        float(metrics.accuracy_score(truth, predicted)),
        float(f1.mean()),
        [dict(zip(("label", "precision", "recall", "f1", "documents"), row, strict=True)) for row in columns],
        metrics.confusion_matrix(truth, predicted, labels=labels),
    )


def held_out_folds(texts: Sequence[str], labels: Sequence[str]) -> list[tuple[list[int], list[int]]]:
    """Rows to fit on and rows to test, stratified. Copies of a text stay on one side."""
    first_copy: dict[str, int] = {}
    originals = np.array([first_copy.setdefault(text, row) for row, text in enumerate(texts)])
    distinct = np.unique(originals)
    strata = np.unique(labels, return_inverse=True)[1][distinct]
    folds = min(_FOLDS, int(np.bincount(strata).max()))
    if folds < 2:
        raise InputError("no label has two different texts, so none can be held out; give test data too")
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about classes rarer than folds
        splits = list(StratifiedKFold(folds, shuffle=True, random_state=0).split(distinct, strata))
    held_out = [
        np.isin(originals, distinct[test]) for _, test in splits[: 1 if len(texts) > _PLENTY else None]
    ]
    return [(np.flatnonzero(~mask).tolist(), np.flatnonzero(mask).tolist()) for mask in held_out]
