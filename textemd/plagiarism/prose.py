"""A text made ready for alignment."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from icu4py.breakers import SentenceBreaker
from numpy.typing import NDArray

from textemd.jit.compiler import entry
from textemd.plagiarism.disguise import unmask
from textemd.plagiarism.lexicon import FUNCTION_WORD, Lexicon
from textemd.vectors.table import Singles, squared_length

Mask = NDArray[np.bool_]
Places = NDArray[np.int64]

_WRAPPED_LINE = re.compile(r"\n(?<!\n\n)(?!\s)")
_NEIGHBOURHOOD = 30  # words
_SHORTEST_SENTENCE, _LONGEST_SENTENCE = 5, 30  # content words


def surprise(frequency: NDArray[np.floating]) -> Singles:
    """How unlikely, in nats, it is that a passage holds a word this frequent by chance."""
    return np.log1p(1 / (_NEIGHBOURHOOD * frequency), dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Prose:
    """Places count tokens, except in `sentences`, where they count content words."""

    text: str
    lexicon: Lexicon
    words: NDArray[np.int32]
    spans: NDArray[np.int32]  # (tokens, 2), in code points
    sentence: Places  # the number of each token's sentence
    disguises: list[tuple[int, int]]

    @classmethod
    def read(cls, text: str, lexicon: Lexicon) -> Self:
        plain, disguises = unmask(text)
        words, spans = lexicon.tokens(plain)
        unwrapped = _WRAPPED_LINE.sub(" ", plain.replace("\r\n", " \n").replace("\n \n", "\n\n\n"))
        segments = SentenceBreaker(unwrapped.encode(errors="replace").decode(), "und")
        firsts = np.searchsorted(spans[:, 0], np.cumsum([0, *map(len, segments)], dtype=np.int32))
        sentence = np.cumsum(np.bincount(firsts, minlength=len(words) + 1)[: len(words)])
        return cls(text, lexicon, words, spans, sentence, disguises)

    def __len__(self) -> int:
        return len(self.words)

    def only(self, kept: Mask) -> Self:
        """As if the other tokens were not there."""
        if kept.all():
            return self
        return replace(self, words=self.words[kept], spans=self.spans[kept], sentence=self.sentence[kept])

    def within(self, spans: list[tuple[int, int]]) -> Mask:
        """The tokens that start in any of these stretches of the text."""
        starts, ends = np.searchsorted(self.spans[:, 0], np.reshape(spans, (-1, 2))).T
        changes = np.bincount(starts, minlength=len(self) + 1) - np.bincount(ends, minlength=len(self) + 1)
        return np.cumsum(changes[:-1]) > 0

    @cached_property
    def content(self) -> Places:
        """Where the words are that carry meaning."""
        return np.flatnonzero(self.lexicon.frequency[self.words] < FUNCTION_WORD)

    @cached_property
    def terms(self) -> NDArray[np.int32]:
        return self.words[self.content]

    @cached_property
    def opens(self) -> Mask:
        """For each content word, and for the end, whether a new sentence starts there."""
        opens = np.ones(len(self.content) + 1, np.bool_)
        numbers = self.sentence[self.content]
        opens[1:-1] = numbers[1:] != numbers[:-1]
        return opens

    def repeats(self, terms: NDArray[np.int32]) -> Places:
        """How often each of `terms` occurs here, beyond once."""
        ordered = self._ordered_terms
        return np.maximum(ordered.searchsorted(terms, "right") - ordered.searchsorted(terms) - 1, 0)

    @cached_property
    def _ordered_terms(self) -> NDArray[np.int32]:
        return np.sort(self.terms)

    @cached_property
    def sentences(self) -> tuple[Places, Singles]:
        """The borders of sentences, short ones joined and long ones cut, and their unit mean vectors."""
        room = len(self.terms) // _SHORTEST_SENTENCE + 1
        borders, means = (
            np.zeros(room + 1, np.int64),
            np.empty((room, self.lexicon.vectors.shape[1]), np.float32),
        )
        weights = surprise(self.lexicon.frequency[self.terms])
        count = _mean_vectors(self.terms, weights, self.opens, self.lexicon.vectors, borders, means)
        return borders[: count + 1], means[:count].copy()


@entry(writes="borders means")
def _mean_vectors(
    terms: NDArray[np.int32], weights: Singles, opens: Mask, vectors: Singles, borders: Places, means: Singles
) -> int:
    count = 0
    for at in range(len(terms)):
        row, term, size = np.uintp(count), np.uintp(terms[at]), at + 1 - borders[count]
        if size == 1:
            for axis in range(means.shape[1]):
                means[row, axis] = 0
        weight = weights[at]
        for axis in range(means.shape[1]):
            means[row, axis] += weight * vectors[term, axis]
        if (
            (opens[at + 1] and size >= _SHORTEST_SENTENCE)
            or size == _LONGEST_SENTENCE
            or at + 1 == len(terms)
        ):
            scale = np.float32(1 / np.sqrt(squared_length(means, count) + 1e-12))
            for axis in range(means.shape[1]):
                means[row, axis] *= scale
            count += 1
            borders[count] = at + 1
    return count
