"""Saving and loading fitted estimators, without pickle."""

import dataclasses
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from textemd import storage
from textemd.distance.encoder import Encoder
from textemd.errors import InputError
from textemd.estimators.base import TextEstimator
from textemd.estimators.calibration import Calibration
from textemd.estimators.kernel_classifier import EMDKernelClassifier
from textemd.estimators.kernels import DistanceKernel, LexicalKernel
from textemd.estimators.neighbors import EMDNeighborsClassifier
from textemd.estimators.transformers import EMDDistances, EMDKernel, EMDNeighborsTransformer
from textemd.vectors.sources import is_portable

_ESTIMATORS = {
    estimator.__name__: estimator
    for estimator in (
        EMDKernelClassifier,
        EMDNeighborsClassifier,
        EMDDistances,
        EMDKernel,
        EMDNeighborsTransformer,
    )
}
_PARTS = {part.__name__: part for part in (Calibration, DistanceKernel, LexicalKernel)}


def save(model: TextEstimator, path: storage.PathLike) -> None:
    """Write a fitted textemd estimator, with its vectors, to one file.

    Hub vectors are stored as a pinned revision. A file already at `path` stays whole until the new
    one is complete.
    """
    if type(model) not in _ESTIMATORS.values():
        raise InputError(
            f"save takes a textemd estimator, not a {type(model).__name__}; pickle other objects"
        )
    check_is_fitted(model)
    parameters = model.get_params(deep=False)
    if not isinstance(parameters["stop_words"], str | bool | None):
        parameters["stop_words"] = sorted(parameters["stop_words"])
    if not is_portable(parameters["vectors"]):
        del parameters["vectors"]  # the saved table takes its place
    fitted = {
        name: _plain(value)
        for name, value in vars(model).items()
        if name.endswith("_") and name not in ("encoder_", "corpus_")
    }
    state = {
        "estimator": type(model).__name__,
        "parameters": parameters,
        "encoder": model.encoder_.state(),
        "corpus": model.encoder_.corpus_state(model.corpus_),
        "fitted": fitted,
    }
    storage.write_state(path, "model", state)


def load(path: storage.PathLike) -> Any:
    """Open a model that `save` wrote. No code in the file is run."""
    with storage.reading_state(path, "model") as state:
        encoder = Encoder.from_state(state["encoder"])
        model: Any = _ESTIMATORS[state["estimator"]](**{"vectors": encoder.vectors} | state["parameters"])
        model.encoder_, model.corpus_ = encoder, encoder.restore_corpus(state["corpus"])
        vars(model).update({name: _revived(value) for name, value in state["fitted"].items()})
        return model


def _plain(value: Any) -> Any:
    """A fitted attribute as JSON values and arrays of numbers. Other types become tagged lists."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, sparse.csr_array):
        return ["sparse", value.data, value.indices, value.indptr, value.shape]
    if isinstance(value, np.ndarray) and value.dtype == object:
        return ["objects", value.tolist()]
    if dataclasses.is_dataclass(value):
        return [
            type(value).__name__,
            {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)},
        ]
    return value


def _revived(value: Any) -> Any:
    match value:
        case np.ndarray():  # from NumPy 2.5, the patterns below would match one
            return value
        case dict():
            return {key: _revived(item) for key, item in value.items()}
        case ["sparse", data, indices, starts, shape]:
            if (np.diff(starts) < 0).any():  # SciPy's own check can miss this
                raise ValueError("a sparse matrix's rows are out of order")
            matrix = sparse.csr_array((data, indices, starts), tuple(shape))
            matrix.check_format()
            return matrix
        case ["objects", items]:
            return np.array(items, object)
        case [name, fields]:
            return _PARTS[name](**_revived(fields))
    return value
