"""The words of the texts being compared: a number, a frequency and a vector for each."""

import hashlib
import threading
from array import array
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textemd.errors import InputError
from textemd.text.stop_words import ENGLISH
from textemd.text.tokens import tokenize
from textemd.vectors import sources
from textemd.vectors.language import mostly_english
from textemd.vectors.table import WordVectors

FUNCTION_WORD = 0.01  # a word this frequent is no evidence
_FEW = 8  # uses of a word that rewordings of one passage can make
_BURST = 4  # how much commoner a term is in the texts that are compared at all
_ZIPF = 0.1  # the share of running text that the commonest word takes
_LONGEST_REMEMBERED = 40


def choose_vectors(texts: Sequence[str], vectors: sources.VectorSource) -> WordVectors:
    if vectors is None:
        vectors = "english" if mostly_english(texts) else "multilingual"
    if isinstance(vectors, str) and vectors.startswith(("contextual", sources.COOCCURRENCE)):
        raise InputError(f"passages are matched with a table of word vectors, not with {vectors!r}")
    return WordVectors.load(vectors)


class Lexicon(dict[str, bytes]):
    """Maps a run of text between spaces to its packed tokens, each (number, gap, length).

    With `identity`, no word has a vector, so each is close only to itself.
    """

    def __init__(self, vectors: WordVectors, *, identity: bool = False) -> None:
        self.table, self.identity = vectors, identity
        self.words: list[str] = []
        self._numbers: dict[str, int] = {}
        self._lock = threading.Lock()
        self.frequency = np.empty(0, np.float32)  # 1 for a stop word
        self.known = np.empty(0, np.bool_)
        self.vectors = np.empty((0, vectors.dimensions), np.float32)

    def __missing__(self, run: str) -> bytes:
        packed, at = array("i"), 0
        for word, start, end in tokenize(run):
            if word not in self._numbers:
                self._numbers[word] = len(self.words)
                self.words.append(word)
            packed.extend((self._numbers[word], start - at, end - start))
            at = end
        packed.extend((-1, len(run) + 1 - at, 0))
        if len(run) <= _LONGEST_REMEMBERED:
            self[run] = packed.tobytes()
        return packed.tobytes()

    def tokens(self, text: str) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """The numbers of the words of `text`, and their (tokens, 2) spans."""
        with self._lock:
            met = len(self.words)
            packed = b"".join(map(self.__getitem__, text.replace("\n", " ").split(" ")))
            if len(self.words) > met:
                self._describe(met)
        records = np.frombuffer(packed, np.int32).reshape(-1, 3)
        real = np.flatnonzero(records[:, 0] >= 0)
        spans = np.cumsum(records[:, 1:], dtype=np.int32).reshape(-1, 2)
        return records[real, 0], spans.take(real, axis=0)

    def learn_usage(self, texts: Iterable[NDArray[np.int32]]) -> None:
        """Take the words that these texts keep using for the terms of their field, which are no surprise.

        A word counts once for each pair of neighbours that it has, so copies add nothing.
        """
        running = np.concatenate([*texts], dtype=np.int64)
        uses = np.sort(running[1:-1] << 32 | (running[:-2] * 1_000_003 + running[2:]) & 0xFFFFFFFF)
        distinct = uses[np.diff(uses, prepend=-1) != 0] >> 32
        usage = (np.bincount(distinct, minlength=len(self.words)) - _FEW) / max(len(distinct), 1)
        frequency = self.frequency[: len(self.words)]
        frequency[:] = np.maximum(frequency, np.minimum(_BURST * usage, FUNCTION_WORD * 0.99))

    def _describe(self, first: int) -> None:
        new = self.words[first:]
        vectors, apart = self.table.embed(new)
        # Tables put all numbers close together, though another number is another fact.
        known = (apart == 0) & [not self.identity and not word[0].isdigit() for word in new]
        # All vectors of a table lean one way, which would make unrelated words look alike.
        vectors -= np.outer(vectors @ self.table.lean, self.table.lean)
        for row in np.flatnonzero(~known):
            vectors[row] = _signs(new[row], self.table.dimensions)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
        frequency = np.where([word in ENGLISH for word in new], 1, _ZIPF / self.table.ranks(new))
        self.vectors = _extended(self.vectors, first, vectors)
        self.known = _extended(self.known, first, known)
        self.frequency = _extended(self.frequency, first, frequency)


def _signs(word: str, dimensions: int) -> NDArray[np.float64]:
    """A direction of the word's own, so that it counts in a sentence's mean vector."""
    digest = hashlib.shake_128(word.encode(errors="replace")).digest(dimensions)
    return np.where(np.frombuffer(digest, np.uint8) % 2, 1.0, -1.0)


def _extended(store: NDArray[Any], used: int, rows: NDArray[Any]) -> NDArray[Any]:
    """`store` with `rows` after its first `used`. It doubles when it is full."""
    if used + len(rows) > len(store):
        larger = np.empty((2 * (used + len(rows)), *store.shape[1:]), store.dtype)
        larger[:used] = store[:used]
        store = larger
    store[used : used + len(rows)] = rows
    return store
