"""`WordVectors`: a table with a row for each word."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from textemd.errors import InputError
from textemd.jit.compiler import entry, kernel
from textemd.jit.lanes import SINGLES, load, multiply_add, splat, total
from textemd.storage import State
from textemd.text.tokens import normalize

if TYPE_CHECKING:
    from textemd.text.documents import Document
    from textemd.vectors.sources import VectorSource

Singles = NDArray[np.float32]

RAREST = 50_000  # the rank of a word that a table lacks


class WordVectors:
    """Words and their vectors: `matrix` (len(words), dimensions). Immutable.

    Of duplicate words the first counts. A row of zeros, or with NaN in it, counts as no vector.
    """

    name = "word vectors"
    """Where the vectors came from, for people to read."""

    def __init__(self, words: Iterable[str], matrix: ArrayLike) -> None:
        listed = [] if isinstance(words, str) else list(words)
        if not listed or not all(isinstance(word, str) for word in listed):
            raise InputError("words must be a list of strings, with at least one")
        try:
            table = np.array(matrix, np.float32, order="C")
        except (TypeError, ValueError) as error:
            raise InputError(f"matrix must be an array of numbers: {error}") from None
        if table.ndim != 2 or len(table) != len(listed) or table.size == 0:
            raise InputError(
                f"matrix must have a row for each of {len(listed):,} words, not shape {table.shape}"
            )
        self._matrix = table
        self._rows = first_rows(listed)

    @classmethod
    def sharing(cls, rows: dict[str, int], matrix: NDArray[Any], name: str) -> Self:
        """Vectors that use `rows` and `matrix` as they are, without a copy."""
        vectors = cls.__new__(cls)
        vectors._rows, vectors._matrix = rows, np.ascontiguousarray(matrix, np.float32)
        vectors.name = name
        return vectors

    @staticmethod
    def load(source: "VectorSource") -> "WordVectors":
        """Read a word2vec, GloVe or fastText file, a model's folder, or "hf:owner/name[@revision]"."""
        from textemd.vectors.sources import resolve

        vectors = resolve(source)
        if not isinstance(vectors, WordVectors):
            raise InputError(f"{source} is an encoder, not a table of words; pass it as `vectors` directly")
        return vectors

    @staticmethod
    def from_gensim(keyed_vectors: Any) -> "WordVectors":
        """Use gensim's `KeyedVectors`, or a model that has them. They are shared, not copied."""
        from textemd.vectors.from_gensim import wrap

        return wrap(keyed_vectors)

    @staticmethod
    def train(documents: "Iterable[Document]", dimensions: int = 100, **options: Any) -> "WordVectors":
        """Learn skip-gram vectors from `documents`. `options` go to gensim's `Word2Vec`."""
        from textemd.vectors.from_gensim import train

        return train(documents, dimensions, options)

    @property
    def dimensions(self) -> int:
        return int(self._matrix.shape[1])

    def __len__(self) -> int:
        return len(self._matrix)

    def __contains__(self, word: str) -> bool:
        return bool(self.embed([word])[1][0] == 0)

    def __getitem__(self, word: str) -> Singles:
        if word not in self:
            raise KeyError(word)
        vector: Singles = self.lookup([word])[0]
        return vector

    def __repr__(self) -> str:
        return f"<{self.name}: {len(self):,} by {self.dimensions}>"

    def __deepcopy__(self, _: object) -> Self:
        return self  # scikit-learn's `clone` would copy the whole table

    def spelling(self, word: str) -> str:
        """How the table spells a word from the tokeniser, which has lost its capitals."""
        return word if word in self._rows else self._spellings.get(word, word)

    def lookup(self, words: Sequence[str]) -> Singles:
        """A new array with each word's vector as stored, or zeros."""
        rows = [self._rows.get(word, -1) for word in words]
        found = self._matrix.take(rows, axis=0)
        if -1 in rows:
            found[np.array(rows) < 0] = 0
        return found

    def embed(self, words: Sequence[str], norm: bool = True) -> tuple[Singles, Singles]:
        """Each word's vector, and its squared length along an axis that no other word uses.

        A word with no usable vector lies on such an axis of its own, at a typical length. So it is
        at distance 0 from itself and, among unit vectors, √2 from every other word.
        """
        vectors, apart = self.lookup(words), np.empty(len(words), np.float32)
        if _clean(vectors, apart, bool(norm)) and not norm:
            apart *= self._typical_length**2
        return vectors, apart

    def ranks(self, words: Sequence[str]) -> NDArray[np.float64]:
        """About where each word stands in order of frequency, which is how large tables list them."""
        if len(self) < RAREST // 5:
            return np.full(len(words), RAREST / 10)
        return np.array([self._rows.get(self.spelling(word), RAREST) + 1.0 for word in words]).clip(
            max=RAREST
        )

    @cached_property
    def lean(self) -> Singles:
        """The direction that the vectors share, or zeros if there are too few to tell."""
        mean = np.nan_to_num(self._matrix[:: len(self) // 10_000 + 1]).mean(axis=0) * (len(self) > 1000)
        lean: Singles = mean / max(np.linalg.norm(mean), np.float32(1e-12))
        return lean

    def state(self) -> State:
        rows = np.fromiter(self._rows.values(), np.int64)
        return {
            "kind": "table",
            "name": self.name,
            "words": list(self._rows),
            "rows": rows,
            "matrix": self._matrix,
        }

    @classmethod
    def from_state(cls, state: State) -> Self:
        rows = dict(zip(state["words"], state["rows"].tolist(), strict=True))
        return cls.sharing(rows, state["matrix"], state["name"])

    @cached_property
    def _spellings(self) -> dict[str, str]:
        # In reverse, so that the earliest spelling wins: files list frequent words first.
        words = (word for word in reversed(self._rows) if isinstance(word, str))
        return {plain: word for word in words if (plain := normalize(word)) != word}

    @cached_property
    def _typical_length(self) -> float:
        lengths = np.linalg.norm(self._matrix[:: len(self) // 10_000 + 1], axis=1)
        usable = lengths[np.isfinite(lengths) & (lengths > 0)]
        return float(np.median(usable)) if len(usable) else 1.0


def first_rows(words: Sequence[str]) -> dict[str, int]:
    """Each word's first position, in order."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        rows.setdefault(word, row)
    return rows


@entry(writes="vectors apart")
def _clean(vectors: Singles, apart: Singles, norm: bool) -> int:
    """Scale to unit length if `norm`. Zero the unusable vectors, mark them, and count them."""
    unusable = 0
    for row in range(len(vectors)):
        squared = squared_length(vectors, row)
        usable = 1e-30 < squared < 1e30  # false for NaN
        unusable += not usable
        apart[row] = not usable
        scale = np.float32(1 / np.sqrt(squared) if norm else 1)
        for axis in range(vectors.shape[1]):
            vectors[row, axis] = vectors[row, axis] * scale if usable else np.float32(0)
    return unusable


@kernel
def squared_length(vectors: Singles, row: int) -> float:
    dimensions = vectors.shape[1]
    whole = dimensions - dimensions % SINGLES
    squares = splat(np.float32(0))
    for axis in range(0, whole, SINGLES):
        part = load(vectors, row * dimensions + axis)
        squares = multiply_add(part, part, squares)
    squared = float(total(squares))
    for axis in range(whole, dimensions):
        squared += vectors[row, axis] ** 2
    return squared
