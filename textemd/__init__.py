"""Compare texts by Earth Mover's Distance.

Names load on first use, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from textemd.distance.explanation import Explanation as Explanation
    from textemd.distance.functions import explain as explain
    from textemd.distance.functions import pairwise_wmd as pairwise_wmd
    from textemd.distance.functions import wmd as wmd
    from textemd.drift import Drift as Drift
    from textemd.drift import measure_drift as measure_drift
    from textemd.errors import InputError as InputError
    from textemd.errors import LimitError as LimitError
    from textemd.errors import TextEMDError as TextEMDError
    from textemd.errors import TextEMDWarning as TextEMDWarning
    from textemd.estimators.kernel_classifier import EMDKernelClassifier as EMDKernelClassifier
    from textemd.estimators.neighbors import EMDNeighborsClassifier as EMDNeighborsClassifier
    from textemd.estimators.persistence import load as load
    from textemd.estimators.persistence import save as save
    from textemd.estimators.transformers import EMDDistances as EMDDistances
    from textemd.estimators.transformers import EMDKernel as EMDKernel
    from textemd.estimators.transformers import EMDNeighborsTransformer as EMDNeighborsTransformer
    from textemd.index.index import Hit as Hit
    from textemd.index.index import Index as Index
    from textemd.text.tokens import tokenize as tokenize
    from textemd.transport.plan import Plan as Plan
    from textemd.transport.signature import Signature as Signature
    from textemd.transport.signature import emd as emd
    from textemd.transport.solving import solve as solve
    from textemd.vectors.table import WordVectors as WordVectors

__version__ = "0.1.0"

_EXPORTS = {
    "distance.explanation": ["Explanation"],
    "distance.functions": ["explain", "pairwise_wmd", "wmd"],
    "drift": ["Drift", "measure_drift"],
    "errors": ["InputError", "LimitError", "TextEMDError", "TextEMDWarning"],
    "estimators.kernel_classifier": ["EMDKernelClassifier"],
    "estimators.neighbors": ["EMDNeighborsClassifier"],
    "estimators.persistence": ["load", "save"],
    "estimators.transformers": ["EMDDistances", "EMDKernel", "EMDNeighborsTransformer"],
    "index.index": ["Hit", "Index"],
    "text.tokens": ["tokenize"],
    "transport.plan": ["Plan"],
    "transport.solving": ["solve"],
    "transport.signature": ["Signature", "emd"],
    "vectors.table": ["WordVectors"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textemd' has no attribute {name!r}")
    globals()[name] = value = getattr(importlib.import_module(f"textemd.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
