"""From whatever users pass as `vectors=`, or a saved model holds, to `WordVectors`."""

import functools
import os
from pathlib import Path
from typing import Any

from textemd.errors import InputError
from textemd.storage import State
from textemd.vectors import contextual, files, from_gensim, pieces
from textemd.vectors.hub import HubModel
from textemd.vectors.table import WordVectors

VectorSource = WordVectors | str | os.PathLike[str] | Any
"""`WordVectors`, gensim `KeyedVectors`, a path, "hf:owner/name[@revision]", or "contextual[:source]"."""
Vectors = WordVectors | contextual.ContextualVectors

_ALIASES = {
    "english": str(pieces.ENGLISH),
    "multilingual": str(pieces.MULTILINGUAL),
    "contextual": f"contextual:{contextual.ENCODER}",
}
COOCCURRENCE = "cooccurrence"  # learned from the documents, so `resolve` cannot give it
ENGLISH_ONLY = {pieces.ENGLISH.name, f"contextual:{contextual.ENCODER.name}"}


def resolve(source: VectorSource) -> Vectors:
    if isinstance(source, Vectors):
        return source
    if not isinstance(source, str | os.PathLike):
        return from_gensim.wrap(source)
    in_context = False
    if isinstance(source, str):
        source = _ALIASES.get(source, source)
        in_context, source = source.startswith("contextual:"), source.removeprefix("contextual:")
        if source.startswith("hf:"):
            model = HubModel.parse(source)
            return contextual.from_hub(model) if in_context else pieces.from_hub(model)
    path = Path(source).expanduser().absolute()
    if not path.exists():
        raise InputError(f"no vectors at {source}: there is no such file. A Hub model is named hf:owner/name")
    parts = sorted([*path.rglob("*.safetensors"), *path.rglob("*.onnx")]) if path.is_dir() else [path]
    return _read(path, in_context, tuple((part.stat().st_mtime_ns, part.stat().st_size) for part in parts))


def is_portable(source: VectorSource) -> bool:
    """Whether `source` means the same on any machine."""
    if not isinstance(source, str):
        return source is None
    return source in (*_ALIASES, COOCCURRENCE) or source.removeprefix("contextual:").startswith("hf:")


@functools.lru_cache(maxsize=2)
def _read(path: Path, in_context: bool, _version: object) -> Vectors:
    if in_context:
        return contextual.from_folder(path)
    return pieces.from_folder(path) if path.is_dir() else files.read_vectors(path)


def restore(state: State) -> Vectors:
    """The vectors whose `state()` this is."""
    if state["kind"] == "hub":
        return pieces.from_hub(HubModel.parse(state["model"]))
    if state["kind"] == "hub encoder":
        return contextual.from_hub(HubModel.parse(state["model"]))
    kinds: dict[str, type[Vectors]] = {
        "table": WordVectors,
        "subwords": from_gensim.SubwordVectors,
        "pieces": pieces.PieceVectors,
        "encoder": contextual.ContextualVectors,
    }
    return kinds[state["kind"]].from_state(state)
