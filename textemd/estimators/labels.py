"""Class labels as users give them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import column_or_1d

from textemd.errors import InputError


def encode_labels(y: Any, documents: int) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted classes, and each document's place among them."""
    if y is None or isinstance(y, str):
        raise InputError(f"y must be a list of labels, not {y!r}")
    given = y if hasattr(y, "shape") else list(y)
    if len(given) != documents:
        raise InputError(f"X has {documents:,} documents, but y has {len(given):,} labels")
    for row, label in enumerate(np.asarray(given, object).ravel()):
        if not isinstance(label, str) and str(label) in ("None", "nan", "<NA>"):
            raise InputError(f"row {row} of y has no label: {label!r}")
    labels = column_or_1d(given, warn=True)
    if type_of_target(labels, "y") not in ("binary", "multiclass"):
        raise InputError("y must hold one class label per document: strings or whole numbers")
    return np.unique(labels, return_inverse=True)
