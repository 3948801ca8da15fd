"""Word vectors from a table of word pieces: a transformer's input embeddings, or Model2Vec's.

A word is the sum of its pieces, so nearly every word has a vector and nothing is inferred.
"""

import functools
from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from textemd.errors import InputError
from textemd.jit.compiler import entry
from textemd.storage import State
from textemd.vectors.hub import HubModel
from textemd.vectors.table import RAREST, Singles, WordVectors

ENGLISH = HubModel("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
MULTILINGUAL = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)
_TABLE_NAMES = ("word_embeddings.weight", "embedding.weight", "embeddings")


class PieceVectors(WordVectors):
    model: HubModel | None = None

    def __init__(self, tokenizer: str, matrix: NDArray[Any], name: str) -> None:
        """`tokenizer` is the text of a tokenizer.json, and `matrix` has a row for each piece."""
        self.name = name
        self._definition = tokenizer
        self._matrix = np.ascontiguousarray(matrix, np.float32)
        self._tokenizer = compile_tokenizer(tokenizer, name)
        if self._matrix.ndim != 2 or self._tokenizer.get_vocab_size() > len(self._matrix):
            raise InputError(f"{name} has more pieces in its tokenizer than rows in its table")
        # A bare word boundary, which comes before most Chinese and Japanese words, says nothing.
        self._silent, self._unknown = (
            next(
                (piece for name in names if (piece := self._tokenizer.token_to_id(name)) is not None),
                -1,
            )
            for names in (["▁", "Ġ"], ["[UNK]", "<unk>"])
        )
        self._prefix = " " if self._tokenizer.id_to_token(max(self._silent, 0)) == "Ġ" else ""

    @classmethod
    def read(cls, file: Callable[[str], Path], name: str) -> Self:
        """From a model's files, which `file` finds by name."""
        tokenizer = file("tokenizer.json").read_text("utf-8")
        return cls(tokenizer, _read_table(file("model.safetensors")), name)

    def spelling(self, word: str) -> str:
        return word

    def lookup(self, words: Sequence[str]) -> Singles:
        encodings = self._split(words)
        ends = np.fromiter(accumulate(map(len, encodings), initial=0), np.int64)
        found = np.zeros((len(words), self.dimensions), np.float32)
        flat = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int64)
        _add_pieces(self._matrix, ends, flat, self._silent, self._unknown, found)
        return found

    def ranks(self, words: Sequence[str]) -> NDArray[np.float64]:
        """Pieces are listed by frequency: from "the" in BERT's tables, and all languages mixed in others."""
        first, scale = (self._tokenizer.token_to_id("the") or 0) * (self._silent < 0), 30_000 / len(self)
        ranks = np.full(len(words), float(RAREST))
        for word, encoding in enumerate(self._split(words)):
            if pieces := [abs(piece - first) + 1 for piece in encoding.ids if piece != self._silent]:
                ranks[word] = max(pieces) * scale * 4 ** min(len(pieces) - 1, 8)
        return ranks.clip(1, RAREST)

    def _split(self, words: Sequence[str]) -> Any:
        if self.name == ENGLISH.name:
            # Its tokenizer strips accents and spells other scripts out as nonsense.
            words = [word if word.isascii() else "" for word in words]
        texts = [self._prefix + word for word in words] if self._prefix else words
        return self._tokenizer.encode_batch(texts, add_special_tokens=False, encode_special_tokens=True)

    def state(self) -> State:
        if self.model:
            return {"kind": "hub", "model": str(self.model)}
        return {
            "kind": "pieces",
            "name": self.name,
            "tokenizer": self._definition,
            "matrix": self._matrix,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls(state["tokenizer"], state["matrix"], state["name"])

    def __reduce__(self) -> tuple[Any, ...]:
        return (from_hub, (self.model,)) if self.model else (self.from_state, (self.state(),))


def compile_tokenizer(definition: str, name: str) -> Any:
    """The tokenizer of a tokenizer.json, set never to pad or cut."""
    try:
        editable = Tokenizer.from_str(definition)
        editable.padding = editable.truncation = None
        return editable.compile()
    except Exception as error:  # the library raises plain Exception
        raise InputError(f"the tokenizer of {name} cannot be read: {error}") from None


@functools.cache
def english_tokenizer() -> Any:
    return compile_tokenizer(ENGLISH.download("tokenizer.json").read_text("utf-8"), ENGLISH.name)


@functools.cache
def from_hub(model: HubModel) -> PieceVectors:
    if (pinned := model.pinned("tokenizer.json")) != model:
        return from_hub(pinned)
    vectors = PieceVectors.read(model.download, model.name)
    vectors.model = model
    return vectors


def from_folder(folder: Path) -> PieceVectors:
    for place in (folder, folder / "0_StaticEmbedding"):
        if (place / "tokenizer.json").is_file() and (place / "model.safetensors").is_file():
            return PieceVectors.read(place.joinpath, folder.name)
    raise InputError(f"{folder} must hold tokenizer.json and model.safetensors to be used as vectors")


def _read_table(path: Path) -> NDArray[Any]:
    try:
        with safe_open(path, "numpy") as file:
            names = file.keys()
            tables = [name for name in names if name.endswith(_TABLE_NAMES)]
            if len(tables) != 1:
                raise InputError(f"{path} should hold one table of word embeddings, but has {len(tables)}")
            table: NDArray[Any] = file.get_tensor(tables[0])
            # Model2Vec may share rows between pieces, and keep their weights apart.
            if "mapping" in names:
                table = table[file.get_tensor("mapping")]
            return table * file.get_tensor("weights")[:, None] if "weights" in names else table
    except (SafetensorError, TypeError) as error:
        raise InputError(f"{path} cannot be read: {error}") from None


@entry(writes="found")
def _add_pieces(
    table: Singles,
    ends: NDArray[np.int64],
    pieces: NDArray[np.int64],
    silent: int,
    unknown: int,
    found: Singles,
) -> None:
    """Sum each word's pieces. A word with an unknown piece keeps its zeros."""
    for word in range(len(found)):
        known = True
        for at in range(ends[word], ends[word + 1]):
            known &= pieces[at] != unknown and pieces[at] < len(table)
        for at in range(ends[word], ends[word + 1]):
            piece = np.uintp(pieces[at])
            if known and pieces[at] != silent:
                for axis in range(table.shape[1]):
                    found[word, axis] += table[piece, axis]
