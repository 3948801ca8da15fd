"""From whatever users pass as `vectors=`, or a saved model holds, to `WordVectors`."""

import functools
import os
from pathlib import Path
from typing import Any

from textemd.errors import InputError
from textemd.storage import State
from textemd.vectors import files, from_gensim, pieces
from textemd.vectors.hub import HubModel
from textemd.vectors.table import WordVectors

VectorSource = WordVectors | str | os.PathLike[str] | Any
"""`WordVectors`, gensim `KeyedVectors`, a path, or "hf:owner/name[@revision]"."""

_NAMED = {"english": pieces.ENGLISH, "multilingual": pieces.MULTILINGUAL}


def resolve(source: VectorSource) -> WordVectors:
    if isinstance(source, WordVectors):
        return source
    if isinstance(source, str) and source in _NAMED:
        return pieces.from_hub(_NAMED[source])
    if isinstance(source, str) and source.startswith("hf:"):
        return pieces.from_hub(HubModel.parse(source))
    if not isinstance(source, str | os.PathLike):
        return from_gensim.wrap(source)
    path = Path(source).expanduser().absolute()
    if not path.exists():
        raise InputError(f"no vectors at {source}: there is no such file. A Hub model is named hf:owner/name")
    parts = sorted(path.rglob("*.safetensors")) if path.is_dir() else [path]
    return _read(path, tuple((part.stat().st_mtime_ns, part.stat().st_size) for part in parts))


@functools.lru_cache(maxsize=2)
def _read(path: Path, _version: object) -> WordVectors:
    return pieces.from_folder(path) if path.is_dir() else files.read_vectors(path)


def restore(state: State) -> WordVectors:
    """The vectors whose `state()` this is."""
    if state["kind"] == "hub":
        return pieces.from_hub(HubModel.parse(state["model"]))
    kinds: dict[str, type[WordVectors]] = {
        "table": WordVectors,
        "subwords": from_gensim.SubwordVectors,
        "pieces": pieces.PieceVectors,
    }
    return kinds[state["kind"]].from_state(state)
