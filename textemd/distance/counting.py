"""From documents to word counts."""

from array import array
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from textemd.distance.corpus import Bags
from textemd.errors import InputError
from textemd.jit.compiler import entry
from textemd.text.documents import Document
from textemd.text.tokens import words


class _Vocabulary(dict[str, int]):
    def __missing__(self, word: str) -> int:
        if not isinstance(word, str):
            raise TypeError
        self[word] = place = len(self)
        return place


class _Chunks(dict[str, Sequence[int]]):
    """The words of each run of text between spaces. Runs repeat, so each is tokenised once."""

    def __init__(self, vocabulary: _Vocabulary, spelling: Callable[[str], str], stop_words: frozenset[str]):
        self.vocabulary, self.spelling, self.stop_words = vocabulary, spelling, stop_words

    def __missing__(self, chunk: str) -> Sequence[int]:
        self[chunk] = places = self.place(word for word in words(chunk) if word not in self.stop_words)
        return places

    def place(self, plain_words: Iterable[str]) -> Sequence[int]:
        return tuple(map(self.vocabulary.__getitem__, map(self.spelling, plain_words)))


def count_words(
    documents: Sequence[Document], spelling: Callable[[str], str], stop_words: frozenset[str]
) -> tuple[list[str], Bags]:
    """The vocabulary, in order of first use, and bags whose weights are counts.

    `spelling` and `stop_words` apply to strings only. A text of nothing but stop words keeps them.
    """
    vocabulary = _Vocabulary()
    chunks = _Chunks(vocabulary, spelling, stop_words)
    tokens, ends = array("i"), array("q", [0])
    for row, document in enumerate(documents):
        if isinstance(document, str):
            tokens.extend(chain.from_iterable(map(chunks.__getitem__, document.split())))
            if len(tokens) == ends[-1]:
                tokens.extend(chunks.place(words(document)))
        else:
            try:
                tokens.extend(map(vocabulary.__getitem__, document))
            except TypeError:
                odd = next(token for token in document if not isinstance(token, str))
                raise InputError(f"tokens must be strings, but document {row} holds {odd!r}") from None
        ends.append(len(tokens))
    starts, places, counts = np.frombuffer(ends, np.int64), np.frombuffer(tokens, np.int32), np.empty(len(tokens))
    entries = _merge_repeats(starts, places, counts, np.zeros(len(vocabulary), np.int64))
    return list(vocabulary), Bags(starts, places[:entries].copy(), counts[:entries].copy())


@entry(writes="starts places counts seen_at")
def _merge_repeats(
    starts: NDArray[np.int64], places: NDArray[np.int32], counts: NDArray[np.float64], seen_at: NDArray[np.int64]
) -> int:
    """Shrink each document's tokens, in place, to its distinct words. Returns how many remain."""
    entries = token = 0
    for document in range(len(starts) - 1):
        while token < starts[document + 1]:
            word = places[token]
            if seen_at[word] <= starts[document]:
                places[entries], counts[entries] = word, 0
                entries += 1
                seen_at[word] = entries
            counts[seen_at[word] - 1] += 1
            token += 1
        starts[document + 1] = entries
    return entries


@entry(writes="weights")
def normalize_weights(starts: NDArray[np.int64], weights: NDArray[np.float64]) -> None:
    """Make each document's weights total 1."""
    for document in range(len(starts) - 1):
        total = 0.0
        for at in range(starts[document], starts[document + 1]):
            total += weights[at]
        for at in range(starts[document], starts[document + 1]):
            weights[at] /= total
