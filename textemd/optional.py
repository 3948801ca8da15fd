"""Packages that not every install has."""

import importlib
from typing import Any

from textemd.errors import UnavailableError

_REMEDIES = {
    "gensim": "install gensim, which needs Python 3.13 or older",
    "onnxruntime": "install textemd's 'contextual' extra",
    "distributed": "install textemd's 'dask' extra",
    "matplotlib": "install textemd's 'plot' extra",
}


def require(module: str) -> Any:
    """Import `module`, or say how to get it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise UnavailableError(f"this needs {package}: {_REMEDIES[package]}") from error
