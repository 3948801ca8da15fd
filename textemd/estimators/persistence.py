"""Saving and loading fitted estimators, without pickle."""

import os
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from textemd import storage
from textemd.distance.encoder import Encoder
from textemd.errors import InputError
from textemd.estimators.base import TextEstimator
from textemd.estimators.neighbors import EMDNeighborsClassifier
from textemd.estimators.transformers import EMDDistances, EMDKernel, EMDNeighborsTransformer

_ESTIMATORS = {
    estimator.__name__: estimator
    for estimator in (EMDNeighborsClassifier, EMDDistances, EMDKernel, EMDNeighborsTransformer)
}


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
    source = parameters["vectors"]
    if source is not None and (not isinstance(source, str) or os.path.exists(source)):
        del parameters["vectors"]  # the saved table takes its place
    fitted = {
        name: {"objects": value.tolist()} if getattr(value, "dtype", None) == np.object_ else value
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
        for name, value in state["fitted"].items():
            vars(model)[name] = np.array(value["objects"], object) if isinstance(value, dict) else value
        return model
