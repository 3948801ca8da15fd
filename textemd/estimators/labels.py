"""Class labels as users give them."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import column_or_1d

from textemd.errors import InputError, LimitError

_MOST_TARGETS = 100_000_000
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def encode_labels(y: Any, documents: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted classes, and each document's place among them."""
    if y is None or isinstance(y, str):
        raise InputError(f"y must be a list of labels, not {y!r}")
    given = y if hasattr(y, "shape") else list(y)
    if len(given) != documents:
        raise InputError(f"X has {documents:,} documents, but y has {len(given):,} labels")
    if is_multilabel(given):
        raise InputError("y has several labels for a document, which only EMDKernelClassifier takes")
    typed = np.asarray(given, object)
    for row, label in enumerate(typed.ravel()):
        if not isinstance(label, str) and str(label) in ("None", "nan", "<NA>"):
            raise InputError(f"row {row} of y has no label: {label!r}")
    # pandas' nullable integers and booleans would otherwise become floats.
    plain = isinstance(given, np.ndarray) and given.dtype != object
    is_text = any(isinstance(label, str) for label in typed.flat)
    labels = column_or_1d(given if plain or is_text else typed.tolist(), warn=True)
    if type_of_target(labels, "y") not in ("binary", "multiclass"):
        raise InputError("y must hold one class label per document: strings or whole numbers")
    return np.unique(labels, return_inverse=True)


def is_multilabel(y: Any) -> bool:
    """Whether `y` is a 0/1 matrix, or holds collections of labels."""
    if getattr(y, "ndim", 1) == 2:
        return bool(y.shape[1] > 1)
    return isinstance(y, Iterable) and any(isinstance(labels, _COLLECTIONS) for labels in y)


def encode_label_sets(y: Any, documents: int) -> tuple[NDArray[Any], NDArray[np.bool_], bool]:
    """The classes, the (documents, classes) matrix of who has which, and whether `y` was one."""
    if (y.shape[0] if hasattr(y, "shape") else len(y)) != documents:
        raise InputError(f"X has {documents:,} documents, but y has another number of rows")
    if hasattr(y, "toarray") or getattr(y, "ndim", 1) == 2 or _is_nested_matrix(y):
        check_classes(*np.shape(y))
        matrix = y.toarray() if hasattr(y, "toarray") else np.asarray(y)
        if not np.isin(matrix, (0, 1)).all():
            raise InputError("y has several columns, so it must hold only 0 and 1")
        return np.arange(matrix.shape[1]), matrix.astype(bool), True
    binarizer = MultiLabelBinarizer(sparse_output=True)
    matrix = binarizer.fit_transform(list(map(label_set, y)))
    check_classes(*matrix.shape)
    if not matrix.nnz:
        raise InputError("y has no labels")
    return binarizer.classes_, matrix.astype(bool).toarray(), False


def check_classes(documents: int, classes: int) -> None:
    if documents * classes > _MOST_TARGETS:
        raise LimitError(
            f"{documents:,} documents in {classes:,} classes is past the limit of "
            f"{_MOST_TARGETS:,} for their product; check the labels"
        )


def label_set(labels: Any) -> set[Any]:
    return set(labels) if isinstance(labels, _COLLECTIONS) else {labels}


def _is_nested_matrix(y: Any) -> bool:
    widths = {len(row) if isinstance(row, list) and set(row) <= {0, 1} else 0 for row in y}
    return len(widths) == 1 and widths.pop() > 1
